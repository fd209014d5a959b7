"""What a clan owns on the map, and what its buildings give it (C14 to C16)."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import Building, Cell, Tile, TileKind
from turnlog_domain.games.clans.content.shape import RECRUITS, Kind
from turnlog_domain.games.clans.rules import factions
from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import Table

MINE_INCOME = 2
TOP_LEVEL = 2
ROOM = {1: 4, 2: 6}
"""A Barracks' places, and an Inn's seats, by level."""
FORGE_HP = {0: 0, 1: 1, 2: 3}
INFIRMARY_HP = 1
FIRST_CHAMBER_HP = 3
CHAMBERS: dict[Kind, Building] = {
    "crossbowman": "crossbow_hall",
    "berserker": "berserker_hall",
    "engineer": "workshop",
}


class Estate:
    """One clan's tiles, by kind. It is a copy, so make a new one after the map changes."""

    __slots__ = ("_held", "building_levels")

    def __init__(self, tiles: Mapping[Cell, Tile], seat: int) -> None:
        self._held: dict[TileKind, dict[Cell, int]] = {}
        self.building_levels = 0
        for cell, tile in tiles.items():
            if tile.owner == seat:
                self._held.setdefault(tile.kind, {})[cell] = tile.level
                self.building_levels += tile.level

    def held(self, kind: TileKind) -> Mapping[Cell, int]:
        """The clan's tiles of one kind, with their levels."""
        return self._held.get(kind, {})

    def count(self, kind: TileKind) -> int:
        return len(self._held.get(kind, ()))

    def best_level(self, kind: Building) -> int:
        return max(self._held[kind].values()) if kind in self._held else 0

    def room(self, kind: Building) -> int:
        """All the places in its Barracks, or all the seats in its Inns."""
        return sum(ROOM[level] for level in self.held(kind).values())

    def unlocks(self, kind: Kind) -> bool:
        if kind in CHAMBERS:
            return CHAMBERS[kind] in self._held
        return kind == "warrior" or (kind == "priest" and self.best_level("infirmary") == TOP_LEVEL)

    def hp_bonus(self, kind: Kind) -> int:
        if kind == "miner":
            return 0
        bonus = INFIRMARY_HP if "infirmary" in self._held else 0
        if kind == "warrior":
            return bonus + FORGE_HP[self.best_level("forge")]
        if kind in CHAMBERS:
            upgraded = sum(level == TOP_LEVEL for level in self.held(CHAMBERS[kind]).values())
            return bonus + (FIRST_CHAMBER_HP + upgraded - 1 if upgraded else 0)
        return bonus


def max_hp(state: State, seat: int, kind: Kind) -> int:
    return factions.base_hp(state, seat, kind) + Estate(state.tiles, seat).hp_bonus(kind)


@contextmanager
def refitting(table: Table[State], seat: int) -> Iterator[None]:
    """After the block, give the clan's soldiers the HP that its changed buildings grant (C16)."""
    state = table.state
    before = Estate(state.tiles, seat)
    yield
    after = Estate(state.tiles, seat)
    serving = {soldier.kind for soldier in state.soldiers(seat)}
    for kind in RECRUITS:
        if kind in serving and (change := after.hp_bonus(kind) - before.hp_bonus(kind)):
            table.emit(events.MaxHpChanged(seat, kind, change))
