"""How each event of a battle, or of an attack on a Guardian, changes the state."""

import bisect

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import CENTRES
from turnlog_domain.games.shields.evolve import fold, merge
from turnlog_domain.games.shields.state import Assault, Battle, Fighter, Side, State
from turnlog_domain.kernel import known

__all__ = ["fold"]


@fold.on(events.BattleBegan)
def _(state: State, event: events.BattleBegan) -> None:
    sides = [Side(list(player.stacks[event.space].creatures)) for player in state.players]
    state.battle = Battle(event.space, event.attacker, event.fallbacks, sides)


@fold.on(events.CreaturePicked)
def _(state: State, event: events.CreaturePicked) -> None:
    side = known(state.battle).sides[event.seat]
    side.chosen, side.pick = True, event.card


@fold.on(events.CommandersShown)
def _(state: State, event: events.CommandersShown) -> None:
    battle = known(state.battle)
    battle.stage = "primary"
    for side, card in zip(battle.sides, event.cards, strict=True):
        side.chosen, side.pick = False, None
        if card:
            _show(side, Fighter(card, "command"))


@fold.on(events.AreaAttackHit)
def _(state: State, event: events.AreaAttackHit) -> None:
    for card in event.cards:
        _show(known(state.battle).sides[event.seat], Fighter(card, "unplayed", "beaten"))


@fold.on(events.PairShown)
def _(state: State, event: events.PairShown) -> None:
    battle = known(state.battle)
    battle.stage, battle.to_act, battle.passes = "window", battle.attacker, 0
    for side, card in zip(battle.sides, event.cards, strict=True):
        side.chosen, side.pick, side.front = False, None, len(side.line)
        _show(side, Fighter(card, "primary"))


@fold.on(events.RangedAdded)
def _(state: State, event: events.RangedAdded) -> None:
    _show(known(state.battle).sides[event.seat], Fighter(event.card, "ranged"))
    _aid(known(state.battle), event.seat, event.card)


@fold.on(events.CardPlayed)
def _(state: State, event: events.CardPlayed) -> None:
    player = state.players[event.seat]
    player.hand.remove(event.card)
    player.discards.append(event.card)
    player.fought.add(event.card)
    _aid(known(state.battle), event.seat, event.card)


@fold.on(events.CreatureBribed)
def _(state: State, event: events.CreatureBribed) -> None:
    battle, player = known(state.battle), state.players[event.seat]
    side = battle.sides[event.seat]
    side.line[side.front].fate = "bribed"
    bisect.insort(player.hand, event.card)


@fold.on(events.SeatPassed)
def _(state: State, event: events.SeatPassed) -> None:
    battle = known(state.battle)
    battle.to_act = 1 - event.seat
    battle.passes += 1


@fold.on(events.MatchUpSettled)
def _(state: State, event: events.MatchUpSettled) -> None:
    battle = known(state.battle)
    battle.stage = "primary"
    for side, beaten, pressure in zip(battle.sides, event.beaten, event.pressures, strict=True):
        side.aid = []
        side.line[side.front].pressure = pressure
        if beaten:
            side.line[side.front].fate = "beaten"


@fold.on(events.PrimariesEnded)
def _(state: State, event: events.PrimariesEnded) -> None:
    known(state.battle).stage = "secondary"


@fold.on(events.SecondaryAttacked)
def _(state: State, event: events.SecondaryAttacked) -> None:
    sides = known(state.battle).sides
    _show(sides[event.seat], Fighter(event.card, "secondary"))
    target = sides[1 - event.seat].line[event.target]
    target.pressure = event.pressure
    if event.killed:
        target.fate = "beaten"


@fold.on(events.ReservesShown)
def _(state: State, event: events.ReservesShown) -> None:
    battle = known(state.battle)
    battle.stage = "total"
    for side, cards in zip(battle.sides, event.cards, strict=True):
        for card in cards:
            _show(side, Fighter(card, "unplayed"))


@fold.on(events.BattleResolved)
def _(state: State, event: events.BattleResolved) -> None:
    battle = known(state.battle)
    battle.stage, battle.loser = "retreat", 1 - event.winner
    for player, side in zip(state.players, battle.sides, strict=True):
        player.stacks[event.space].creatures = sorted(side.survivors())
        player.discards += [each.card for each in side.line if each.fate == "beaten"]
        player.fought.update(each.card for each in side.line)


@fold.on(events.StackRetreated)
def _(state: State, event: events.StackRetreated) -> None:
    player = state.players[event.seat]
    merge(player, event.space, player.stacks.pop(event.origin))


@fold.on(events.BattleEnded)
def _(state: State, event: events.BattleEnded) -> None:
    state.battle = None


@fold.on(events.GuardianAttacked)
def _(state: State, event: events.GuardianAttacked) -> None:
    stack = state.players[event.seat].stacks[CENTRES[1 - event.seat]]
    state.assault = Assault(event.seat, list(stack.creatures))


@fold.on(events.GuardianFaced)
def _(state: State, event: events.GuardianFaced) -> None:
    assault = known(state.assault)
    assault.waiting.remove(event.card)
    assault.facing = event.card


@fold.on(events.GuardianFought)
def _(state: State, event: events.GuardianFought) -> None:
    assault = known(state.assault)
    assault.facing = None
    assault.met.append(event.card)
    assault.boost += event.boost
    if event.beaten:
        assault.beaten.append(event.card)


@fold.on(events.GuardianHeld)
def _(state: State, event: events.GuardianHeld) -> None:
    seat = known(state.assault).attacker
    player = state.players[seat]
    for card in event.beaten:
        player.stacks[CENTRES[1 - seat]].creatures.remove(card)
    player.discards += event.beaten
    state.assault = None


def _show(side: Side, fighter: Fighter) -> None:
    side.waiting.remove(fighter.card)
    side.line.append(fighter)


def _aid(battle: Battle, seat: int, card: str) -> None:
    battle.sides[seat].aid.append(card)
    battle.to_act, battle.passes = 1 - seat, 0
