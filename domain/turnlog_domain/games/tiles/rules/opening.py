"""Dealing, and the choice of a new hand (T3 to T5)."""

from collections.abc import Sequence

from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.commands import KeepHand, TakeNewHand
from turnlog_domain.games.tiles.content import decks
from turnlog_domain.games.tiles.content.cards import Card
from turnlog_domain.games.tiles.content.pack import Seat
from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Command, Question, Table

HAND = 6

_CHOICES = (KeepHand(), TakeNewHand())


def deal(table: Table[State], seats: Sequence[Seat]) -> None:
    state, dice = table.state, table.dice
    grid, options = state.grid, state.options
    count = options.walls
    if count is None:
        count = grid.usual_walls if options.abilities else 0
    walls = sorted(dice.shuffled(grid.edges)[:count]) if count else []
    table.emit(events.BoardLaid(tuple(walls), dice.below(len(seats))))
    for seat, (brought, prefix) in enumerate(zip(seats, decks.PREFIXES, strict=False)):
        if brought.deck is None:
            level = brought.level or state.content.pack.usual_player_level
            table.emit(events.DeckChosen(seat, level))
            deck = decks.generate(state.content, grid.deck, level, options.abilities, dice, prefix)
        else:
            table.emit(events.DeckChosen(seat, None))
            deck = decks.with_ids(brought.deck, prefix)
        _shuffle_and_draw(table, seat, deck)


def draw(table: Table[State], seat: int, count: int) -> None:
    """T8: a seat draws only what is left."""
    if cards := table.state.players[seat].deck[:count]:
        table.emit(events.CardsDrawn(seat, len(cards), tuple(cards)))


def _shuffle_and_draw(table: Table[State], seat: int, deck: Sequence[Card]) -> None:
    table.emit(events.DeckShuffled(seat, len(deck), tuple(table.dice.shuffled(deck))))
    draw(table, seat, HAND)


class ChooseHand(Question[State]):
    rule = "T4"
    prompt = "Keep this hand, or take a new one that you must keep."

    def asked(self, state: State) -> Sequence[int]:
        return state.undecided

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return _CHOICES

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, KeepHand):
            table.emit(events.HandKept(seat))
        else:
            table.emit(events.HandReturned(seat))
            _shuffle_and_draw(table, seat, table.state.players[seat].deck)
