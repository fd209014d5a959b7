"""Hexwar in a terminal and in words, and the `turnlog odds` command."""

from collections.abc import Sequence

from rich.console import RenderableType

from turnlog.fronts.front import Front
from turnlog.fronts.hexwar import drawing, labels, telling
from turnlog.fronts.hexwar.odds import odds
from turnlog.text import printable
from turnlog_domain.games.hexwar.view import View
from turnlog_domain.kernel import Command, Event


class HexwarFront(Front[View]):
    subcommands = (odds,)

    def draw(self, view: View, names: Sequence[str]) -> RenderableType:
        return drawing.draw(view, names)

    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        sentence = telling.tell(event, view, names)
        return printable(sentence) if sentence else None

    def label(self, command: Command, view: View) -> str:
        return printable(labels.label(command, view))
