"""Maps, what lies on their hexes, and what that does to a line of fire (H18 to H22)."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from turnlog_domain.games.hexwar.board.areas import Area, area_of
from turnlog_domain.games.hexwar.board.hexes import (
    AXIAL,
    LONGEST_SIDE,
    Hex,
    crossings,
    distance,
    named,
)
from turnlog_domain.kernel import Data, Fault, Text, unknown

SHORTEST_SIDE = 5

Sight = Literal["clear", "covered", "blocked"]


class Terrain(Data, frozen=True):
    """An obstacle is whatever gives cover."""

    name: str
    text: str
    cover: Literal["full", "half"] | None = None
    climbable: bool = False


OPEN = Terrain("open", "No effect.")
FOREST = Terrain(
    "forest", "Cancels shots on 5+; −1 to shoot; −1 in melee for large units and cavalry."
)
SEA = Terrain("sea", "Only swimmers enter it.")
LEGEND = {
    ".": OPEN,
    "f": FOREST,
    "~": SEA,
    "#": Terrain("wall", "Stops shots; can be climbed.", "full", climbable=True),
    "^": Terrain("crag", "Stops shots; only fliers cross it.", "full"),
    "=": Terrain("hedge", "Cancels shots on 4+; can be climbed.", "half", climbable=True),
    "x": Terrain("stakes", "Cancels shots on 4+; only fliers cross it.", "half"),
}


class Map(Data, frozen=True, cache_hash=True):
    """Each row has a symbol for each hex; spaces are only for the eye."""

    name: Text
    rows: tuple[Annotated[str, Meta(max_length=200)], ...]
    zone: Annotated[int, Meta(ge=1)] = 2
    """How many rows at each end a seat deploys in."""

    def compact(self) -> "Map":
        return Map(self.name, tuple("".join(row.split()) for row in self.rows), self.zone)

    @property
    def deepest_zone(self) -> int:
        """It leaves a row between the armies."""
        return (len(self.rows) - 1) // 2

    def faults(self) -> Iterator[Fault]:
        rows = self.compact().rows
        sides = range(SHORTEST_SIDE, LONGEST_SIDE + 1)
        if len(rows) not in sides or len(rows[0]) not in sides:
            yield Fault("rows", f"a map has {sides[0]} to {sides[-1]} rows, and as many columns")
            return
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                yield Fault(f"rows[{index}]", f"has {len(row)} hexes, not {len(rows[0])}")
            for symbol in sorted(set(row) - LEGEND.keys()):
                yield Fault(f"rows[{index}]", unknown("symbol", symbol, LEGEND))
        if self.zone > self.deepest_zone:
            yield Fault("zone", f"is at most {self.deepest_zone} on a map of {len(rows)} rows")


class Field:
    """A map's terrain, indexed by hex and by kind so that the rules can look it up quickly."""

    def __init__(self, drawn: Map) -> None:
        self.height = len(drawn.rows)
        self.terrain: dict[Hex, Terrain] = {
            named(column, row): LEGEND[symbol]
            for row, symbols in enumerate(drawn.compact().rows)
            for column, symbol in enumerate(symbols)
        }
        self.land = self._where(lambda terrain: terrain in (OPEN, FOREST))
        self.sea = self._where(lambda terrain: terrain is SEA)
        self.obstacles = self._where(lambda terrain: terrain.cover is not None)
        self.climbable = self._where(lambda terrain: terrain.climbable)

    def _where(self, wanted: Callable[[Terrain], bool]) -> Area:
        return area_of(name for name, terrain in self.terrain.items() if wanted(terrain))

    def in_forest(self, hexes: Sequence[Hex]) -> bool:
        return 2 * sum([self.terrain[each] is FOREST for each in hexes]) >= len(hexes) > 0


@functools.lru_cache(maxsize=64)
def field_of(drawn: Map) -> Field:
    return Field(drawn)


@functools.lru_cache(maxsize=256)
def zone(field: Field, seat: int, depth: int) -> Area:
    """Seat 0 has the northern rows, and seat 1 the southern."""
    rows = range(field.height - depth, field.height) if seat else range(depth)
    return area_of(name for name in field.terrain if AXIAL[name][1] in rows)


@functools.lru_cache(maxsize=1 << 16)
def sight(field: Field, shooter: Hex, target: Hex) -> Sight:
    """The cover on a line of fire. A line along an edge gets the lesser cover of the two hexes."""
    found: Sight = "clear"
    for hexes in crossings(shooter, target):
        covers = [field.terrain.get(each, OPEN).cover for each in hexes]
        if None in covers:
            continue
        if "half" not in covers:
            return "blocked"
        if any(distance(each, target) == 1 for each in hexes):
            found = "covered"
    return found
