"""The order of play: which step a state stands at."""

from turnlog_domain.games.shields.rules import assault, battle, matchup, movement, retreat, terrain
from turnlog_domain.games.shields.rules.opening import BeginRound, OfferRedraw
from turnlog_domain.games.shields.rules.organise import Organise
from turnlog_domain.games.shields.state import Assault, Battle, State
from turnlog_domain.kernel import Step

OFFER_REDRAW = OfferRedraw()
ORGANISE = Organise()
MOVE = movement.Move()
SETTLE_LANDS = terrain.SettleLands()
PICK_COMMANDER = battle.PickCommander()
PICK_PRIMARY = battle.PickPrimary()
WINDOW = matchup.Window()
SECONDARY = battle.Secondary()
CHOOSE_REFUGE = retreat.ChooseRefuge()
SEND_CREATURE = assault.SendCreature()
MEET_CREATURE = assault.MeetCreature()


def step(state: State) -> Step[State] | None:
    if state.verdict:
        return None
    if state.battle:
        return _in_battle(state, state.battle)
    if state.assault:
        return _in_assault(state.assault)
    match state.phase:
        case "redraw" | "draw":
            return OFFER_REDRAW if state.undecided else BeginRound()
        case "organise":
            return ORGANISE
        case "initiative":
            return movement.TurnUpCards()
        case "move":
            return MOVE if MOVE.asked(state) else terrain.BeginTerrain()
        case "terrain":
            return SETTLE_LANDS if any(state.bare) else terrain.EndRound()


def _in_battle(state: State, fight: Battle) -> Step[State]:
    both_chose = fight.sides[0].chosen and fight.sides[1].chosen
    match fight.stage:
        case "command":
            return battle.ShowCommanders() if both_chose else PICK_COMMANDER
        case "primary" if fight.sides[0].waiting and fight.sides[1].waiting:
            return battle.ShowPair() if both_chose else PICK_PRIMARY
        case "primary":
            return battle.EndPrimaries()
        case "window":
            return WINDOW if fight.passes < 2 else matchup.Settle()
        case "secondary":
            return SECONDARY if SECONDARY.asked(state) else battle.ShowReserves()
        case "total":
            return battle.AddUp()
        case "retreat":
            return CHOOSE_REFUGE if retreat.has_choice(state) else retreat.FallBack()


def _in_assault(attack: Assault) -> Step[State]:
    if attack.facing:
        return MEET_CREATURE
    return SEND_CREATURE if attack.waiting else assault.JudgeAssault()
