"""The base types of everything that is sent, stored or folded."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

T = TypeVar("T")

Viewer = int | None
"""A seat, or None for a spectator."""

Earning = Literal["increment", "limit", "nothing"]
"""What a move earns: an increment and fresh `move_seconds`, fresh `move_seconds`, or neither."""

# The lookahead is there because Python's `$` also matches before a final newline.
Name = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.:-]{1,128}$(?!\n)")]
Text = Annotated[str, Meta(min_length=1, max_length=64)]
"""A string of 1 to 64 characters, for a field of a command."""


# Values and states are trees, so the cycle collector is spared them. That also makes them quicker
# to build and to change.
class Data(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """An immutable value. Freezing is shallow, so collections in it should be tuples."""


class Record(Struct, forbid_unknown_fields=True, gc=False):
    """A part of a match's state. Only a fold changes it, and nothing in it may lead back to it."""


class Command(Data, frozen=True, tag=True):
    """What a sender asks for, named in the imperative."""


def commands_in(namespace: Mapping[str, object]) -> tuple[type[Command], ...]:
    """The commands in a module's `globals()`, in the order that they are declared."""
    kinds = (each for each in namespace.values() if isinstance(each, type))
    return tuple(kind for kind in kinds if issubclass(kind, Command) and kind is not Command)


class Event(Data, frozen=True, tag=True):
    """What happened, named in the past tense. It records outcomes, so folding needs no dice."""

    def seen_by(self, viewer: Viewer) -> "Event | None":
        """As much of the event as the viewer may see, built afresh from the allowed fields."""
        return self

    def reveals_to(self, viewer: Viewer) -> bool:
        """Whether the rules mean this event to tell the viewer something that was hidden.

        The conformance suite lets only such events depend on what the viewer did not know.
        """
        return False


class Reveal(Event, frozen=True):
    """An event that shows everyone something that was hidden."""

    def reveals_to(self, viewer: Viewer) -> bool:
        """True for every viewer."""
        return True


def known(value: T | None) -> T:
    """The value, which the rules know not to be None here. Raises LookupError if it is."""
    if value is None:
        raise LookupError("a value that the rules rely on is missing")
    return value
