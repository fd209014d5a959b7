"""Dealing, the redraw and each round's draw (S3, S6)."""

from collections.abc import Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import SEATS
from turnlog_domain.games.shields.commands import KeepHand, Redraw
from turnlog_domain.games.shields.content.cards import Shield
from turnlog_domain.games.shields.content.pack import Seat
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Automatic, Command, Question, Table

OPENING_HAND = 12


def deal(table: Table[State], seats: Sequence[Seat]) -> None:
    content = table.state.content
    for seat, brought in enumerate(seats):
        deck = table.dice.pick(content.pack.decks).name if brought.deck is None else brought.deck
        reading = content.lists.read(deck, table.state.kernel)
        guardian = content.guardian_for(brought, reading.ready)
        table.emit(events.SeatPrepared(seat, guardian.name, guardian.stones, reading.ready))
        _shuffle_and_draw(table, seat, reading.cards)


class OfferRedraw(Question[State]):
    rule = "S3"
    prompt = "Keep this hand. Only if it has no shield may you spend a stone on a new one."

    def asked(self, state: State) -> Sequence[int]:
        return state.undecided

    def options(self, state: State, seat: int) -> Sequence[Command]:
        player = state.players[seat]
        has_shield = any(isinstance(state.content.cards[name], Shield) for name in player.hand)
        return [KeepHand()] if has_shield or not player.stones else [KeepHand(), Redraw()]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, KeepHand):
            table.emit(events.HandKept(seat))
        else:
            table.emit(events.HandReturned(seat))
            table.emit(events.StoneSpent(seat))
            _shuffle_and_draw(table, seat, table.state.players[seat].deck)


class BeginRound(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state = table.state
        for seat in SEATS if state.round > 1 else ():
            guardian = state.guardian(seat)
            lead = state.lands(seat) - state.lands(1 - seat)
            modifier = 0 if lead == 0 else guardian.ahead if lead > 0 else guardian.behind
            _draw(table, seat, max(0, guardian.draw + modifier))
        table.emit(events.OrganisingBegan(state.round))


def _shuffle_and_draw(table: Table[State], seat: int, deck: Sequence[str]) -> None:
    table.emit(events.DeckShuffled(seat, len(deck), tuple(table.dice.shuffled(deck))))
    _draw(table, seat, OPENING_HAND)


def _draw(table: Table[State], seat: int, count: int) -> None:
    if cards := table.state.players[seat].deck[:count]:
        table.emit(events.CardsDrawn(seat, len(cards), tuple(cards)))
