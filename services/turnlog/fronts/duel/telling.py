"""A sentence for each event worth telling."""

from collections.abc import Sequence

from turnlog.fronts.duel.words import action, fighter, pile
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.content.wording import bonus
from turnlog_domain.games.duel.rules.damage import Affinity
from turnlog_domain.games.duel.state import Who
from turnlog_domain.games.duel.view import View
from turnlog_domain.kernel import Event
from turnlog_domain.kernel.contract.prose import counted

_AFFINITIES: dict[Affinity, str] = {
    "weak": ": it is weak to that",
    "resists": ": it resists that",
    "neutral": "",
}


def tell(event: Event, view: View, names: Sequence[str]) -> str | None:
    return (
        _of_the_turn(event, names)
        or _of_a_play(event, view, names)
        or _of_an_action(event, names)
        or _of_a_fighter(event)
    )


def _of_the_turn(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.DeckShuffled(seat, count):
            return f"{names[seat]} shuffles a deck of {count} cards."
        case events.ShieldsLaid(seat, count):
            return f"{names[seat]} lays {counted(count, 'shield')}."
        case events.CardsDrawn(seat, count, cards):
            return f"{names[seat]} draws {pile(cards) or counted(count, 'card')}."
        case events.CardDiscarded(seat, card):
            return f"{names[seat]} discards {card}."
        case events.TurnBegan(seat, turn):
            return f"Turn {turn}: {names[seat]} is to play."
        case events.EnergyPlaced(seat, card):
            return f"{names[seat]} places {card} as energy."
        case events.EnergyChannelled(seat, cards):
            return f"{names[seat]} gains {pile(cards)} from the deck as energy."
        case events.EnergyTapped(seat, cards):
            return f"{names[seat]} taps {counted(len(cards), 'energy card')}."
        case events.GameDecided(winner, "direct_attack"):
            return f"No shield is left in the way: {names[winner]} wins by a direct attack."
        case events.GameDecided(winner, "empty_deck"):
            return f"{names[1 - winner]} cannot draw from an empty deck, so {names[winner]} wins."
    return None


def _of_a_play(event: Event, view: View, names: Sequence[str]) -> str | None:
    def explained(sentence: str, card: str) -> str:
        face = view.cards.get(card)
        return f"{sentence}: “{face.text}”" if face else f"{sentence}."

    match event:
        case events.SummonDeclared(seat, card):
            return f"{names[seat]} summons {card}."
        case events.SpellCast(seat, card, target):
            return explained(f"{names[seat]} casts {card}{_on(target)}", card)
        case events.SecretSet(seat, card):
            return f"{names[seat]} sets {card or 'a secret'} face down."
        case events.SecretSprung(seat, card):
            return explained(f"{names[seat]} springs {card}", card)
        case events.EquipmentAttached(seat, card, wearer):
            return explained(f"{names[seat]} equips {fighter(wearer)} with {card}", card)
        case events.TerrainLaid(seat, card, replaced):
            instead = f" in place of {replaced}" if replaced else ""
            return explained(f"{names[seat]} lays {card}{instead}", card)
    return None


def _of_an_action(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.AttackDeclared(actor, target):
            return (
                f"{fighter(actor)} attacks {fighter(target) if target else names[1 - actor.seat]}."
            )
        case events.MoveUsed(actor, move, cost, target):
            return f"{fighter(actor)} uses {move}{_on(target)}, for {cost} EG."
        case events.ReactionPassed(seat):
            return f"{names[seat]} springs no secret."
        case events.ActionLost(lost, "cancelled"):
            return f"That cancels {action(lost)}."
        case events.ActionLost(lost, "gone"):
            return f"Nothing comes of {action(lost)}: a fighter that it needs has gone."
        case events.ShieldsDestroyed(seat, cards, by):
            return f"{fighter(by)} destroys {len(cards)} of {names[seat]}'s shields: {pile(cards)}."
        case events.PassiveTriggered(_, card):
            return f"The passive of {card} acts."
        case events.PassivesStopped(limit):
            return f"{limit} passives have acted in a row, so the rest are lost."
    return None


def _of_a_fighter(event: Event) -> str | None:
    match event:
        case events.FighterArrived(who):
            return f"{fighter(who)} takes the field."
        case events.FighterStruck(who, amount, _, affinity):
            return f"{fighter(who)} takes {amount or 'no'} damage{_AFFINITIES[affinity]}."
        case events.FighterDamaged(who, amount):
            return f"{fighter(who)} takes {amount} damage."
        case events.FighterHealed(who, amount):
            return f"{fighter(who)} regains {amount} HP."
        case events.FighterRecharged(who, amount):
            return f"{fighter(who)} regains {amount} EG."
        case events.FighterDrained(who, amount):
            return f"{fighter(who)} loses {amount} EG."
        case events.FighterBoosted(who, boost):
            lasts = " for this turn" if boost.this_turn else ""
            return f"{fighter(who)} gets {bonus(boost.stat, boost.amount)}{lasts}."
        case events.FighterDestroyed(who):
            return f"{fighter(who)} is destroyed."
        case events.FighterDismissed(who):
            return f"{fighter(who)} returns to its owner's hand."
    return None


def _on(target: Who | None) -> str:
    return f" on {fighter(target)}" if target else ""
