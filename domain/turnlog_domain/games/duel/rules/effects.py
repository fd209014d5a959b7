"""What each effect of the vocabulary does."""

from collections.abc import Iterable
from typing import assert_never

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.content import vocabulary as words
from turnlog_domain.games.duel.rules.stats import eg_left, field_stats, hp_left
from turnlog_domain.games.duel.rules.targets import Scope, reached
from turnlog_domain.games.duel.state import SHIELDS, Bonus, Fighter, State
from turnlog_domain.kernel import Event, Table


def carry_out(table: Table[State], effects: Iterable[words.Effect], scope: Scope) -> None:
    state = table.state
    for effect in effects:
        if state.verdict:
            return
        if isinstance(effect, words.Cancel):
            table.emit(events.ActionLost(state.pending[-1], "cancelled"))
        elif isinstance(effect, words.OnSeat):
            _on_seat(table, effect, scope.seat if effect.target == "you" else 1 - scope.seat)
        else:
            for fighter in reached(state, effect, scope):
                if event := _on_fighter(state, effect, fighter, scope):
                    table.emit(event)
            destroy_fallen(table)


def draw(table: Table[State], seat: int, count: int) -> None:
    """A seat that cannot draw them all loses (D3)."""
    cards = tuple(table.state.players[seat].deck[:count])
    if cards:
        table.emit(events.CardsDrawn(seat, len(cards), cards))
    if len(cards) < count:
        table.emit(events.GameDecided(1 - seat, "empty_deck"))


def destroy_fallen(table: Table[State]) -> None:
    """Destroy the fighters at 0 HP (D13). This repeats, since one's passive may give others HP."""
    state = table.state
    while True:
        stats = field_stats(state)
        fallen = [each for each in state.fighters() if not hp_left(each, stats[each.id])]
        if not fallen:
            return
        for fighter in fallen:
            table.emit(events.FighterDestroyed(fighter.who, fighter.equipment))


def _on_fighter(
    state: State, effect: words.FighterEffect, fighter: Fighter, scope: Scope
) -> Event | None:
    who = fighter.who
    match effect:
        case words.Damage():
            return events.FighterDamaged(who, effect.amount, scope.bearer)
        case words.Heal():
            amount = min(effect.amount, fighter.wounds)
            return events.FighterHealed(who, amount) if amount else None
        case words.Recharge():
            amount = min(effect.amount, fighter.eg_used)
            return events.FighterRecharged(who, amount) if amount else None
        case words.Drain():
            amount = min(effect.amount, eg_left(fighter, field_stats(state)[fighter.id]))
            return events.FighterDrained(who, amount) if amount else None
        case words.Boost():
            return events.FighterBoosted(who, Bonus(effect.stat, effect.amount, effect.this_turn))
        case words.Destroy():
            return events.FighterDestroyed(who, fighter.equipment)
        case words.Dismiss():
            return events.FighterDismissed(who, fighter.equipment)
    assert_never(effect)


def _on_seat(table: Table[State], effect: words.SeatEffect, seat: int) -> None:
    player = table.state.players[seat]
    match effect:
        case words.Draw():
            draw(table, seat, effect.amount)
        case words.Discard():
            for _ in range(min(effect.amount, len(player.hand))):
                table.emit(events.CardDiscarded(seat, table.dice.pick(player.hand)))
        case words.Channel():
            if cards := tuple(player.deck[: effect.amount]):
                table.emit(events.EnergyChannelled(seat, cards))
        case words.Fortify():
            count = min(effect.amount, SHIELDS - len(player.shields), len(player.deck))
            if count > 0:
                table.emit(events.ShieldsLaid(seat, count))
        case _:
            assert_never(effect)
