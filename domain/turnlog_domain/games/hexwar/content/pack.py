"""The pack, the match's options and what a seat brings."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, get_args

from msgspec import Meta

from turnlog_domain.games.hexwar.board.terrain import Map
from turnlog_domain.games.hexwar.content import faces
from turnlog_domain.games.hexwar.content.army import FORMATS, CommandScale, Size
from turnlog_domain.games.hexwar.content.profiles import Profile, Role, Skill, Spell
from turnlog_domain.kernel import (
    Content,
    Data,
    DeckList,
    Fault,
    ListReader,
    Reading,
    Setup,
    Squad,
    Text,
    ready_name,
    repeated,
    unknown,
)


class Options(Data, frozen=True):
    points: Size = 1250
    rounds: Annotated[int, Meta(ge=1, le=100)] = 6
    command_scale: CommandScale = "default"
    map: Text | None = None


class Seat(Data, frozen=True):
    army: DeckList | None = None


class Faction(Data, frozen=True):
    name: Text
    profiles: Annotated[tuple[Profile, ...], Meta(min_length=1)]
    skills: Annotated[tuple[Skill, ...], Meta(max_length=12)] = ()


class ReadyArmy(Data, frozen=True):
    name: Text
    points: Size
    squads: DeckList


class Pack(Data, frozen=True):
    factions: Annotated[tuple[Faction, ...], Meta(min_length=1)]
    armies: tuple[ReadyArmy, ...]
    maps: Annotated[tuple[Map, ...], Meta(min_length=1)]
    spells: tuple[Spell, ...] = ()


class HexwarContent(Content):
    shape = Pack

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.factions = {faction.name: faction for faction in pack.factions}
        self.faction_of = {p.name: faction for faction in pack.factions for p in faction.profiles}
        self.profiles = {p.name: p for faction in pack.factions for p in faction.profiles}
        self.skills = {skill.name: skill for faction in pack.factions for skill in faction.skills}
        self.spells = {spell.name: spell for spell in pack.spells}
        self.armies = {army.name: army.squads for army in pack.armies}
        ready = {**dict.fromkeys(self.factions, ()), **self.armies}
        squads = {name: Squad(each.pieces, each.cost) for name, each in self.profiles.items()}
        self.lists = ListReader(self.profiles, ready, groups=get_args(Role), squads=squads)
        """A faction's name reads as an empty list, which `read` fills in for the format."""
        self.maps = {each.name: each.compact() for each in pack.maps}
        self.profile_faces = {name: faces.profile_face(p) for name, p in self.profiles.items()}
        self.skill_faces = {name: faces.skill_face(skill) for name, skill in self.skills.items()}
        self.spell_faces = {name: faces.spell_face(spell) for name, spell in self.spells.items()}

    def ready_for(self, points: Size) -> list[str]:
        return [army.name for army in self.pack.armies if army.points == points]

    def map_named(self, name: str) -> Map | None:
        found = ready_name(name, self.maps)
        return self.maps[found] if found else None

    def ready(self) -> dict[str, list[str]]:
        """A faction's name stands for its ready list in whichever format is played."""
        return {
            "army": [name for name in self.factions if all(self._list_of(name, p) for p in FORMATS)]
        }

    def read(self, army: DeckList, points: Size, kernel: int) -> Reading:
        """A seat's army, which it may give by a ready list's name or by its faction's."""
        reading = self.lists.read(army, kernel, partial(self.army_faults, points))
        if reading.ready not in self.factions:
            return reading
        if name := self._list_of(reading.ready, points):
            return self.lists.read(name, kernel)
        fault = Fault("", f"{reading.ready} has no ready list of {points} points")
        return Reading((), unclear=(fault,), complete=False)

    def _list_of(self, faction: str, points: Size) -> str | None:
        for name in self.ready_for(points):
            if all(self.faction_of[each].name == faction for each in self.lists.read(name).cards):
                return name
        return None

    def army_faults(self, points: Size, names: Sequence[str]) -> Iterator[Fault]:
        yield from FORMATS[points].faults([self.profiles[name] for name in names])
        if len(factions := sorted({self.faction_of[name].name for name in names})) > 1:
            yield Fault("", f"mixes {' and '.join(factions)}, but a list has one faction (H25)")

    def option_faults(self, options: Options) -> Iterator[Fault]:
        if options.map is not None and not self.map_named(options.map):
            yield Fault("options.map", unknown("map", options.map, self.maps))

    def seat_faults(self, seat: Seat, points: Size, kernel: int) -> Iterator[Fault]:
        if seat.army is None:
            if not self.ready_for(points):
                yield Fault("army", f"is needed: the pack has no ready list of {points} points")
        else:
            faults = self.read(seat.army, points, kernel).faults(partial(self.army_faults, points))
            yield from (fault.under("army") for fault in faults)

    def faults(self) -> Iterator[Fault]:
        pack = self.pack
        skills = [skill.name for faction in pack.factions for skill in faction.skills]
        yield from repeated("profiles", (p.name for f in pack.factions for p in f.profiles))
        yield from repeated("spells and skills", [*(each.name for each in pack.spells), *skills])
        yield from repeated(
            "factions and armies",
            [*(each.name for each in pack.factions), *(each.name for each in pack.armies)],
        )
        yield from repeated("maps", (each.name for each in pack.maps))
        for number, faction in enumerate(pack.factions):
            for index, profile in enumerate(faction.profiles):
                place = f"factions[{number}].profiles[{index}]"
                yield from (fault.under(place) for fault in self._profile_faults(profile))
        for index, army in enumerate(pack.armies):
            faults = self.lists.pack_faults(army.squads, partial(self.army_faults, army.points))
            yield from (fault.under(f"armies[{index}].squads") for fault in faults)
        for index, each in enumerate(pack.maps):
            yield from (fault.under(f"maps[{index}]") for fault in each.faults())

    def _profile_faults(self, profile: Profile) -> Iterator[Fault]:
        yield from profile.faults()
        yield from repeated("spells", profile.spells)
        for index, name in enumerate(profile.spells):
            if name not in self.spells:
                yield Fault(f"spells[{index}]", unknown("spell", name, self.spells))


HexwarSetup = Setup[HexwarContent, Options]
