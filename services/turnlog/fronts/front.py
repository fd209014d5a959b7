"""The plain front end, which suits any game and which a game's own extends."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import msgspec
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from turnlog.text import printable
from turnlog_domain.kernel import Command, Data, Event, Form

V = TypeVar("V", bound=Data)
P = ParamSpec("P")
W = TypeVar("W", bound=str | None)

SEAT_STYLES = ("cyan", "red", "green", "yellow")
SEAT_MARKS = "●▲■◆"
"""Each seat has a symbol as well as a colour, so that colour is never the only difference."""


def mark(seat: int) -> str:
    return SEAT_MARKS[seat % len(SEAT_MARKS)]


def style(seat: int) -> str:
    return SEAT_STYLES[seat % len(SEAT_STYLES)]


def plain(text: str, look: str = "") -> Text:
    """Text from players or packs, with no markup read and no control character left."""
    return Text(printable(text), look)


def printably(write: Callable[P, W]) -> Callable[P, W]:
    """Wraps a function that quotes players or packs, so that its text has no control character."""

    def wrapped(*args: P.args, **kwargs: P.kwargs) -> W:
        text = write(*args, **kwargs)
        return text if text is None else cast(W, printable(cast(str, text)))

    return wrapped


class Entry(Data, frozen=True):
    """A card, a unit or anything else that a player may look up."""

    name: str
    text: str
    tags: tuple[str, ...] = ()
    cost: int | None = None
    measure: str = "cost"
    """What players call its `cost`."""
    face: Any = None
    """What the browser table's `portrait` needs to draw it. Without one, it is shown as text."""


class Front(Generic[V]):
    """Presents a game to people: it draws views, and puts events and commands into words.

    It is given only what one viewer may see. `names` are the seats' names, by seat. A `table`
    folder beside a subclass is served as the game's browser table.
    """

    highlight: ClassVar[type[Event] | None] = None
    """An event that `turnlog demo` should show. The demo tries seeds until its match has one."""

    tells_by_view: ClassVar[bool] = True
    """Clear it if `tell` and `names` never read their view. The gateway then need not decode it."""

    subcommands: ClassVar[Sequence[Callable[..., int]]] = ()
    """Functions that become `turnlog` subcommands, and return the exit status."""

    def names(self, view: V, given: Sequence[str]) -> Sequence[str]:
        """What to call the seats, if the game has names of its own for them."""
        return given

    def draw(self, view: V, names: Sequence[str]) -> RenderableType:
        """The position, in at most 100 columns."""
        table = Table(box=None, show_header=False)
        for name, value in msgspec.to_builtins(view).items():
            table.add_row(plain(name.replace("_", " "), "bold"), plain(_in_words(value)))
        return table

    def tell(self, event: Event, view: V, names: Sequence[str]) -> str | None:
        """A sentence for one of the game's own events, or None to pass over it.

        `view` is from after the event, and may be from several moves later.
        """
        return _spelt_out(event)

    def label(self, command: Command, view: V) -> str:
        """A legal command in plain words. No two of a question's labels are the same."""
        return _spelt_out(command)

    def labels(self, legal: Sequence[Command], view: V) -> list[str]:
        """Each command's `label`. Override it if they can be worded more quickly together."""
        return [self.label(command, view) for command in legal]

    def sequel(self, command: Command, view: V) -> Sequence[Command]:
        """The commands that are sure to be legal after this one, for a table to show beforehand."""
        return ()

    def preview(self, command: Command, view: V) -> Mapping[str, str]:
        """What a legal command would do: a word or a figure for each key of the table's pieces."""
        return {}

    def reference(self, content: Any) -> Iterable[Entry]:
        """What a player may look up in a pack.

        Give a card of the game's `roster` by its name and text alone: it has its tags there.
        """
        return ()


def form_label(form: Form) -> str:
    return _spelt_out(form.example, blanks=form.blanks)


def _spelt_out(message: Command | Event, blanks: Iterable[str] = ()) -> str:
    fields = msgspec.to_builtins(message) | dict.fromkeys(blanks, "…")
    title = re.sub(r"(?<=.)(?=[A-Z])", " ", fields.pop("type")).capitalize()
    return f"{title}: {_in_words(fields)}" if fields else title


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        shown = {name: item for name, item in value.items() if item is not None}
        return ", ".join(f"{name} {_in_words(item)}" for name, item in shown.items())
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_in_words, value))})"
    return "none" if value is None else str(value)
