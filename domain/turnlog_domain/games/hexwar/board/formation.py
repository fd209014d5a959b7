"""How a squad stands: a lead hex, a facing, and the rest of its hexes round the lead (H2, H24).

Every other hex touches the lead and casualties empty the last hex first, so no squad can split.
"""

import functools
import operator
from collections.abc import Callable
from typing import Literal, Self

from turnlog_domain.games.hexwar.board.areas import BIT, Area, leading_to
from turnlog_domain.games.hexwar.board.hexes import FACINGS, Facing, Hex, neighbour
from turnlog_domain.kernel import Data

MAX_HEXES = 4

Shape = Literal["block", "line"]

_SIXTHS_FROM_FACING: dict[Shape, tuple[int, ...]] = {"block": (3, 2, 4), "line": (2, 5, 3)}


class Poses(Data, frozen=True):
    """A set of ways to stand: for each facing in turn, the hexes where the lead may be."""

    areas: tuple[Area, ...]

    def __and__(self, other: Self) -> "Poses":
        return Poses(tuple([a & b for a, b in zip(self.areas, other.areas, strict=True)]))

    def __or__(self, other: Self) -> "Poses":
        return Poses(tuple([a | b for a, b in zip(self.areas, other.areas, strict=True)]))

    def __sub__(self, other: Self) -> "Poses":
        return Poses(tuple([a & ~b for a, b in zip(self.areas, other.areas, strict=True)]))

    @property
    def leads(self) -> Area:
        return functools.reduce(operator.or_, self.areas)

    def facings(self, lead: Hex) -> tuple[Facing, ...]:
        bit = BIT.get(lead, 0)
        return tuple([each for each, area in zip(FACINGS, self.areas, strict=True) if area & bit])


def pose(lead: Hex, facing: Facing) -> Poses:
    return Poses(tuple([BIT[lead] if each == facing else 0 for each in FACINGS]))


def any_facing(leads: Area) -> Poses:
    return Poses((leads,) * len(FACINGS))


class Formation(Data, frozen=True, cache_hash=True):
    """For each facing in turn, the directions from the lead to the squad's other hexes."""

    directions: tuple[tuple[int, ...], ...]

    @property
    def turns(self) -> bool:
        """Whether its facing matters, which it does not for a squad of one hex."""
        return bool(self.directions[0])

    def hexes(self, lead: Hex, facing: Facing) -> tuple[Hex, ...]:
        directions = self.directions[FACINGS.index(facing)]
        return (lead, *[neighbour(lead, direction) for direction in directions])

    def within(self, area: Area) -> Poses:
        """The poses with every hex in the area."""
        return _combine(self, area, operator.and_)

    def meeting(self, area: Area) -> Poses:
        """The poses with some hex in the area."""
        return _combine(self, area, operator.or_)


@functools.lru_cache(maxsize=1024)
def _combine(shape: Formation, area: Area, join: Callable[[Area, Area], Area]) -> Poses:
    beside = [leading_to(area, direction) for direction in range(len(FACINGS))]
    by_facing = ([beside[each] for each in directions] for directions in shape.directions)
    return Poses(tuple([functools.reduce(join, others, area) for others in by_facing]))


@functools.cache
def formation(shape: Shape, hexes: int) -> Formation:
    sixths = _SIXTHS_FROM_FACING[shape][: hexes - 1]
    return Formation(tuple(tuple((facing + each) % 6 for each in sixths) for facing in range(6)))
