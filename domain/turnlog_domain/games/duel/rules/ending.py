"""The score and the result (D3, D25)."""

from turnlog_domain.games.duel.state import SEATS, SHIELDS, State, Verdict
from turnlog_domain.kernel import Outcome, known, ranked


def points(state: State) -> tuple[int, ...]:
    return tuple(
        max(0, SHIELDS - len(state.players[1 - seat].shields))
        + (state.verdict == Verdict(seat, "direct_attack"))
        for seat in SEATS
    )


def outcome(state: State) -> Outcome:
    verdict = known(state.verdict)
    ranks = ranked([seat == verdict.winner for seat in SEATS])
    return Outcome(ranks, points(state), verdict.reason)
