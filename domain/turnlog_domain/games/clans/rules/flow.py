"""The order of play: which step a state stands at."""

from turnlog_domain.games.clans.rules import actions, battle, ending
from turnlog_domain.games.clans.rules.army import ArmyPhase
from turnlog_domain.games.clans.rules.buildings import BuildingsPhase
from turnlog_domain.games.clans.rules.miners import MinersPhase
from turnlog_domain.games.clans.rules.turn import PassTurn
from turnlog_domain.games.clans.state import Battle, Phase, State
from turnlog_domain.kernel import Step

PHASES: dict[Phase, Step[State]] = {
    "miners": MinersPhase(),
    "buildings": BuildingsPhase(),
    "army": ArmyPhase(),
}
CHOOSE_ACTION = actions.ChooseAction()
OFFER_RETREAT = battle.OfferRetreat()


def step(state: State) -> Step[State] | None:
    if ending.reason(state):
        return None
    if state.battle:
        return _in_battle(state, state.battle)
    return PHASES[state.phase] if state.phase else PassTurn()


def _in_battle(state: State, fight: Battle) -> Step[State]:
    if not (state.groups[fight.attacker].soldiers and state.groups[fight.defender].soldiers):
        return battle.EndBattle()
    if fight.queue:
        return actions.FollowTactic() if fight.queue[0].seat in fight.on_tactic else CHOOSE_ACTION
    if fight.round == battle.ROUNDS:
        return battle.EndBattle()
    return battle.NextRound() if state.to_move in fight.on_tactic else OFFER_RETREAT
