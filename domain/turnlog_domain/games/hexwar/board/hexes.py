"""Hex geometry, in integers only.

A hex is named by its column's letter and its row's number, from A1 in the north-west. Hexes have a
corner at the top, and each even-numbered row lies half a hex to the east.
"""

import functools
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import Annotated, Literal, get_args

from msgspec import Meta

Hex = str
HexName = Annotated[Hex, Meta(pattern=r"^[A-Z][1-9][0-9]?$(?!\n)")]
"""A hex as a sender gives it."""

Axial = tuple[int, int]
"""Steps east, then steps south-east."""

Facing = Literal["east", "south-east", "south-west", "west", "north-west", "north-east"]
FACINGS: tuple[Facing, ...] = get_args(Facing)
STEPS: tuple[Axial, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
"""One step towards each facing. A direction is an index into both."""

LONGEST_SIDE = len(ascii_uppercase)

# Stretching the plane keeps lines straight, and this stretch puts every corner on whole numbers.
_CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))


def named(column: int, row: int) -> Hex:
    """Columns and rows count from 0."""
    return f"{ascii_uppercase[column]}{row + 1}"


AXIAL: dict[Hex, Axial] = {
    named(column, row): (column - row // 2, row)
    for row in range(LONGEST_SIDE)
    for column in range(LONGEST_SIDE)
}
_NAMES = {axial: name for name, axial in AXIAL.items()}


def neighbour(start: Hex, direction: int) -> Hex:
    (q, r), (dq, dr) = AXIAL[start], STEPS[direction]
    return _NAMES[q + dq, r + dr]


def distance(one: Hex, other: Hex) -> int:
    (q, r), (other_q, other_r) = AXIAL[one], AXIAL[other]
    return _length(other_q - q, other_r - r)


def gap(these: Sequence[Hex], those: Sequence[Hex]) -> int:
    """The distance between the nearest two hexes: 1 if the groups touch."""
    starts, ends = [AXIAL[each] for each in these], [AXIAL[each] for each in those]
    return (
        min([abs(q - a) + abs(r - b) + abs(q + r - a - b) for q, r in starts for a, b in ends]) // 2
    )


def crossings(start: Hex, end: Hex) -> Iterator[tuple[Hex, ...]]:
    """What the line from centre to centre passes between its ends (H19).

    Each item is a hex that it crosses, or the two hexes along whose edge it runs. Touching a corner
    is neither, and nor is running along the rim of the grid.
    """
    (q, r), (end_q, end_r) = AXIAL[start], AXIAL[end]
    for offsets in _crossings(end_q - q, end_r - r):
        places = [(q + dq, r + dr) for dq, dr in offsets]
        if all(place in _NAMES for place in places):
            yield tuple(_NAMES[place] for place in places)


def _length(q: int, r: int) -> int:
    return (abs(q) + abs(r) + abs(q + r)) // 2


@functools.cache
def _crossings(q: int, r: int) -> tuple[tuple[Axial, ...], ...]:
    crossed: list[tuple[Axial, ...]] = []
    edges: dict[frozenset[tuple[int, int]], list[Axial]] = {}
    line_x, line_y = 2 * q + r, 3 * r
    for dq, dr in _between(q, r):
        corners = [(2 * dq + dr + x, 3 * dr + y) for x, y in _CORNERS]
        sides = {(x, y): line_x * y - line_y * x for x, y in corners}
        if min(sides.values()) < 0 < max(sides.values()):
            crossed.append(((dq, dr),))
        elif len(edge := frozenset(corner for corner in corners if not sides[corner])) == 2:
            edges.setdefault(edge, []).append((dq, dr))
    return (*crossed, *map(tuple, edges.values()))


def _between(q: int, r: int) -> Iterator[Axial]:
    """The hexes of every shortest walk, which are all that the line can meet."""
    length = _length(q, r)
    for dq in range(min(q, 0), max(q, 0) + 1):
        for dr in range(min(r, 0), max(r, 0) + 1):
            walked = _length(dq, dr)
            if 0 < walked < length and walked + _length(q - dq, r - dr) == length:
                yield dq, dr
