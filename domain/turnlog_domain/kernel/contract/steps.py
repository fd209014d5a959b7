"""The three kinds of step that a game's procedures are made of.

A step object holds nothing. Where a procedure stands is plain data in the state, and `Game.step`
reads it, so any worker can pick a match up at any point.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from turnlog_domain.kernel.contract.data import Command, Earning
from turnlog_domain.kernel.contract.forms import Form
from turnlog_domain.kernel.contract.refusal import Refusal, illegal

if TYPE_CHECKING:
    from turnlog_domain.kernel.contract.table import Table

S = TypeVar("S")


class Automatic(Generic[S]):
    """Needs nobody, and runs within the commit that reached it."""

    @abstractmethod
    def run(self, table: Table[S]) -> None:
        """Emit events that move the state on."""


class Timed(Generic[S]):
    """A timed effect: the match is `resolving` until the effect's own command arrives."""

    @abstractmethod
    def run(self, table: Table[S]) -> None:
        """Emit events that move the state on."""


class Question(Generic[S]):
    """Waits for one seat, or several at once. Listing, checking and time-outs follow from it."""

    rule: ClassVar[str]
    """The rule that is cited for a command that is not among the options."""

    prompt: ClassVar[str]
    """What is asked, as a sentence for the player."""

    objects_to_all: ClassVar[bool] = False
    """Set when `objection` catches every illegal command, so that checking need not list."""

    @abstractmethod
    def asked(self, state: S) -> Sequence[int]:
        """The seats that may answer now, in order. It must not depend on anything hidden."""

    def options(self, state: S, seat: int) -> Sequence[Command]:
        """Every legal answer, apart from the `forms`. A seat that is asked needs some answer."""
        return ()

    def forms(self, state: S, seat: int) -> Sequence[Form]:
        """The answers that cannot be listed: text, a number, or a few items out of many.

        `objection` and `answer` get such an answer only once its blanks have been checked.
        """
        return ()

    @abstractmethod
    def answer(self, table: Table[S], seat: int, command: Command) -> None:
        """Emit what follows from a legal answer."""

    def default(self, state: S, seat: int) -> Command:
        """What is played for a silent seat. Defaults alone must bring a match to its end."""
        options = self.options(state, seat)
        return options[0] if options else self.forms(state, seat)[0].example

    def earns(self, state: S, seat: int, command: Command) -> Earning:
        """What a legal answer earns on the seat's clock. Clocks are public, and so is this.

        An answer that is free or can be undone must earn no `increment`, and one that can be
        repeated without end must earn `nothing`.
        """
        return "increment"

    def seconds(self, state: S) -> int | None:
        """How long the question lasts, for all its seats together. By default it has no length.

        This is asked once, when the question is put. The time runs until the match stands at
        another step, and the seats' own clocks stand still meanwhile. When the time is up,
        defaults are played until the question is over. The length is public.
        """
        return None

    def objection(self, state: S, seat: int, command: Command) -> Refusal | None:
        """The particular rule that a command breaks, if there is more to say than `rule`.

        It is asked before the `options` are searched, so it gets legal commands, and those of
        other questions. After None, a command that is not on offer is still refused.
        """
        return None

    def not_an_option(self) -> Refusal:
        """The refusal for a command that is not on offer, when `objection` has nothing to say."""
        return illegal(self.rule, f"That is not one of your choices now. {self.prompt}")


Step = Automatic[S] | Timed[S] | Question[S]
"""What a match does next."""
