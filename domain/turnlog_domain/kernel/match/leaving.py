"""Seats that resign or run out of time."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.kernel.contract.outcome import Outcome, ranked
from turnlog_domain.kernel.contract.refusal import Refusal
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.match.events import SeatResigned


def resign(table: Table[Any], seats: int, seat: int) -> Outcome | Refusal | None:
    if not table.game.playing(table.state, seat):
        return Refusal("not_your_turn", f"Seat {seat} is out of the match already.")
    table.events.append(SeatResigned(seat))
    return forfeit(table, seats, [seat], "resigned")


def forfeit(table: Table[Any], seats: int, leaving: Sequence[int], reason: str) -> Outcome | None:
    """The outcome, if the kernel ends the match. Otherwise the game goes on without those seats."""
    game, state = table.game, table.state
    merits = [(game.playing(state, seat), seat not in leaving) for seat in range(seats)]
    if seats == 2 or (True, True) not in merits:
        return Outcome(ranked(merits), tuple(game.points(state)), reason, game.scale)
    for seat in leaving:
        game.retire(table, seat)
    table.advance()
    return None
