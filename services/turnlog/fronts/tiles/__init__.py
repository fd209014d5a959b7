"""The front end of tiles."""

from collections.abc import Sequence

from rich.console import RenderableType

from turnlog.fronts.front import Front
from turnlog.fronts.tiles import drawing, words
from turnlog_domain.games.tiles.events import SpyRevealed
from turnlog_domain.games.tiles.view import View
from turnlog_domain.kernel import Command, Event

__all__ = ["TilesFront"]


class TilesFront(Front[View]):
    highlight = SpyRevealed

    def draw(self, view: View, names: Sequence[str]) -> RenderableType:
        return drawing.draw(view, names)

    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        return words.tell(event, names)

    def label(self, command: Command, view: View) -> str:
        return words.label(command, view)
