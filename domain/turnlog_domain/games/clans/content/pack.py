"""The checked pack, the match's options and what a seat brings."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta

from turnlog_domain.games.clans.board import BUILDINGS, FINDS
from turnlog_domain.games.clans.content import faces
from turnlog_domain.games.clans.content.shape import KINDS, Faction, MapEvent, Pack, Trait
from turnlog_domain.kernel import Content, Data, Fault, Setup, repeated

PlayerName = Annotated[str, Meta(max_length=32)]
Gender = Literal["male", "female"]


class Options(Data, frozen=True):
    turns: Literal[30, 50] | None = 30


class Seat(Data, frozen=True):
    name: PlayerName = ""
    gender: Gender = "male"


class ClansContent(Content):
    shape = Pack

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.numbers = pack.numbers
        self.odds = [pack.odds.get(find, 0) for find in FINDS]
        self.event_odds = [event.weight for event in pack.events]
        self.factions = {each.name: each for each in (*pack.factions, pack.female_faction)}
        self.advantages = tuple(
            trait for each in self.factions.values() for trait in each.traits if trait.helps
        )
        """Those of all the factions together. What they could not buy, no clan can (C32)."""

    @cached_property
    def catalogue(self) -> faces.Catalogue:
        return faces.catalogue(self.pack)

    def ready(self) -> dict[str, list[str]]:
        return {"gender": list(get_args(Gender))}

    def faults(self) -> Iterator[Fault]:
        pack = self.pack
        if not any(self.odds):
            yield Fault("odds", "some find needs odds above 0 (C7)")
        for kind in KINDS:
            if kind not in pack.soldiers:
                yield Fault(f"soldiers.{kind}", "is missing")
        for building in BUILDINGS:
            if building not in pack.buildings:
                yield Fault(f"buildings.{building}", "is missing")
        yield from repeated("clan_names", pack.clan_names)
        yield from repeated("events", (event.name for event in pack.events))
        for index, event in enumerate(pack.events):
            if event == MapEvent(event.name, event.weight):
                yield Fault(f"events[{index}]", "an event needs an effect (C11)")
        yield from repeated("factions", (f.name for f in (*pack.factions, pack.female_faction)))
        yield from _faction_faults("female_faction", pack.female_faction)
        for index, faction in enumerate(pack.factions):
            yield from _faction_faults(f"factions[{index}]", faction)
        yield from _trait_faults("middle_clan", pack.middle_clan)


def _faction_faults(place: str, faction: Faction) -> Iterator[Fault]:
    if len({trait.helps for trait in faction.traits if trait.amount}) < 2:
        yield Fault(f"{place}.traits", "a faction needs an advantage and a drawback (C3)")
    yield from _trait_faults(f"{place}.traits", faction.traits)


def _trait_faults(place: str, traits: Sequence[Trait]) -> Iterator[Fault]:
    for index, trait in enumerate(traits):
        at = f"{place}[{index}]"
        if not trait.amount:
            yield Fault(f"{at}.amount", "0 changes nothing")
        if trait.soldier == "miner":
            yield Fault(f"{at}.soldier", "factions do not change miner teams (C26)")
        elif trait.soldier and trait.stat not in ("recruit_cost", "hp", "damage"):
            yield Fault(f"{at}.soldier", f"{trait.stat} does not belong to a soldier type")


ClansSetup = Setup[ClansContent, Options]
