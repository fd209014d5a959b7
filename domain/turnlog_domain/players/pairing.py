"""Choosing who plays whom, among seeks that have the same terms."""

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
"""How many of the next strongest are tried as a seek's opponents."""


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

    def fits(seek: Waiting, group: Sequence[Waiting]) -> bool:
        return all(seek.player != other.player and may_meet(seek, other) for other in group)

    ranked = sorted(candidates, key=lambda each: (each[0], each[1].since, each[1].player))
    groups = []
    for start, (weakest, first) in enumerate(ranked):
        group = [first]
        for strongest, seek in ranked[start + 1 : start + 1 + LOOK_AHEAD]:
            group += [seek] * fits(seek, group)
            if len(group) == seats:
                waited = now - min(each.since for each in group)
                if strongest - weakest <= FIRST_TOLERANCE + TOLERANCE_A_SECOND * waited / 1000:
                    groups.append((strongest - weakest, start, group))
                break
    taken: set[str] = set()
    for *_, group in sorted(groups):
        if all(s.player not in taken and fits(s, group[:n]) for n, s in enumerate(group)):
            taken.update(each.player for each in group)
            yield Pairing(_seated(group), now)


def _seated(seeks: Sequence[Waiting]) -> tuple[Waiting, ...]:
    """In an order that has nothing to do with strength."""
    return tuple(sorted(seeks, key=lambda each: digest([each.player, each.seek])))
