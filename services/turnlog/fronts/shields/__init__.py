"""Shields in a terminal, and in words."""

from collections.abc import Sequence

from rich.console import RenderableType

from turnlog.fronts.front import Front
from turnlog.fronts.shields import drawing, labels, telling
from turnlog.text import printable
from turnlog_domain.games.shields.view import View
from turnlog_domain.kernel import Command, Event


class ShieldsFront(Front[View]):
    def draw(self, view: View, names: Sequence[str]) -> RenderableType:
        return drawing.draw(view, names)

    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        sentence = telling.tell(event, view, names)
        return printable(sentence) if sentence else None

    def label(self, command: Command, view: View) -> str:
        return printable(labels.label(command, view))
