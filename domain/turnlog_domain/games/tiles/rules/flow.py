"""The order of play: the opening hands, then turns that each begin with their counters."""

from turnlog_domain.games.tiles.rules import counters, ending, opening, turn
from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel.contract.procedure import GAME_OVER, Procedure, first_due

step: Procedure[State] = first_due(
    (GAME_OVER, ending.reason),  # T26
    (opening.ChooseHand(), lambda state: state.undecided),  # T4
    (counters.StartTurn(), lambda state: not state.turn_open),  # T14
    (counters.ResolveCounters(), counters.any_at_zero),  # T14
    (turn.SkipTurn(), lambda state: state.to_move in state.retired),  # T28
    (turn.PassTurn(), turn.passes_unasked),  # T9
    otherwise=turn.Turn(),  # T6
)
