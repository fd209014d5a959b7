"""How each event of a battle, or of an attack on a Guardian, changes the state."""

import bisect

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import CENTRES
from turnlog_domain.games.shields.evolve import fold, merge
from turnlog_domain.games.shields.state import Assault, Battle, Fighter, Role, Side, State
from turnlog_domain.kernel import known

__all__ = ["fold"]


@fold.on(events.BattleBegan)
def battle_began(state: State, event: events.BattleBegan) -> None:
    sides = [Side(list(player.stacks[event.space].creatures)) for player in state.players]
    state.battle = Battle(event.space, event.attacker, event.fallbacks, sides)


@fold.on(events.CreaturePicked)
def creature_picked(state: State, event: events.CreaturePicked) -> None:
    side = known(state.battle).sides[event.seat]
    side.chosen, side.pick = True, event.card


@fold.on(events.CommandersShown)
def commanders_shown(state: State, event: events.CommandersShown) -> None:
    battle = known(state.battle)
    battle.stage = "primary"
    for seat, side in enumerate(battle.sides):
        side.chosen, side.pick = False, None
        if card := event.cards[seat]:
            _show(state, seat, card, "command")


@fold.on(events.AreaAttackHit)
def area_attack_hit(state: State, event: events.AreaAttackHit) -> None:
    for card in event.cards:
        _beat(state, event.seat, _show(state, event.seat, card, "unplayed"))


@fold.on(events.PairShown)
def pair_shown(state: State, event: events.PairShown) -> None:
    battle = known(state.battle)
    battle.stage, battle.to_act, battle.passes = "window", battle.attacker, 0
    for seat, side in enumerate(battle.sides):
        side.chosen, side.pick, side.front = False, None, len(side.line)
        _show(state, seat, event.cards[seat], "primary")


@fold.on(events.RangedAdded)
def ranged_added(state: State, event: events.RangedAdded) -> None:
    _show(state, event.seat, event.card, "ranged")
    _aid(known(state.battle), event.seat, event.card)


@fold.on(events.CardPlayed)
def card_played(state: State, event: events.CardPlayed) -> None:
    player = state.players[event.seat]
    player.hand.remove(event.card)
    player.discards.append(event.card)
    player.fought.add(event.card)
    _aid(known(state.battle), event.seat, event.card)


@fold.on(events.CreatureBribed)
def creature_bribed(state: State, event: events.CreatureBribed) -> None:
    battle, player = known(state.battle), state.players[event.seat]
    side = battle.sides[event.seat]
    side.line[side.front].fate = "bribed"
    player.stacks[battle.space].creatures.remove(event.card)
    bisect.insort(player.hand, event.card)


@fold.on(events.SeatPassed)
def seat_passed(state: State, event: events.SeatPassed) -> None:
    battle = known(state.battle)
    battle.to_act = 1 - event.seat
    battle.passes += 1


@fold.on(events.MatchUpSettled)
def match_up_settled(state: State, event: events.MatchUpSettled) -> None:
    battle = known(state.battle)
    battle.stage = "primary"
    for seat, side in enumerate(battle.sides):
        side.aid = []
        side.line[side.front].pressure = event.pressures[seat]
        if event.beaten[seat]:
            _beat(state, seat, side.line[side.front])


@fold.on(events.PrimariesEnded)
def primaries_ended(state: State, event: events.PrimariesEnded) -> None:
    known(state.battle).stage = "secondary"


@fold.on(events.SecondaryAttacked)
def secondary_attacked(state: State, event: events.SecondaryAttacked) -> None:
    _show(state, event.seat, event.card, "secondary")
    target = known(state.battle).sides[1 - event.seat].line[event.target]
    target.pressure = event.pressure
    if event.killed:
        _beat(state, 1 - event.seat, target)


@fold.on(events.ReservesShown)
def reserves_shown(state: State, event: events.ReservesShown) -> None:
    known(state.battle).stage = "total"
    for seat, cards in enumerate(event.cards):
        for card in cards:
            _show(state, seat, card, "unplayed")


@fold.on(events.BattleResolved)
def battle_resolved(state: State, event: events.BattleResolved) -> None:
    battle = known(state.battle)
    battle.stage, battle.loser = "retreat", 1 - event.winner


@fold.on(events.StackRetreated)
def stack_retreated(state: State, event: events.StackRetreated) -> None:
    player = state.players[event.seat]
    merge(player, event.space, player.stacks.pop(event.origin))


@fold.on(events.BattleEnded)
def battle_ended(state: State, event: events.BattleEnded) -> None:
    state.battle = None


@fold.on(events.GuardianAttacked)
def guardian_attacked(state: State, event: events.GuardianAttacked) -> None:
    stack = state.players[event.seat].stacks[CENTRES[1 - event.seat]]
    state.assault = Assault(event.seat, list(stack.creatures))


@fold.on(events.GuardianFaced)
def guardian_faced(state: State, event: events.GuardianFaced) -> None:
    assault = known(state.assault)
    assault.waiting.remove(event.card)
    assault.facing = event.card
    state.players[assault.attacker].fought.add(event.card)


@fold.on(events.GuardianFought)
def guardian_fought(state: State, event: events.GuardianFought) -> None:
    assault = known(state.assault)
    assault.facing = None
    assault.met.append(event.card)
    assault.boost += event.boost
    if event.beaten:
        assault.beaten.append(event.card)


@fold.on(events.GuardianFell)
def guardian_fell(state: State, event: events.GuardianFell) -> None:
    state.assault = None


@fold.on(events.GuardianHeld)
def guardian_held(state: State, event: events.GuardianHeld) -> None:
    player = state.players[1 - event.seat]
    for card in event.beaten:
        player.stacks[CENTRES[event.seat]].creatures.remove(card)
    player.discards += event.beaten
    state.assault = None


def _show(state: State, seat: int, card: str, role: Role) -> Fighter:
    """Move a creature from the combat hand to the battle line."""
    side = known(state.battle).sides[seat]
    side.waiting.remove(card)
    side.line.append(fighter := Fighter(card, role))
    state.players[seat].fought.add(card)
    return fighter


def _beat(state: State, seat: int, fighter: Fighter) -> None:
    """The card is discarded at once (S33). The line keeps a record of it."""
    player = state.players[seat]
    fighter.fate = "beaten"
    player.stacks[known(state.battle).space].creatures.remove(fighter.card)
    player.discards.append(fighter.card)


def _aid(battle: Battle, seat: int, card: str) -> None:
    battle.sides[seat].aid.append(card)
    battle.to_act, battle.passes = 1 - seat, 0
