"""The order of play: the phases of a round, which a battle or an assault interrupts."""

from turnlog_domain.games.shields.rules import (
    assault,
    battle,
    evident,
    matchup,
    movement,
    opening,
    organise,
    retreat,
    terrain,
)
from turnlog_domain.games.shields.rules.evident import ask_unless
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import known
from turnlog_domain.kernel.contract.procedure import GAME_OVER, Procedure, by_stage, first_due

ROUND: Procedure[State] = by_stage(
    lambda state: state.phase,
    {
        "redraw": first_due(
            (
                ask_unless(evident.no_stones, opening.OfferRedraw()),
                lambda state: state.undecided,
            ),  # S3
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
            (
                ask_unless(evident.nothing_to_lay, terrain.SettleLands()),  # S23
                lambda state: any(state.bare),
            ),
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
            (
                ask_unless(evident.last_in_combat_hand, battle.PickPrimary()),
                battle.yet_to_pick,
            ),  # S15
            otherwise=battle.ShowPair(),
        ),
        "window": first_due(
            (ask_unless(evident.nothing_to_add, matchup.Window()), matchup.is_open),  # S17
            otherwise=matchup.Settle(),
        ),
        "secondary": first_due(
            (battle.Secondary(), battle.able_to_attack),  # S18
            otherwise=battle.ShowReserves(),
        ),
        "total": battle.AddUp(),  # S19
        "retreat": first_due(
            (ask_unless(evident.one_way_out, retreat.ChooseRefuge()), retreat.has_choice),  # S20
            otherwise=retreat.FallBack(),
        ),
    },
)

ASSAULT: Procedure[State] = first_due(  # S22
    (
        ask_unless(evident.no_stones, assault.MeetCreature()),
        lambda state: known(state.assault).facing,
    ),
    (
        ask_unless(evident.last_to_meet_guardian, assault.SendCreature()),
        lambda state: known(state.assault).waiting,
    ),
    otherwise=assault.JudgeAssault(),
)

step: Procedure[State] = first_due(
    (GAME_OVER, lambda state: state.verdict),
    (BATTLE, lambda state: state.battle),
    (ASSAULT, lambda state: state.assault),
    otherwise=ROUND,
)
