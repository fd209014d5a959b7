"""How a match ended."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import UNSET, UnsetType, structs

from turnlog_domain.kernel.contract.data import Data


class Result(Data, frozen=True):
    """An outcome as replies show it. An aborted match has no ranks and no scores."""

    ranks: tuple[int, ...] | None
    scores: tuple[int | float, ...] | None
    reason: str
    teams: tuple[int, ...] | UnsetType = UNSET
    """Each seat's team, in a match where some seats were partners."""

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that rank first, if they are of one team. Otherwise it is a draw: none."""
        first = tuple(seat for seat, rank in enumerate(self.ranks or ()) if rank == 1)
        sides = {self.teams[seat] for seat in first} if self.teams else set(first)
        return first if len(sides) == 1 else ()


class Outcome(Data, frozen=True):
    """An outcome as the log holds it: in integers, with `scale` points to a unit of score."""

    ranks: tuple[int, ...] | None
    """By seat, from 1. Where no seat has an opponent, 1 is a win and 2 is a loss."""
    points: tuple[int, ...] | None
    reason: str
    scale: int = 1
    teams: tuple[int, ...] | UnsetType = UNSET
    """The kernel fills this in from `Game.teams`, if some seats were partners."""

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won, alone or as a team. A draw has none."""
        return self.result().winners

    def result(self) -> Result:
        """The outcome as replies show it, with scores in place of points."""
        scores = tuple([score(each, self.scale) for each in self.points]) if self.points else None
        return Result(self.ranks, scores, self.reason, self.teams)

    def naming(self, teams: Sequence[int]) -> "Outcome":
        """The outcome with these teams, if it has ranks and some seats are partners."""
        has_partners = self.ranks and len(set(teams)) < len(teams)
        return structs.replace(self, teams=tuple(teams)) if has_partners else self

    def shared(self, teams: Sequence[int], left: Collection[int] = ()) -> "Outcome":
        """The outcome in which partners share their best rank, and those who left rank last."""
        if not (self.ranks and (named := self.naming(teams)).teams):
            return self
        best: dict[int, int] = {}
        for seat, (team, rank) in enumerate(zip(teams, self.ranks, strict=True)):
            if seat not in left:
                best[team] = min(rank, best.get(team, rank))
        last = 1 + max(best.values(), default=1)
        ranks = tuple(last if seat in left else best[team] for seat, team in enumerate(teams))
        if left and len(set(teams)) > 1:  # Someone must rank first, even if the winner has left.
            ranks = ranked([-rank for rank in ranks])
        return structs.replace(named, ranks=ranks)


def score(points: int, scale: int) -> int | float:
    """Points as players see them: a whole number where it can be one."""
    return points / scale if points % scale else points // scale


def ranked(merits: Sequence[Any]) -> tuple[int, ...]:
    """Ranks by seat, the greatest merit first. Equal merits share a rank: 1, 1, 3."""
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)


def ranked_with_leavers(points: Sequence[int], left: Sequence[int]) -> tuple[int, ...]:
    """Ranks by points. The seats that have left rank below the rest, the first to leave lowest."""
    return ranked([(0, left.index(s)) if s in left else (1, p) for s, p in enumerate(points)])
