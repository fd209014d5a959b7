"""What a pack says about soldiers, buildings, map events and factions.

To add an ability, declare it here, word it in `faces`, and apply it: a faction's `Stat` in
`rules.factions`, a field of `MapEvent` in `rules.exploring`, and a `Kind` of soldier in
`rules.actions` (how it fights) and `rules.estate` (the building that unlocks it). A new soldier
also needs an entry in pack.toml and an icon in the front. Stored packs lack that entry and must
still load, so exempt it from the check in `pack.py`.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from turnlog_domain.games.clans.board import Building, Find
from turnlog_domain.kernel import Data, Text

Kind = Literal["miner", "warrior", "crossbowman", "berserker", "engineer", "priest"]
Stat = Literal["income", "build_cost", "upgrade_cost", "recruit_cost", "hp", "damage"]

KINDS: tuple[Kind, ...] = get_args(Kind)
RECRUITS: tuple[Kind, ...] = tuple(kind for kind in KINDS if kind != "miner")

Amount = Annotated[int, Meta(ge=0, le=1000)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
Change = Annotated[int, Meta(ge=-1000, le=1000)]


class Numbers(Data, frozen=True):
    starting_gold: Amount
    fortress_income: Amount
    steps: Annotated[int, Meta(ge=1, le=4)]
    barracks_healing: Amount
    rage: Amount
    splash: Amount
    priest_healing: Positive
    later_clan_gold: Amount = 0


class Points(Data, frozen=True):
    mine: Amount
    building_level: Amount
    soldier: Amount
    gold_per_point: Positive


class SoldierType(Data, frozen=True):
    """A strike deals one roll of `die`, plus `bonus`."""

    hp: Positive
    initiative: Amount
    die: Positive
    bonus: Amount = 0
    cost: Amount = 0


class BuildingType(Data, frozen=True):
    cost: Amount
    upgrade: Amount


class MapEvent(Data, frozen=True):
    """An entry in the table of events. Its effects apply in the order of these fields."""

    name: Text
    weight: Positive = 1
    gold: Change = 0
    rivals_gold: Change = 0
    heal: Amount = 0
    wound: Amount = 0
    send_home: bool = False


class Trait(Data, frozen=True, omit_defaults=True):
    """One advantage or drawback of a faction. `soldier` narrows it to one type."""

    stat: Stat
    amount: Change
    soldier: Kind | None = None

    @property
    def helps(self) -> bool:
        return (self.amount < 0) == self.stat.endswith("_cost")


class Faction(Data, frozen=True):
    name: Text
    traits: tuple[Trait, ...]


class Pack(Data, frozen=True):
    clan_names: tuple[Text, Text, Text, Text]
    numbers: Numbers
    points: Points
    odds: dict[Find, Amount]
    soldiers: dict[Kind, SoldierType]
    buildings: dict[Building, BuildingType]
    events: Annotated[tuple[MapEvent, ...], Meta(min_length=1, max_length=1000)]
    female_faction: Faction
    factions: Annotated[tuple[Faction, ...], Meta(min_length=4, max_length=1000)]
    """Enough for four male clans to draw with no repeats."""
    middle_clan: tuple[Trait, ...] = ()
    """What the middle one of three clans has on top of its faction's traits (C31)."""
