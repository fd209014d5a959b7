"""The deal (D2)."""

from collections.abc import Sequence

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.content.pack import Seat
from turnlog_domain.games.duel.rules import turn
from turnlog_domain.games.duel.rules.effects import draw
from turnlog_domain.games.duel.state import SEATS, SHIELDS, State
from turnlog_domain.kernel import Table

OPENING_HAND = 5


def deal(table: Table[State], seats: Sequence[Seat]) -> None:
    content, dice = table.state.content, table.dice
    for seat, brought in enumerate(seats):
        deck = dice.pick(content.pack.decks).name if brought.deck is None else brought.deck
        reading = content.lists.read(deck, table.state.kernel)
        cards = dice.shuffled(reading.cards)
        table.emit(events.DeckShuffled(seat, len(cards), tuple(cards), reading.ready))
        table.emit(events.ShieldsLaid(seat, SHIELDS))
        draw(table, seat, OPENING_HAND)
    turn.begin(table, dice.pick(SEATS))
