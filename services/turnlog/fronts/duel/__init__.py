"""The front of duel: its terminal drawing, its words, and its browser table in `table/`."""

from collections.abc import Iterator

from turnlog.fronts.duel import drawing, labels, telling
from turnlog.fronts.front import Entry, Front, printably
from turnlog_domain.games.duel.content.faces import face_of
from turnlog_domain.games.duel.content.pack import DuelContent
from turnlog_domain.games.duel.view import View


class DuelFront(Front[View]):
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))
    preview = staticmethod(labels.preview)

    def reference(self, content: DuelContent) -> Iterator[Entry]:
        for face in map(face_of, content.cards.values()):
            yield Entry(face.name, drawing.in_full(face), face=face)
