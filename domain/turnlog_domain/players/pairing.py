"""Choosing who plays whom, among seeks that have the same terms."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from turnlog_domain.kernel import Data
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.players.events import Terms

MATCH_PREFIX = "paired-"
LEVEL_WEIGHT = 3.0
"""How much of a rating's `mu` one level of a collection counts for."""
FIRST_TOLERANCE = 6.0
TOLERANCE_A_SECOND = 1.0
LOOK_AHEAD = 32
"""How many of the next strongest are tried for a seek, besides one for each seat after two."""


class Waiting(Data, frozen=True, omit_defaults=True):
    """A seek that can be paired."""

    player: str
    seek: int
    terms: Terms
    since: int
    until: int
    level: int | None
    """None for a player who has no collection in the game."""
    origin: str | None = None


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


def pair(
    candidates: Iterable[tuple[float, Waiting]],
    seats: int,
    now: int,
    may_meet: Callable[[Waiting, Waiting], bool],
) -> Iterator[Pairing]:
    """The closest groups go first. A group may be as wide as its longest wait allows.

    `may_meet` is asked again before each pairing, since those before may have changed its answer.
    """

    ranked = sorted(candidates, key=lambda each: (each[0], each[1].since, each[1].player))
    seeks = [seek for _, seek in ranked]

    def meet(one: int, other: int) -> bool:
        return seeks[one].player != seeks[other].player and may_meet(seeks[other], seeks[one])

    # Neighbouring groups share nearly all their pairs, so each pair is asked about once.
    could_meet, groups = functools.cache(meet), []
    for start, (weakest, _) in enumerate(ranked):
        group = [start]
        for place in range(start + 1, min(len(ranked), start + LOOK_AHEAD + seats - 1)):
            group += [place] * all(map(could_meet, group, itertools.repeat(place)))
            if len(group) == seats:
                waited, width = now - min(seeks[n].since for n in group), ranked[place][0] - weakest
                if width <= FIRST_TOLERANCE + TOLERANCE_A_SECOND * waited / 1000:
                    groups.append((width, group))
                break
    taken: set[str] = set()
    for _, group in sorted(groups):
        players = [seeks[n].player for n in group]
        pairs = itertools.combinations(group, 2)
        if taken.isdisjoint(players) and all(itertools.starmap(meet, pairs)):
            taken.update(players)
            yield Pairing(_seated([seeks[n] for n in group]), now)


def _seated(seeks: Sequence[Waiting]) -> tuple[Waiting, ...]:
    """In an order that has nothing to do with strength."""
    return tuple(sorted(seeks, key=lambda each: digest([each.player, each.seek])))
