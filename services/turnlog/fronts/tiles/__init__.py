"""The front of tiles: its terminal drawing, its words, and its browser table in `table/`."""

from turnlog.fronts.front import Front, printably
from turnlog.fronts.tiles import drawing, labels, telling
from turnlog_domain.games.tiles.events import SpyRevealed
from turnlog_domain.games.tiles.view import View


class TilesFront(Front[View]):
    highlight = SpyRevealed
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(labels.label)
    labels = staticmethod(labels.labels)
