"""Who is ahead: points, the tie-breaks, and in a knockout how far each player has come."""

from collections.abc import Sequence
from itertools import chain, takewhile

from turnlog_domain.kernel import known
from turnlog_domain.kernel.contract.outcome import score
from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.events import Standing
from turnlog_domain.tournaments.pairing import DRAW, Pairing
from turnlog_domain.tournaments.schedules import goes_through


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Players who cannot be told apart share a rank, in the order of the draw."""
    players, format = tournament.players, tournament.terms.format
    rounds, halves = tournament.rounds[: tournament.round], dict.fromkeys(players, 0)
    for pairing in chain(*rounds):
        for player, got in zip(pairing.players, pairing.halves or (), strict=False):
            halves[player] += got
    buchholz, quarters = _tie_breaks(rounds, halves, is_swiss=format == "swiss")
    merits: dict[str, tuple[int, ...]] = (
        _progress(tournament)
        if format == "knockout"
        else {p: (halves[p], buchholz[p] * (format == "swiss"), quarters[p]) for p in players}
    )
    ranks: dict[tuple[int, ...], int] = {}
    return [
        Standing(
            each,
            ranks.setdefault(merits[each], place),
            score(halves[each], 2),
            score(buchholz[each], 2),
            score(quarters[each], 4),
            each in tournament.withdrawn,
        )
        for place, each in enumerate(sorted(players, key=merits.__getitem__, reverse=True), 1)
    ]


def _tie_breaks(
    rounds: Sequence[Sequence[Pairing]], halves: dict[str, int], *, is_swiss: bool
) -> tuple[dict[str, int], dict[str, int]]:
    """Buchholz in half points, and Sonneborn-Berger in quarter points.

    In a Swiss, a round that a player did not play counts as one against someone of their own score,
    and to their opponents each round after their withdrawal counts as a draw.
    """
    worth, buchholz, quarters = dict(halves), dict.fromkeys(halves, 0), dict.fromkeys(halves, 0)
    if is_swiss:
        paired = [set(chain(*(each.players for each in round))) for round in rounds]
        for player, own in halves.items():
            is_out = [player not in each for each in reversed(paired)]
            worth[player] += DRAW * sum(takewhile(bool, is_out))
            buchholz[player] = own * sum(is_out)
    for pairing in chain(*rounds):
        who, got = pairing.players, pairing.halves
        is_unplayed = len(who) < 2 or (is_swiss and pairing.missed and not pairing.is_awarded)
        for seat in range(len(who)) if got and (is_swiss or not is_unplayed) else ():
            faced = halves[who[seat]] if is_unplayed else worth[who[1 - seat]]
            buchholz[who[seat]] += faced
            quarters[who[seat]] += faced * known(got)[seat]
    return buchholz, quarters


def _progress(tournament: Tournament) -> dict[str, tuple[int, ...]]:
    """The round that each player has reached. A finished knockout has one winner, come what may."""
    reached = dict.fromkeys(tournament.players, 0)
    rounds = tournament.rounds[: tournament.round]
    for number, pairings in enumerate(rounds, 1):
        reached.update((player, number) for each in pairings for player in each.players)
    for pairing in chain(*rounds[-1:]):
        if winner := goes_through(tournament, pairing):
            reached[winner] += 1
    if tournament.status == "finished":
        reached[max(reached, key=lambda p: (reached[p], p not in tournament.withdrawn))] += 1
    return {player: (round,) for player, round in reached.items()}
