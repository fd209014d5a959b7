"""The front of hexwar: its terminal drawing, its words, and its browser table in `table/`."""

from turnlog.fronts.front import Front, printably
from turnlog.fronts.hexwar import drawing, labels, telling
from turnlog.fronts.hexwar.odds import odds
from turnlog_domain.games.hexwar.view import View


class HexwarFront(Front[View]):
    subcommands = (odds,)
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))
