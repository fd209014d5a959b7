"""Clans in a terminal, and in words."""

from collections.abc import Sequence

from rich.console import RenderableType

from turnlog.fronts.clans import drawing, labels, telling
from turnlog.fronts.front import Front
from turnlog.text import printable
from turnlog_domain.games.clans.view import View
from turnlog_domain.kernel import Command, Event


class ClansFront(Front[View]):
    """A clan goes by the name that its player gave it, or else by its own (C4)."""

    def names(self, view: View, given: Sequence[str]) -> Sequence[str]:
        return [f"{clan.name} ({who})" for clan, who in zip(view.clans, given, strict=True)]

    def draw(self, view: View, names: Sequence[str]) -> RenderableType:
        return drawing.draw(view, names)

    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        sentence = telling.tell(event, view)
        return printable(sentence) if sentence else None

    def label(self, command: Command, view: View) -> str:
        return printable(labels.label(command, view))
