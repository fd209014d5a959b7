"""How the kernel ends a match: seats resign, run out of time or fall silent, or it is too long."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import structs

from turnlog_domain.kernel.contract.game import Game
from turnlog_domain.kernel.contract.outcome import Outcome, ranked
from turnlog_domain.kernel.contract.refusal import Refusal
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.match.events import SeatResigned
from turnlog_domain.kernel.match.lifecycle import Lifecycle

MOST_SILENCES = 5
"""Under `default_move`, a seat that runs out of time this many times running has left."""
LEAST_STALLING_MOVES = 1000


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
    if type(game).retire is Game.retire:
        teams, points = game.teams(state), tuple(game.points(state))
        broken = {teams[seat] for seat in leaving}
        standing = [(merits[n][0], teams[n] not in broken, points[n]) for n in range(seats)]
        return Outcome(ranked(standing), points, reason, game.scale)
    for seat in leaving:
        game.retire(table, seat)
    table.advance()
    return None


def cut_short(table: Table[Any], moves: Sequence[int]) -> Outcome:
    """Rank by points as they stand, so that a seat which is behind gains nothing by stalling.

    Nor can a seat keep a lead by filling the log: one that made over nine moves in ten loses.
    """
    game, state = table.game, table.state
    points, most = tuple(game.points(state)), max(LEAST_STALLING_MOVES, 9 * sum(moves) // 10)
    merits = [(game.playing(state, n), made <= most, points[n]) for n, made in enumerate(moves)]
    return Outcome(ranked(merits), points, "too_long", game.scale)


def leavers(lifecycle: Lifecycle) -> set[int]:
    """The seats that have resigned, or have run out of time often enough to forfeit."""
    most = 1 if lifecycle.clock and lifecycle.clock.on_timeout == "forfeit" else MOST_SILENCES
    silent = (seat for seat, clock in enumerate(lifecycle.clocks) if clock.silences >= most)
    return {*lifecycle.resigned, *silent}


def for_teams(table: Table[Any], imposed: Outcome | None, left: Collection[int]) -> Outcome:
    """The outcome that the kernel has imposed, or else the game's own, as its teams share it.

    Seats with no opponent can win only by playing the game to its end.
    """
    outcome = imposed or table.game.outcome(table.state)
    if outcome.ranks is None:
        return outcome
    teams = table.game.teams(table.state)
    if imposed and len(set(teams)) == 1:
        outcome = structs.replace(outcome, ranks=(2,) * len(teams))
    return outcome.shared(teams, left)
