"""The order of play: the three phases of a clan's turn, which a battle interrupts."""

from turnlog_domain.games.clans.rules import actions, army, battle, buildings, ending, miners, turn
from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import known
from turnlog_domain.kernel.contract.procedure import GAME_OVER, Procedure, by_stage, first_due

TURN: Procedure[State] = by_stage(  # C5
    lambda state: state.phase,
    {
        "miners": turn.unless_idle(miners.MinersPhase()),
        "buildings": turn.unless_idle(buildings.BuildingsPhase()),
        "army": turn.unless_idle(army.ArmyPhase()),
        None: turn.PassTurn(),
    },
)

BATTLE: Procedure[State] = first_due(  # C20, C21
    (battle.EndBattle(), battle.is_over),
    (actions.FollowTactic(), actions.is_left_to_tactic),
    (actions.ChooseAction(), lambda state: known(state.battle).queue),
    (battle.NextRound(), lambda state: state.to_move in known(state.battle).on_tactic),
    otherwise=battle.OfferRetreat(),
)

step: Procedure[State] = first_due(
    (GAME_OVER, ending.reason),
    (BATTLE, lambda state: state.battle),
    otherwise=TURN,
)
