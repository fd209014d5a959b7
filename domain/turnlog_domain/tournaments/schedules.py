"""The rounds of a round robin and of a knockout, which follow from the draw."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.pairing import WIN, Pairing

Boards = tuple[tuple[str, ...], ...]


class Starts(NamedTuple):
    """How often a player has moved first. Of two players, the lower is owed the first move."""

    balance: int = 0
    """The matches in which they moved first, less those in which they moved second."""
    last: int = 0
    """1 if they moved first in their last match, and -1 if they moved second."""


def starts(tournament: Tournament) -> dict[str, Starts]:
    found = dict.fromkeys(tournament.players, Starts())
    for pairing in chain(*tournament.rounds):
        for first, second in pairing.played():
            found[first] = Starts(found[first].balance + 1, 1)
            found[second] = Starts(found[second].balance - 1, -1)
    return found


def round_robin(tournament: Tournament) -> Boards:
    """The circle method: the last place stays put, and the others turn by one each round.

    Its seats are as even as can be for single matches, but it cannot foresee a series' length.
    """
    players, turn, size = tournament.players, len(tournament.rounds), tournament.last_round
    boards = [(turn, size) if turn % 2 else (size, turn)]
    for step in range(1, (size + 1) // 2):
        ahead, behind = (turn + step) % size, (turn - step) % size
        boards.append((ahead, behind) if step % 2 else (behind, ahead))
    named = ([players[n] for n in board if n < len(players)] for board in boards)
    paired = _without_withdrawn(tournament, named)
    return paired if tournament.terms.best_of == 1 else _owed_first(tournament, paired)


def knockout(tournament: Tournament) -> Boards:
    """The bracket is filled up to a power of two with byes, for those who were drawn first."""
    players, places = tournament.players, [0]
    if tournament.rounds:
        entrants = [goes_through(tournament, each) for each in tournament.rounds[-1]]
    else:
        while (size := len(places)) < len(players):
            places = [each for place in places for each in (place, 2 * size - 1 - place)]
        entrants = [players[n] if n < len(players) else None for n in places]
    boards = zip(entrants[::2], entrants[1::2], strict=True)
    return _owed_first(tournament, _without_withdrawn(tournament, boards))


def goes_through(tournament: Tournament, pairing: Pairing) -> str | None:
    """A knockout pairing's winner. The draw breaks a tie, unless both players stayed away."""
    if not pairing.halves:
        return None
    if WIN in pairing.halves:
        return pairing.players[pairing.halves.index(WIN)]
    is_lost_by_both = pairing.is_awarded or pairing.is_deserted()
    return None if is_lost_by_both else min(pairing.players, key=tournament.players.index)


def _owed_first(tournament: Tournament, boards: Boards) -> Boards:
    starts_of = starts(tournament).__getitem__
    return tuple(tuple(sorted(each, key=starts_of)) for each in boards)


def _without_withdrawn(tournament: Tournament, boards: Iterable[Iterable[str | None]]) -> Boards:
    return tuple(tuple(p for p in each if p and p not in tournament.withdrawn) for each in boards)
