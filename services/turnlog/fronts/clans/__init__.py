"""The front of clans: its terminal drawing, its words, and its browser table in `table/`."""

from collections.abc import Iterator, Sequence

from turnlog.fronts.clans import drawing, labels, telling
from turnlog.fronts.front import Entry, Front, printably
from turnlog_domain.games.clans.content.faces import catalogue
from turnlog_domain.games.clans.content.pack import ClansContent
from turnlog_domain.games.clans.view import View


class ClansFront(Front[View]):
    draw = staticmethod(drawing.draw)
    tell = staticmethod(printably(telling.tell))
    label = staticmethod(printably(labels.label))

    def names(self, view: View, given: Sequence[str]) -> Sequence[str]:
        """Each seat is called by its clan's name (C4), followed by its player's."""
        return [f"{clan.name} ({who})" for clan, who in zip(view.clans, given, strict=True)]

    def reference(self, content: ClansContent) -> Iterator[Entry]:
        printed = catalogue(content.pack)
        for each in printed.soldiers:
            least, most = each.damage
            numbers = f"{each.hp} HP, initiative {each.initiative}, damage {least} to {most}."
            yield Entry(each.kind.title(), f"{numbers} {each.text}", ("soldier",), each.cost)
        for building in printed.buildings:
            text = f"{building.text} Its upgrade costs {building.upgrade}."
            yield Entry(building.name, text, ("building",), building.cost)
