"""Organising the strongholds. Both seats do it at once, unseen by each other (S7, S8)."""

from collections.abc import Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import SEATS, STRONGHOLDS, Space
from turnlog_domain.games.shields.commands import DiscardCard, FinishOrganising, PlaceCard, TakeBack
from turnlog_domain.games.shields.content.cards import Creature, Shield
from turnlog_domain.games.shields.state import NO_ROOM, Screen, State
from turnlog_domain.kernel import Command, Earning, Question, Refusal, Table, illegal, known

HAND_LIMIT = 7
MAX_TAKEN_BACK = 50
"""It bounds a match's log. Three are enough to reach any arrangement."""

_NOT_HOME = illegal("S7", "Cards enter play only in your own strongholds.")
_OCCUPIED = illegal("S8", "The enemy stands on that stronghold.")
_NOT_PLACEABLE = illegal("S7", "Only creatures and shields from your hand can be placed.")
_NO_CREATURE = illegal("S7", "A shield needs a creature under it, and a space holds one shield.")
_TOO_MANY = illegal("S8", f"You may keep at most {HAND_LIMIT} cards in hand.")
_OUT_OF_REACH = illegal("S8", "Only cards in your own strongholds can be taken back.")
_TOO_LATE = illegal("S27", "Cards are taken back before any is placed or discarded.")
_TOO_OFTEN = illegal("S27", f"You may take cards back {MAX_TAKEN_BACK} times in one round.")
_NO_SURPLUS = illegal("S27", f"You discard only while you hold more than {HAND_LIMIT} cards.")


class Organise(Question[State]):
    rule = "S8"
    prompt = "Place creatures and shields, or take them back, and keep at most 7 cards."

    def asked(self, state: State) -> Sequence[int]:
        return [seat for seat in SEATS if not known(state.players[seat].screen).done]

    def options(self, state: State, seat: int) -> Sequence[Command]:
        player = state.players[seat]
        cards = dict.fromkeys(player.hand)
        options: list[Command] = [FinishOrganising()]
        if len(player.hand) > HAND_LIMIT:
            options = [DiscardCard(card) for card in cards]
        options += (
            PlaceCard(card, space)
            for card in cards
            for space in STRONGHOLDS[seat]
            if _misplaced(state, seat, card, space) is None
        )
        if not no_taking_back(state, known(player.screen)):
            options += (TakeBack(space) for space in STRONGHOLDS[seat] if space in player.stacks)
        return options

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        player = state.players[seat]
        hand = player.hand
        match command:
            case TakeBack(space) if space not in STRONGHOLDS[seat] or space not in player.stacks:
                return _OUT_OF_REACH
            case TakeBack():
                return no_taking_back(state, known(player.screen))
            case DiscardCard() if len(hand) <= HAND_LIMIT:
                return _NO_SURPLUS
            case PlaceCard(card, space):
                return _misplaced(state, seat, card, space) if card in hand else _NOT_PLACEABLE
            case FinishOrganising() if len(hand) > HAND_LIMIT:
                return _TOO_MANY
        return None

    def earns(self, state: State, seat: int, command: Command) -> Earning:
        """S27: it goes by the count of commands, or the clock would tell the enemy their kinds."""
        if isinstance(command, FinishOrganising):
            return "increment"
        screen = known(state.players[seat].screen)
        return "limit" if screen.commands < screen.hand else "nothing"

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        match command:
            case TakeBack(space):
                table.emit(events.CardsTakenBack(seat, space))
            case PlaceCard(card, space):
                table.emit(events.CardPlaced(seat, card, space))
            case DiscardCard(card):
                table.emit(events.CardDiscarded(seat, card))
            case _:
                table.emit(events.OrganisingFinished(seat))
                if not self.asked(table.state):
                    shown = tuple(table.state.outlines(each) for each in SEATS)
                    table.emit(events.StrongholdsShown(shown))


def no_taking_back(state: State, screen: Screen) -> Refusal | None:
    """Why a seat that is organising may take nothing more back, if that is so (S27)."""
    if state.rulings.rearranges_freely:
        return _TOO_OFTEN if screen.taken_back >= MAX_TAKEN_BACK else None
    return _TOO_LATE if screen.placing else None


def _misplaced(state: State, seat: int, name: str, space: Space) -> Refusal | None:
    if space not in STRONGHOLDS[seat]:
        return _NOT_HOME
    if space in state.players[1 - seat].stacks:
        return _OCCUPIED
    card = state.content.cards[name]
    if isinstance(card, Creature):
        return None if state.has_room(seat, space, card.number) else NO_ROOM
    if isinstance(card, Shield):
        stack = state.players[seat].stacks.get(space)
        return None if stack and not stack.shield else _NO_CREATURE
    return _NOT_PLACEABLE
