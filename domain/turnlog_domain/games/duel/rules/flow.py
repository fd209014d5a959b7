"""The order of play: a turn, in which each action waits for secrets and then resolves."""

from turnlog_domain.games.duel.rules import reaction, resolution, turn
from turnlog_domain.games.duel.state import State
from turnlog_domain.kernel.contract.procedure import GAME_OVER, Procedure, first_due

TURN: Procedure[State] = first_due(
    (turn.EndSpentTurn(), turn.is_spent),  # D26
    otherwise=turn.Turn(),
)

step: Procedure[State] = first_due(
    (GAME_OVER, lambda state: state.verdict),  # D3
    (TURN, lambda state: not state.pending),  # D4
    (reaction.React(), reaction.is_open),  # D17
    otherwise=resolution.Resolve(),
)
