"""The order of play: deployment, then turns of six phases, which a squad's task interrupts."""

from turnlog_domain.games.hexwar import tasks
from turnlog_domain.games.hexwar.rules import (
    activation,
    arrival,
    charge,
    damage,
    deployment,
    ending,
    magic,
    melee,
    morale,
    movement,
    shooting,
    turn,
)
from turnlog_domain.games.hexwar.state import State
from turnlog_domain.kernel.contract.procedure import GAME_OVER, Procedure, by_stage, first_due

PHASES: Procedure[State] = by_stage(  # H5, H6
    lambda state: state.phase,
    {
        "deployment": deployment.CallSquad(),
        "activation": turn.while_able(activation.ActivationPhase()),
        "movement": turn.while_able(movement.MovementPhase()),
        "shooting": turn.while_able(shooting.ShootingPhase()),
        "melee": turn.while_able(melee.MeleePhase()),
        "magic": turn.while_able(magic.MagicPhase()),
        "morale": morale.MoralePhase(),
    },
)

TASKS: Procedure[State] = by_stage(
    lambda state: type(state.task),
    {
        tasks.Deploying: deployment.PlaceSquad(),  # H5
        tasks.Moving: first_due(
            (movement.HoldUnasked(), movement.is_stuck),  # H34
            otherwise=movement.ChooseDestination(),  # H24
        ),
        tasks.Turning: arrival.ChooseFacing(),  # H2
        tasks.Landing: arrival.OfferEngagement(),  # H8
        tasks.Charging: first_due(
            (charge.OfferCounterCharge(), charge.may_counter),  # H10
            otherwise=charge.Impact(),
        ),
        tasks.Fighting: melee.StrikeBack(),  # H11
        tasks.Stepping: first_due((melee.OfferStep(), melee.may_step), otherwise=melee.SkipStep()),
        tasks.Casting: first_due(
            (magic.OfferDispel(), magic.dispellers),  # H12
            otherwise=magic.TakeEffect(),
        ),
    },
)

step: Procedure[State] = first_due(
    (GAME_OVER, lambda state: state.ending),
    (damage.OfferHeal(), lambda state: state.dying),  # H17
    (ending.ConcedeField(), ending.an_army_is_gone),  # H23
    (TASKS, lambda state: state.task),
    otherwise=PHASES,
)
