"""The front of hexwar: its terminal drawing, its words, and its browser table in `table/`."""

from collections.abc import Iterator

from turnlog.fronts.front import Entry, Front, printably
from turnlog.fronts.hexwar import drawing, labels, prospect, telling
from turnlog.fronts.hexwar.odds import odds
from turnlog.fronts.hexwar.sequel import sequel
from turnlog_domain.games.hexwar.content.pack import HexwarContent
from turnlog_domain.games.hexwar.view import View
from turnlog_domain.kernel.contract.prose import counted


class HexwarFront(Front[View]):
    subcommands = (odds,)
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))
    sequel = staticmethod(sequel)
    preview = staticmethod(prospect.preview)

    def reference(self, content: HexwarContent) -> Iterator[Entry]:
        for name, face in content.profile_faces.items():
            yield Entry(name, f"{counted(face.profile.pieces, 'piece')}. {face.text}", face=face)
        for name, spell in content.spell_faces.items():
            yield Entry(name, spell.text, ("spell",))
        for name, skill in content.skill_faces.items():
            yield Entry(name, skill.text, ("skill",))
