"""The front of shields: its terminal drawing, its words, and its browser table in `table/`."""

from collections.abc import Iterator

from turnlog.fronts.front import Entry, Front, printably
from turnlog.fronts.shields import drawing, labels, telling
from turnlog_domain.games.shields.content.pack import ShieldsContent
from turnlog_domain.games.shields.view import View


class ShieldsFront(Front[View]):
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))

    def reference(self, content: ShieldsContent) -> Iterator[Entry]:
        for face in content.faces.values():
            yield Entry(face.name, face.text, face=face)
        for each in content.guardian_faces.values():
            yield Entry(each.name, f"Vitality {each.vitality}. {each.text}", ("Guardian",))
