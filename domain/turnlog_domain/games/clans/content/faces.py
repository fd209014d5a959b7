"""The pack's soldiers, buildings, events and traits, put into English for views."""

from turnlog_domain.games.clans.board import BUILDINGS, Building
from turnlog_domain.games.clans.content import shape
from turnlog_domain.kernel import Data

_CHAMBER = "Unlocks {}. Upgraded: +3 HP for them, or +1 if another is upgraded already."
_BUILDINGS: dict[Building, tuple[str, str]] = {
    "barracks": ("Barracks", "Forms a squad with 4 places, and heals. Upgraded: 6 places."),
    "inn": ("Inn", "Seats 4 soldiers. Upgraded: 6."),
    "crossbow_hall": ("Crossbow Hall", _CHAMBER.format("crossbowmen")),
    "berserker_hall": ("Berserker Hall", _CHAMBER.format("berserkers")),
    "workshop": ("Workshop", _CHAMBER.format("engineers")),
    "forge": ("Weapon Forge", "+1 HP for warriors. Upgraded: +3. One to a clan."),
    "infirmary": ("Infirmary", "+1 HP for soldiers. Upgraded: unlocks priests. One to a clan."),
}


class SoldierFace(Data, frozen=True):
    kind: shape.Kind
    cost: int
    hp: int
    initiative: int
    damage: tuple[int, int]
    """The least and the most."""
    text: str


class BuildingFace(Data, frozen=True):
    kind: Building
    name: str
    cost: int
    upgrade: int
    text: str


class Catalogue(Data, frozen=True):
    """The printed numbers, before any faction or building changes them."""

    soldiers: tuple[SoldierFace, ...]
    buildings: tuple[BuildingFace, ...]
    points: shape.Points


def catalogue(pack: shape.Pack) -> Catalogue:
    soldiers = tuple(_soldier(pack, kind) for kind in shape.KINDS)
    return Catalogue(soldiers, tuple(_building(pack, kind) for kind in BUILDINGS), pack.points)


def building_name(kind: Building) -> str:
    return _BUILDINGS[kind][0]


def event_text(event: shape.MapEvent) -> str:
    effects = (
        (event.gold, f"The clan {_gains(event.gold)}."),
        (event.rivals_gold, f"Each rival {_gains(event.rivals_gold)}."),
        (event.heal, f"The clan's wounded heal {event.heal} HP."),
        (event.wound, f"The team loses {event.wound} HP."),
        (event.send_home, "The team is carried back to its fortress."),
    )
    return " ".join(text for applies, text in effects if applies)


def trait_text(trait: shape.Trait) -> str:
    soldier = trait.soldier or "soldier"
    what = {
        "income": "gold from the fortress each turn",
        "build_cost": "gold to build",
        "upgrade_cost": "gold to upgrade",
        "recruit_cost": f"gold to recruit each {soldier}",
        "hp": f"HP for each {soldier}",
        "damage": f"damage for each {soldier}",
    }
    return f"{trait.amount:+} {what[trait.stat]}"


def _gains(gold: int) -> str:
    return f"gains {gold} gold" if gold > 0 else f"loses up to {-gold} gold"


def _building(pack: shape.Pack, kind: Building) -> BuildingFace:
    (name, text), printed = _BUILDINGS[kind], pack.buildings[kind]
    return BuildingFace(kind, name, printed.cost, printed.upgrade, text)


def _soldier(pack: shape.Pack, kind: shape.Kind) -> SoldierFace:
    printed = pack.soldiers[kind]
    damage = (1 + printed.bonus, printed.die + printed.bonus)
    text = _way_of_fighting(pack.numbers, kind)
    return SoldierFace(kind, printed.cost, printed.hp, printed.initiative, damage, text)


def _way_of_fighting(numbers: shape.Numbers, kind: shape.Kind) -> str:
    return {
        "miner": "A whole team fights as one weak soldier.",
        "warrior": "Screens its squad: enemies must strike warriors first.",
        "crossbowman": "Shoots past warriors, at any enemy.",
        "berserker": f"Deals {numbers.rage} more damage at half its HP or less.",
        "engineer": f"Each strike also deals {numbers.splash} damage to every other enemy.",
        "priest": f"May heal one of its squad by {numbers.priest_healing} HP.",
    }[kind]
