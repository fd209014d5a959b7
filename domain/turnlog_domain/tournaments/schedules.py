"""The rounds of a round robin and of a knockout, which follow from the draw."""

from collections.abc import Iterable

from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.pairing import WIN, Pairing

Boards = tuple[tuple[str, ...], ...]


def round_robin(tournament: Tournament) -> Boards:
    """The circle method: the last place stays put, and the others turn by one each round."""
    players, turn, size = tournament.players, len(tournament.rounds), tournament.last_round
    boards = [(turn, size) if turn % 2 else (size, turn)]
    for step in range(1, (size + 1) // 2):
        ahead, behind = (turn + step) % size, (turn - step) % size
        boards.append((ahead, behind) if step % 2 else (behind, ahead))
    named = ([players[n] for n in board if n < len(players)] for board in boards)
    return _without_withdrawn(tournament, named)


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
    return _without_withdrawn(tournament, boards)


def goes_through(tournament: Tournament, pairing: Pairing) -> str | None:
    """A knockout pairing's winner. The draw breaks a tie, unless both players stayed away."""
    if not pairing.halves:
        return None
    if WIN in pairing.halves:
        return pairing.players[pairing.halves.index(WIN)]
    is_lost_by_both = pairing.is_awarded or pairing.is_deserted()
    return None if is_lost_by_both else min(pairing.players, key=tournament.players.index)


def _without_withdrawn(tournament: Tournament, boards: Iterable[Iterable[str | None]]) -> Boards:
    return tuple(tuple(p for p in each if p and p not in tournament.withdrawn) for each in boards)
