"""How a match ended."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.kernel.contract.data import Data


class Result(Data, frozen=True):
    """An outcome as replies show it. An aborted match has no ranks and no scores."""

    ranks: tuple[int, ...] | None
    scores: tuple[int | float, ...] | None
    reason: str


class Outcome(Data, frozen=True):
    """An outcome as the log holds it: in integers, with `scale` points to a unit of score."""

    ranks: tuple[int, ...] | None
    points: tuple[int, ...] | None
    reason: str
    scale: int = 1

    def result(self) -> Result:
        scores = tuple(score(each, self.scale) for each in self.points) if self.points else None
        return Result(self.ranks, scores, self.reason)


def score(points: int, scale: int) -> int | float:
    return points / scale if points % scale else points // scale


def ranked(merits: Sequence[Any]) -> tuple[int, ...]:
    """Ranks by seat, the greatest merit first. Equal merits share a rank: 1, 1, 3."""
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)


def ranked_with_leavers(points: Sequence[int], left: Sequence[int]) -> tuple[int, ...]:
    """Ranks by points. The seats that have left rank below the rest, the first to leave lowest."""
    return ranked([(0, left.index(s)) if s in left else (1, p) for s, p in enumerate(points)])
