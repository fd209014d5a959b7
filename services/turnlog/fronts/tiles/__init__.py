"""The front of tiles: its terminal drawing, its words, and its browser table in `table/`."""

from collections.abc import Iterator

from turnlog.fronts.front import Entry, Front, printably
from turnlog.fronts.tiles import drawing, labels, telling
from turnlog.fronts.tiles.preview import preview
from turnlog_domain.games.tiles.content.cards import COUNTED, KINDS, Ability
from turnlog_domain.games.tiles.content.faces import describe
from turnlog_domain.games.tiles.content.pack import TilesContent
from turnlog_domain.games.tiles.events import SpyRevealed
from turnlog_domain.games.tiles.view import View


class TilesFront(Front[View]):
    highlight = SpyRevealed
    tells_by_view = False
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(labels.label)
    labels = staticmethod(labels.labels)
    preview = staticmethod(preview)

    def reference(self, content: TilesContent) -> Iterator[Entry]:
        """Cards are generated for each match, so this has an example of each ability."""
        for kind in KINDS:
            example = Ability(kind, 2 if kind in COUNTED else None, ("top",))
            yield Entry(kind, f"For example, {describe(example)}", ("ability",))
