"""Choosing who plays whom, among seeks that have the same terms."""

from collections.abc import Iterable, Sequence

from turnlog_domain.kernel import Data
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.players.events import Terms

MATCH_PREFIX = "paired-"
LEVEL_WEIGHT = 3.0
"""How much of a rating's `mu` one level of a collection counts for."""
FIRST_TOLERANCE = 6.0
TOLERANCE_A_SECOND = 1.0


class Waiting(Data, frozen=True):
    """A seek that can be paired."""

    player: str
    seek: int
    terms: Terms
    since: int
    until: int
    level: int | None
    """None for a player who has no collection in the game."""


class Pairing(Data, frozen=True):
    seeks: tuple[Waiting, ...]
    """By seat."""
    at: int

    @property
    def match(self) -> str:
        """The same seeks always give the same id, whoever pairs them and however often."""
        return MATCH_PREFIX + digest([(each.player, each.seek) for each in self.seeks])[:24]


def strength(mu: float, seek: Waiting) -> float:
    return mu + LEVEL_WEIGHT * (seek.level or 1)


def pair(candidates: Iterable[tuple[float, Waiting]], seats: int, now: int) -> list[Pairing]:
    """The closest groups go first. A group may be as wide as its longest wait allows."""
    ranked = sorted(candidates, key=lambda each: (each[0], each[1].since, each[1].player))
    groups = []
    for start in range(len(ranked) - seats + 1):
        group = ranked[start : start + seats]
        spread, since = group[-1][0] - group[0][0], min(seek.since for _, seek in group)
        if spread <= FIRST_TOLERANCE + TOLERANCE_A_SECOND * (now - since) / 1000:
            groups.append((spread, start))
    taken: set[int] = set()
    pairings = []
    for _, start in sorted(groups):
        seeks = [seek for _, seek in ranked[start : start + seats]]
        if (
            taken.isdisjoint(range(start, start + seats))
            and len({s.player for s in seeks}) == seats
        ):
            taken.update(range(start, start + seats))
            pairings.append(Pairing(_seated(seeks), now))
    return pairings


def _seated(seeks: Sequence[Waiting]) -> tuple[Waiting, ...]:
    """In an order that has nothing to do with strength."""
    return tuple(sorted(seeks, key=lambda each: digest([each.player, each.seek])))
