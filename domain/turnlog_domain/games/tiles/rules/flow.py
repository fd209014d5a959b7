"""The order of play: which step a state stands at."""

from turnlog_domain.games.tiles.rules import counters, ending
from turnlog_domain.games.tiles.rules.opening import ChooseHand
from turnlog_domain.games.tiles.rules.turn import SkipTurn, Turn
from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Step

CHOOSE_HAND = ChooseHand()
START_TURN = counters.StartTurn()
RESOLVE_COUNTERS = counters.ResolveCounters()
SKIP_TURN = SkipTurn()
TURN = Turn()


def step(state: State) -> Step[State] | None:
    if ending.reason(state):
        return None
    if state.undecided:
        return CHOOSE_HAND
    if not state.turn_open:
        return START_TURN
    if state.gifted and counters.due(state):
        return RESOLVE_COUNTERS
    return SKIP_TURN if state.to_move in state.retired else TURN
