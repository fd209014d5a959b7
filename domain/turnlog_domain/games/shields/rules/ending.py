"""The ways to win (S25, S26)."""

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import LANDS, SEATS
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Outcome, Table, known, ranked

TROPHIES_TO_WIN = 5


def count_trophies(table: Table[State], on_a_tie: int | None) -> None:
    players = table.state.players
    if winners := [seat for seat in SEATS if len(players[seat].trophies) >= TROPHIES_TO_WIN]:
        table.emit(events.GameDecided(winners[0] if len(winners) == 1 else on_a_tie, "trophies"))


def close_round(table: Table[State]) -> None:
    state = table.state
    merits = [(state.lands(seat), len(state.players[seat].trophies)) for seat in SEATS]
    leader = None if merits[0] == merits[1] else merits.index(max(merits))
    if max(merits)[0] == len(LANDS):
        table.emit(events.GameDecided(leader, "lands"))
    elif state.round >= state.options.rounds:
        table.emit(events.GameDecided(leader, "round_limit"))
    else:
        table.emit(events.RoundEnded(state.round))


def points(state: State) -> tuple[int, ...]:
    return tuple(state.lands(seat) for seat in SEATS)


def outcome(state: State) -> Outcome:
    verdict = known(state.verdict)
    return Outcome(
        ranked([seat == verdict.winner for seat in SEATS]), points(state), verdict.reason
    )
