"""The page and the seat headings that every game's terminal drawing uses."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.constrain import Constrain
from rich.text import Text

from turnlog.fronts.front import mark, plain, style

WIDTH = 100


def page(parts: Iterable[RenderableType], width: int = WIDTH) -> RenderableType:
    """The parts from top to bottom, no wider than `width` however wide the terminal is."""
    return Constrain(Group(*parts), width)


def seat_title(seat: int, title: str) -> Text:
    """A heading in the seat's colour, which starts with the seat's mark."""
    return plain(f"{mark(seat)} {title}", f"bold {style(seat)}")
