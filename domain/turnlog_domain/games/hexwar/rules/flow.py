"""The order of play: which step a state stands at."""

from turnlog_domain.games.hexwar import tasks
from turnlog_domain.games.hexwar.rules import (
    arrival,
    charge,
    deployment,
    ending,
    magic,
    melee,
    movement,
)
from turnlog_domain.games.hexwar.rules.activation import ActivationPhase
from turnlog_domain.games.hexwar.rules.damage import OfferHeal
from turnlog_domain.games.hexwar.rules.morale import MoralePhase
from turnlog_domain.games.hexwar.rules.shooting import ShootingPhase
from turnlog_domain.games.hexwar.rules.turn import NextPhase, PhaseQuestion
from turnlog_domain.games.hexwar.state import SEATS, Phase, State
from turnlog_domain.kernel import Step

PLACE_SQUAD = deployment.PlaceSquad()
CHOOSE_DESTINATION = movement.ChooseDestination()
CHOOSE_FACING = arrival.ChooseFacing()
OFFER_ENGAGEMENT = arrival.OfferEngagement()
OFFER_COUNTER_CHARGE = charge.OfferCounterCharge()
OFFER_STEP = melee.OfferStep()
OFFER_DISPEL = magic.OfferDispel()
OFFER_HEAL = OfferHeal()
PHASE_QUESTIONS: dict[Phase, PhaseQuestion] = {
    "activation": ActivationPhase(),
    "movement": movement.MovementPhase(),
    "shooting": ShootingPhase(),
    "melee": melee.MeleePhase(),
    "magic": magic.MagicPhase(),
}


def step(state: State) -> Step[State] | None:
    if state.ending:
        return None
    if state.dying:
        return OFFER_HEAL
    if len(ending.survivors(state)) < len(SEATS):
        return ending.ConcedeField()
    if state.task:
        return _in_task(state, state.task)
    if state.phase == "deployment":
        return deployment.CallSquad()
    if state.phase == "morale":
        return MoralePhase()
    question = PHASE_QUESTIONS[state.phase]
    return question if any(question.actions(state)) else NextPhase()


def _in_task(state: State, task: tasks.Task) -> Step[State]:
    match task:
        case tasks.Deploying():
            return PLACE_SQUAD
        case tasks.Moving():
            return CHOOSE_DESTINATION
        case tasks.Turning():
            return CHOOSE_FACING
        case tasks.Landing():
            return OFFER_ENGAGEMENT
        case tasks.Charging():
            braced = state.profile(state.squads[task.target]).counter_charge
            return OFFER_COUNTER_CHARGE if braced else charge.Impact()
        case tasks.Fighting():
            return melee.StrikeBack()
        case tasks.Stepping():
            return OFFER_STEP if melee.may_step(state, task) else melee.SkipStep()
        case tasks.Casting():
            return OFFER_DISPEL if magic.dispellers(state, task) else magic.TakeEffect()
