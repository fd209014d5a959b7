"""The front of shields: its terminal drawing, its words, and its browser table in `table/`."""

from turnlog.fronts.front import Front, printably
from turnlog.fronts.shields import drawing, labels, telling
from turnlog_domain.games.shields.view import View


class ShieldsFront(Front[View]):
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))
