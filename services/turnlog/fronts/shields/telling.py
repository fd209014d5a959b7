"""A sentence for each event worth telling."""

from collections.abc import Sequence

from turnlog.fronts.shields.words import at, card, cards, route
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import SEATS
from turnlog_domain.games.shields.state import Outline, Reason
from turnlog_domain.games.shields.view import View
from turnlog_domain.kernel import Event
from turnlog_domain.kernel.contract.prose import counted, listed

_WAYS_TO_WIN: dict[Reason, str] = {
    "lands": "by owning all six lands",
    "guardian": "by defeating the Guardian",
    "trophies": "with five trophies",
    "round_limit": "by leading after the last round",
}


def tell(event: Event, view: View, names: Sequence[str]) -> str | None:
    return (
        _of_organising(event, view, names)
        or _of_movement(event, names)
        or _of_a_battle(event, view, names)
        or _of_the_aftermath(event, view, names)
        or _of_an_assault(event, view, names)
        or _of_the_rounds_end(event, view, names)
    )


def _of_organising(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.SeatPrepared(seat, guardian, stones):
            return f"{names[seat]} plays {guardian}, with {counted(stones, 'power stone')}."
        case events.CardsDrawn(seat, count, drawn):
            return f"{names[seat]} draws {cards(drawn, view) if drawn else counted(count, 'card')}."
        case events.HandReturned(seat):
            return f"{names[seat]} has no shield, and spends a stone on a new hand."
        case events.OrganisingBegan(number):
            return f"Round {number}: both sides organise their strongholds in secret."
        case events.CardsTakenBack(seat, space):
            return f"{names[seat]} takes back the cards on {at(space)}."
        case events.CardPlaced(seat, name, space):
            return f"{names[seat]} places {card(name, view)} on {at(space)}."
        case events.CardDiscarded(seat, name):
            return f"{names[seat]} discards {card(name, view)}."
        case events.StrongholdsShown(strongholds):
            return " ".join(_garrison(names[seat], strongholds[seat]) for seat in SEATS)
    return None


def _garrison(name: str, outlines: Sequence[Outline]) -> str:
    stacks = (
        f"{counted(each.creatures, 'creature')}{' under a shield' if each.shield else ''}"
        f" on {at(each.space)}"
        for each in outlines
    )
    return f"{name} has {listed(stacks) or 'empty strongholds'}."


def _of_movement(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.InitiativeTied((first, second)):
            return f"{first} and {second} are turned up, tie, and go under the decks."
        case events.InitiativeWon(seat, None):
            return f"{names[seat]} moves first, by lot."
        case events.InitiativeWon(seat, (_, _) as pair):
            return f"{names[seat]} turns up {pair[seat]} against {pair[1 - seat]}, and moves first."
        case events.ShieldTurned(seat, space):
            return f"{names[seat]} turns the shield on {at(space)}."
        case events.ShieldMoved(seat, origin, path):
            return f"{names[seat]} moves {route(origin, path)}."
    return None


def _of_a_battle(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.BattleBegan(space, attacker):
            return f"Battle on {at(space)}: {names[attacker]} attacks {names[1 - attacker]}."
        case events.CommandersShown(picks):
            return " ".join(
                f"{names[seat]} puts {card(pick, view)} in command."
                for seat, pick in enumerate(picks)
                if pick
            )
        case events.AreaAttackHit(seat, power, ()):
            return f"An area attack of {power} hits none of {names[seat]}'s creatures."
        case events.AreaAttackHit(seat, power, hit):
            return f"An area attack of {power} costs {names[seat]} {cards(hit, view)}."
        case events.PairShown(pair):
            first, second = (f"{names[seat]}'s {card(pair[seat], view)}" for seat in SEATS)
            return f"{first} meets {second}."
        case events.RangedAdded(seat, name):
            return f"{names[seat]} adds {card(name, view)} as a ranged attacker."
        case events.CardPlayed(seat, name):
            return f"{names[seat]} plays {name}."
        case events.CreatureBribed(seat, name):
            return f"{card(name, view)} takes the bribe, and leaves for {names[seat]}'s hand."
        case events.MatchUpSettled():
            return _match_up(event, names)
        case events.SecondaryAttacked(seat, name, _, victim, pressure, killed):
            attack = f"{names[seat]} sets {card(name, view)} on {card(victim, view)}"
            return f"{attack}: with {pressure} against it, it {'dies' if killed else 'holds'}."
    return None


def _match_up(event: events.MatchUpSettled, names: Sequence[str]) -> str | None:
    if event.by == "bribe":
        return None
    pair = [f"{names[seat]}'s {event.cards[seat]}" for seat in SEATS]
    if all(event.beaten):
        return f"{pair[0]} and {pair[1]} are both destroyed."
    if not any(event.beaten):
        return f"They tie at {event.strengths[0]}, and both stand."
    loser = event.beaten.index(True)
    if event.by == "text":
        return f"{pair[loser]} is destroyed outright."
    score = f"{event.strengths[1 - loser]} to {event.strengths[loser]}"
    return f"{pair[1 - loser]} beats {event.cards[loser]}, {score}."


def _of_the_aftermath(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.ReservesShown(reserves):
            return " ".join(
                f"{names[seat]} still has {cards(unplayed, view)}."
                for seat, unplayed in enumerate(reserves)
                if unplayed
            )
        case events.BattleResolved(space, totals, winner) if totals[0] == totals[1]:
            return f"The survivors tie at {totals[0]}, so {names[winner]} holds {at(space)}."
        case events.BattleResolved(space, totals, winner):
            score = f"{totals[winner]} to {totals[1 - winner]}"
            return f"{names[winner]} wins the battle for {at(space)}, {score} in vitality left."
        case events.StackRetreated(seat, _, space):
            return f"{names[seat]} retreats to {at(space)}."
        case events.StackLost(seat, space, creatures, shield):
            stranded = f"{names[seat]} cannot retreat, and loses {cards(creatures, view)}."
            trophy = f"{names[1 - seat]} takes the {shield} on {at(space)} as a trophy."
            return " ".join(
                text for text, lost in ((stranded, creatures), (trophy, shield)) if lost
            )
    return None


def _of_an_assault(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.GuardianAttacked(seat):
            return f"{names[seat]} attacks {view.players[1 - seat].guardian.name}."
        case events.GuardianFaced(name):
            return f"{card(name, view)} meets the Guardian."
        case events.GuardianFought(name, boost, beaten):
            guardian = f"The Guardian, at +{boost} for a stone," if boost else "The Guardian"
            return f"{guardian} {'beats' if beaten else 'does not beat'} {name}."
        case events.GuardianFell(seat, total, against):
            return f"{view.players[seat].guardian.name} falls, {total} to {against}."
        case events.GuardianHeld(seat, total, against, beaten):
            held = f"{view.players[seat].guardian.name} holds, {against} to {total}."
            return f"{held} {names[1 - seat]} loses {cards(beaten, view)}."
    return None


def _of_the_rounds_end(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.TerrainRemoved(space):
            return f"The terrain on {at(space)} lies under an enemy shield, and is discarded."
        case events.TerrainLaid(seat, space, name, face_down=True):
            return (
                f"{names[seat]} spends a stone to lay {name or 'a card'} face down on {at(space)}."
            )
        case events.TerrainLaid(seat, space, name):
            return f"{names[seat]} lays {name} on {at(space)}."
        case events.CreatureGivenUp(seat, space, name):
            lost = card(name, view) if name else "a creature"
            return f"{names[seat]} lays no terrain on {at(space)}, and gives up {lost}."
        case events.GameDecided(None):
            return "The match is drawn."
        case events.GameDecided(int(winner), reason):
            return f"{names[winner]} wins {_WAYS_TO_WIN[reason]}."
    return None
