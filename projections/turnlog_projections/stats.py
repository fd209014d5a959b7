"""Statistics, kept as counters that add up across matches."""

import functools
from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct, field

from turnlog_domain.kernel import Game, Outcome, known
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_projections.projection import BuiltIn, Change, Writes

Tally = Counter[tuple[str, str, str]]
"""Counts by (what is counted, its name, what is counted of it)."""


class Score(Struct):
    """A win is a first rank that no opponent shares, and a draw one that an opponent does."""

    played: int = 0
    won: int = 0
    drawn: int = 0


class GameStats(Struct):
    game: str
    matches: int = 0
    aborted: int = 0
    mean_commits: float = 0
    endings: dict[str, int] = field(default_factory=dict)
    seats: dict[str, Score] = field(default_factory=dict)
    order: dict[str, Score] = field(default_factory=dict)
    """For the seat that moved `first`, in games that have one."""
    decks: dict[str, Score] = field(default_factory=dict)
    factions: dict[str, Score] = field(default_factory=dict)
    cards: dict[str, Score] = field(default_factory=dict)


class Statistics(BuiltIn):
    """An ending is a match's last change, so the checkpoint lets each be counted once."""

    name = "stats"

    def apply(self, change: Change, writes: Writes) -> None:
        if change.result and isinstance(change.aggregate, Match):
            for counter, count in counters_of(change.aggregate).items():
                writes.counters[counter] += count

    def void(self, change: Change, writes: Writes) -> None:
        if isinstance(change.aggregate, Match):
            for counter, count in counters_of(change.aggregate).items():
                writes.counters[counter] -= count


def tally(game: Game[Any], state: object, outcome: Outcome, commits: int) -> Tally:
    """What one ended game adds."""
    if outcome.ranks is None:
        return Counter({("match", "", "aborted"): 1})
    counts: Tally = Counter({("match", "", "finished"): 1, ("match", "", "commits"): commits})
    counts["ending", outcome.reason, ""] += 1
    lead, first_mover = "won" if outcome.winners else "drawn", game.first_mover(state)
    for seat, rank in enumerate(outcome.ranks):
        first = [("order", "first")] if seat == first_mover else []
        for kind, name in dict.fromkeys([("seat", str(seat)), *first, *game.fielded(state, seat)]):
            counts[kind, name, "played"] += 1
            if rank == 1:
                counts[kind, name, lead] += 1
    return counts


def counters_of(match: Match[Any]) -> dict[tuple[str, str], int]:
    """An ended match's tally, as counters of the empty key whose names also give the game."""
    counts = tally(match.game, match.state, known(match.lifecycle.outcome), match.lifecycle.version)
    return {_counter(match.game.name, *key): count for key, count in counts.items()}


@functools.lru_cache(4096)
def _counter(*names: str) -> tuple[str, str]:
    """A name that is not text is refused, since it would spoil the report on every game."""
    return "", canonical(msgspec.convert(names, tuple[str, ...])).decode()


def by_game(counters: Mapping[str, int]) -> list[GameStats]:
    tallies: dict[str, Tally] = {}
    for key, count in (+Counter(counters)).items():  # A void can leave a counter at zero.
        game, kind, name, measure = msgspec.json.decode(key)
        tallies.setdefault(game, Counter())[kind, name, measure] += count
    return [report(game, counts) for game, counts in sorted(tallies.items())]


def report(game: str, counts: Tally) -> GameStats:
    stats = GameStats(game, counts["match", "", "finished"], counts["match", "", "aborted"])
    stats.mean_commits = round(counts["match", "", "commits"] / max(1, stats.matches), 2)
    tables = {
        "seat": stats.seats,
        "order": stats.order,
        "deck": stats.decks,
        "faction": stats.factions,
    }
    for (kind, name, measure), count in sorted(counts.items()):
        if kind == "ending":
            stats.endings[name] = count
        elif kind != "match":
            setattr(tables.get(kind, stats.cards).setdefault(name, Score()), measure, count)
    return stats
