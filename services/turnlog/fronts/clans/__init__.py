"""The front of clans: its terminal drawing, its words, and its browser table in `table/`."""

from collections.abc import Sequence

from turnlog.fronts.clans import drawing, labels, telling
from turnlog.fronts.front import Front, printably
from turnlog_domain.games.clans.view import View


class ClansFront(Front[View]):
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))

    def names(self, view: View, given: Sequence[str]) -> Sequence[str]:
        """Each seat is called by its clan's name (C4), followed by its player's."""
        return [f"{clan.name} ({who})" for clan, who in zip(view.clans, given, strict=True)]
