"""Shields in a terminal, and in words."""

from collections.abc import Sequence

from rich.console import RenderableType

from turnlog.fronts.front import Front
from turnlog.fronts.shields.drawing import draw
from turnlog.fronts.shields.labels import label
from turnlog.fronts.shields.telling import tell
from turnlog.text import printable
from turnlog_domain.games.shields.view import View
from turnlog_domain.kernel import Command, Event

__all__ = ["ShieldsFront"]


class ShieldsFront(Front[View]):
    def draw(self, view: View, names: Sequence[str]) -> RenderableType:
        return draw(view, names)

    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        sentence = tell(event, view, names)
        return printable(sentence) if sentence else None

    def label(self, command: Command, view: View) -> str:
        return printable(label(command, view))
