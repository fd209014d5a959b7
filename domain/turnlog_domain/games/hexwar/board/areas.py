"""Sets of hexes, held as the bits of an integer so that one shift moves them all by a hex."""

import functools
from collections.abc import Iterable

from turnlog_domain.games.hexwar.board.hexes import AXIAL, LONGEST_SIDE, STEPS, Hex

Area = int

# The spare bits between rows catch a step off the side, which would otherwise wrap round.
_STRIDE = LONGEST_SIDE + 2
_SHIFTS = tuple(q + _STRIDE * r for q, r in STEPS)
_NAMES = {q + _STRIDE * r: name for name, (q, r) in AXIAL.items()}

BIT: dict[Hex, Area] = {name: 1 << index for index, name in _NAMES.items()}


def area_of(hexes: Iterable[Hex]) -> Area:
    area = 0
    for each in hexes:
        area |= BIT[each]
    return area


def hexes_in(area: Area) -> list[Hex]:
    """The names of the area's hexes, row by row from the north-west."""
    found = []
    while area:
        lowest = area & -area
        found.append(_NAMES[lowest.bit_length() - 1])
        area ^= lowest
    return found


def grown(area: Area) -> Area:
    """The area and all that is next to it, which may include bits that are no hex."""
    wide, tall = area | area >> 1, area | area << 1
    return wide | tall | wide << _STRIDE | tall >> _STRIDE


@functools.lru_cache(maxsize=1 << 14)
def surroundings(hexes: tuple[Hex, ...]) -> Area:
    return grown(area_of(hexes))


def leading_to(area: Area, direction: int) -> Area:
    """The hexes from which a step in this direction ends in the area."""
    shift = _SHIFTS[direction]
    return area >> shift if shift > 0 else area << -shift
