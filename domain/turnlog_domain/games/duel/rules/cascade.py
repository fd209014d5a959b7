"""Passives that events set off, and those that they set off in turn (D22).

No passive asks a question, so a cascade ends within its commit. The commit's events are its queue.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.content.cards import passives_of
from turnlog_domain.games.duel.content.vocabulary import Passive, Trigger
from turnlog_domain.games.duel.rules.effects import carry_out, destroy_fallen
from turnlog_domain.games.duel.rules.targets import Scope
from turnlog_domain.games.duel.state import State, Who
from turnlog_domain.kernel import Event, Table

MAX_PASSIVES = 50


class _Due(NamedTuple):
    card: str
    passive: Passive
    scope: Scope


@contextmanager
def cascade(table: Table[State]) -> Iterator[None]:
    """After the block, destroy the fighters at 0 HP and run the passives that were set off."""
    start = len(table.events)
    yield
    destroy_fallen(table)
    for count, (card, passive, scope) in enumerate(_due(table, start)):
        if count == MAX_PASSIVES:
            table.emit(events.PassivesStopped(MAX_PASSIVES))
            return
        table.emit(events.PassiveTriggered(scope.seat, card, passive.when))
        carry_out(table, [passive.then], scope)


def _due(table: Table[State], cursor: int) -> Iterator[_Due]:
    """The passives set off from `cursor` on, including those that other passives set off."""
    state = table.state
    while cursor < len(table.events):
        for due in _set_off(state, table.events[cursor]):
            if state.verdict:
                return
            if due.passive.when == "falls" or not state.has_gone(due.scope.bearer):
                yield due
        cursor += 1


def _set_off(state: State, event: Event) -> Iterator[_Due]:
    match event:
        case events.TurnBegan(seat):
            yield from _of_turn(state, "turn_start", seat)
        case events.TurnEnded(seat):
            yield from _of_turn(state, "turn_end", seat)
        case events.FighterArrived(fighter):
            yield from _of_fighter(state, "arrives", fighter)
        case events.EquipmentAttached(seat, card, wearer):
            yield from _of_cards(state, "arrives", [card], Scope(seat, wearer))
        case events.FighterStruck(fighter, amount, by) if amount:
            yield from _of_fighter(state, "strikes", by, rival=fighter)
            yield from _of_fighter(state, "hurt", fighter, rival=by)
        case events.FighterDamaged(fighter, _, by):
            yield from _of_fighter(state, "hurt", fighter, rival=by)
        case events.ShieldsDestroyed(by=by):
            yield from _of_fighter(state, "breaches", by)
        case events.FighterDestroyed(fighter, equipment):
            cards = [fighter.card, *equipment]
            yield from _of_cards(state, "falls", cards, Scope(fighter.seat, fighter))


def _of_turn(state: State, trigger: Trigger, seat: int) -> Iterator[_Due]:
    """Both terrains serve the seat whose turn it is (D19)."""
    own, other = state.players[seat], state.players[1 - seat]
    terrains = [player.terrain for player in (own, other) if player.terrain]
    yield from _of_cards(state, trigger, terrains, Scope(seat))
    for who in [fighter.who for fighter in own.field]:
        yield from _of_fighter(state, trigger, who)


def _of_fighter(
    state: State, trigger: Trigger, who: Who, rival: Who | None = None
) -> Iterator[_Due]:
    if fighter := state.find(who.id):
        scope = Scope(who.seat, who, rival=rival)
        yield from _of_cards(state, trigger, [who.card, *fighter.equipment], scope)


def _of_cards(state: State, trigger: Trigger, cards: Iterable[str], scope: Scope) -> Iterator[_Due]:
    for card in cards:
        for passive in passives_of(state.content.cards[card]):
            if passive.when == trigger:
                yield _Due(card, passive, scope)
