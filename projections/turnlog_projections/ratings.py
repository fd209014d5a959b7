"""Ratings by game and pool, folded from results in the order of the results stream."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType
from openskill.models import BradleyTerryFull

from turnlog_domain.kernel import known
from turnlog_domain.matches.messages import MatchResult

_MODEL = BradleyTerryFull()
"""It compares every pair of seats, so among equals no tie lets a worse rank rate higher."""


class Rating(Struct, frozen=True):
    game: str
    player: str
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    rating: float = 0
    """A cautious estimate of skill: three sigmas below mu."""
    matches: int = 0
    pool: str | UnsetType = UNSET
    rank: int | UnsetType = UNSET
    """The place on its ladder, from 1. It is worked out for each answer, and not stored."""

    @property
    def key(self) -> tuple[str, ...]:
        return (self.game, self.player, self.pool) if self.pool else (self.game, self.player)


def unrated(result: MatchResult) -> list[Rating]:
    """What the players of a rated match start from."""
    return [Rating(result.game, known(each), pool=result.pool or UNSET) for each in result.players]


def rate(before: Sequence[Rating], result: MatchResult) -> list[Rating]:
    """The players' ratings after a rated match, by seat."""
    teams = [[_MODEL.rating(each.mu, each.sigma)] for each in before]
    after = _MODEL.rate(teams, ranks=list(known(result.result.ranks)))
    return [
        Rating(
            old.game,
            old.player,
            new.mu,
            new.sigma,
            new.mu - 3 * new.sigma,
            old.matches + 1,
            old.pool,
        )
        for old, [new] in zip(before, after, strict=True)
    ]
