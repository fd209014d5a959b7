"""The map's geometry and what a tile can hold (C1, C7)."""

from typing import Literal, get_args

from turnlog_domain.kernel import Data

SIZE = 14

Cell = tuple[int, int]
"""Row and column, counted from 0 at the top left."""
Path = tuple[Cell, ...]
"""The cells entered, in order."""

Find = Literal["empty", "deposit", "foundation", "event"]
Building = Literal[
    "barracks", "inn", "crossbow_hall", "berserker_hall", "workshop", "forge", "infirmary"
]
TileKind = Literal["empty", "deposit", "foundation", "mine", "fortress"] | Building

FINDS: tuple[Find, ...] = get_args(Find)
BUILDINGS: tuple[Building, ...] = get_args(Building)


class Tile(Data, frozen=True, array_like=True, gc=False):
    """A revealed tile. Only a building has a level above 0."""

    kind: TileKind
    owner: int | None = None
    level: int = 0

    @property
    def building(self) -> Building | None:
        return self.kind if self.kind in BUILDINGS else None

    def seized_by(self, seat: int) -> "Tile":
        """C12: a mine changes hands whole, and anything else as a bare foundation."""
        return Tile("mine" if self.kind == "mine" else "foundation", seat)


EMPTY = Tile("empty")
DEPOSIT = Tile("deposit")
UNOWNED_FOUNDATION = Tile("foundation")

_LAST = SIZE - 1
CORNERS: dict[int, tuple[Cell, ...]] = {
    2: ((0, 0), (_LAST, _LAST)),
    3: ((0, 0), (0, _LAST), (_LAST, _LAST)),
    4: ((0, 0), (0, _LAST), (_LAST, _LAST), (_LAST, 0)),
}
"""Where the fortresses stand, by the number of clans and then by seat."""
MIDDLE = CORNERS[3][1]
"""Of three clans' corners, the one that is nearest to both of the others."""

NEIGHBOURS: dict[Cell, tuple[Cell, ...]] = {
    (row, column): tuple(
        near
        for near in ((row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1))
        if min(near) >= 0 and max(near) < SIZE
    )
    for row in range(SIZE)
    for column in range(SIZE)
}


def distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
