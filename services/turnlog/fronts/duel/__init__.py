"""The front of duel: its terminal drawing, its words, and its browser table in `table/`."""

from turnlog.fronts.duel import drawing, labels, telling
from turnlog.fronts.front import Front, printably
from turnlog_domain.games.duel.view import View


class DuelFront(Front[View]):
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))
