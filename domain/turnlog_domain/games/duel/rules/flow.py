"""The order of play: which step a state stands at."""

from turnlog_domain.games.duel.rules import reaction
from turnlog_domain.games.duel.rules.resolution import Resolve
from turnlog_domain.games.duel.rules.turn import Turn
from turnlog_domain.games.duel.state import State
from turnlog_domain.kernel import Step

TURN = Turn()
REACT = reaction.React()
RESOLVE = Resolve()


def step(state: State) -> Step[State] | None:
    if state.verdict:
        return None
    if not state.pending:
        return TURN
    return REACT if reaction.is_open(state) else RESOLVE
