"""The order of play: the phases of a round, which a battle or an assault interrupts."""

from turnlog_domain.games.shields.rules import (
    assault,
    battle,
    matchup,
    movement,
    opening,
    organise,
    retreat,
    terrain,
)
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import known
from turnlog_domain.kernel.contract.procedure import GAME_OVER, Procedure, by_stage, first_due

ROUND: Procedure[State] = by_stage(
    lambda state: state.phase,
    {
        "redraw": first_due(
            (opening.OfferRedraw(), lambda state: state.undecided),  # S3
            otherwise=opening.BeginRound(),
        ),
        "draw": opening.BeginRound(),  # S6
        "organise": organise.Organise(),  # S8
        "initiative": movement.TurnUpCards(),  # S9
        "move": first_due(
            (movement.Move(), lambda state: movement.mover(state) is not None),  # S10
            otherwise=terrain.BeginTerrain(),
        ),
        "terrain": first_due(
            (terrain.SettleLands(), lambda state: any(state.bare)),  # S23
            otherwise=terrain.EndRound(),
        ),
    },
)

BATTLE: Procedure[State] = by_stage(
    lambda state: known(state.battle).stage,
    {
        "command": first_due(
            (battle.PickCommander(), battle.yet_to_pick),  # S14
            otherwise=battle.ShowCommanders(),
        ),
        "primary": first_due(
            (battle.EndPrimaries(), battle.a_combat_hand_is_empty),
            (battle.PickPrimary(), battle.yet_to_pick),  # S15
            otherwise=battle.ShowPair(),
        ),
        "window": first_due((matchup.Window(), matchup.is_open), otherwise=matchup.Settle()),  # S17
        "secondary": first_due(
            (battle.Secondary(), battle.able_to_attack),  # S18
            otherwise=battle.ShowReserves(),
        ),
        "total": battle.AddUp(),  # S19
        "retreat": first_due(
            (retreat.ChooseRefuge(), retreat.has_choice),  # S20
            otherwise=retreat.FallBack(),
        ),
    },
)

ASSAULT: Procedure[State] = first_due(  # S22
    (assault.MeetCreature(), lambda state: known(state.assault).facing),
    (assault.SendCreature(), lambda state: known(state.assault).waiting),
    otherwise=assault.JudgeAssault(),
)

step: Procedure[State] = first_due(
    (GAME_OVER, lambda state: state.verdict),
    (BATTLE, lambda state: state.battle),
    (ASSAULT, lambda state: state.assault),
    otherwise=ROUND,
)
