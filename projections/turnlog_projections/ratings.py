"""Ratings by game and pool, folded from results in the order of the results stream."""

from collections.abc import Sequence
from statistics import fmean

from msgspec import UNSET, Struct, UnsetType
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from turnlog_domain.kernel import known
from turnlog_domain.matches.messages import MatchResult

_MODEL = BradleyTerryFull()
"""It compares every pair of teams, so among equals no tie lets a worse rank rate higher."""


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
    return [Rating(result.game, known(each), pool=result.pool or UNSET) for each in result.starters]


def rate(before: Sequence[Rating], result: MatchResult) -> list[Rating]:
    """The players' ratings after a rated match, by seat.

    A team has the best rank of its seats. A seat that ranks below its team, as a leaver does, is
    rated as if the team had come last. A seat that was handed over is its leaver's, and is last.
    """
    ranks, teams = list(known(result.result.ranks)), dict[int, list[int]]()
    last = max(ranks) + 1
    for leaver in result.left:
        ranks[leaver.seat] = last
    for seat, team in enumerate(result.result.teams or range(len(ranks))):
        teams.setdefault(team, []).append(seat)
    sides, after = list(teams.values()), list(before)
    places = [min(ranks[seat] for seat in side) for side in sides]

    def rated(order: Sequence[int]) -> list[list[BradleyTerryFullRating]]:
        size = max(map(len, sides))
        skills = [_filled([before[seat] for seat in side], size) for side in sides]
        return _MODEL.rate(skills, ranks=list(order))

    as_played = rated(places)
    for number, side in enumerate(sides):
        for member, seat in enumerate(side):
            skills = as_played
            if ranks[seat] > places[number]:
                skills = rated([*places[:number], max(ranks) + 1, *places[number + 1 :]])
            old, mu, sigma = before[seat], skills[number][member].mu, skills[number][member].sigma
            after[seat] = Rating(
                old.game, old.player, mu, sigma, mu - 3 * sigma, old.matches + 1, old.pool
            )
    return after


def _filled(team: Sequence[Rating], size: int) -> list[BradleyTerryFullRating]:
    """A team's skills, made up to this size with players of its average skill.

    The model adds skills up, but a game that sets two against five means that to be a fair match.
    """
    skills = [(each.mu, each.sigma) for each in team]
    while len(skills) < size:
        skills.append((fmean(each.mu for each in team), fmean(each.sigma for each in team)))
    return [_MODEL.rating(*each) for each in skills]
