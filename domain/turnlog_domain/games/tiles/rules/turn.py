"""A turn: place, sacrifice, exchange or pass (T6 to T9, T21)."""

import itertools
from collections.abc import Sequence

from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.board import Cell, edge
from turnlog_domain.games.tiles.commands import ExchangeCards, Pass, PlaceCard
from turnlog_domain.games.tiles.content.cards import SACRIFICE_LEVEL, Card
from turnlog_domain.games.tiles.rules.fight import fight
from turnlog_domain.games.tiles.rules.opening import draw
from turnlog_domain.games.tiles.state import State, Tile
from turnlog_domain.kernel import Automatic, Command, Question, Refusal, Table, illegal, known

EXCHANGE = 3

_OFF_BOARD = illegal("T1", "That cell is not on the board.")
_NOT_HELD = illegal("T6", "That card is not in your hand.")
_TAKEN = illegal("T6", "A level 1 to 3 card needs an empty cell.")
_NOT_OWN = illegal("T7", "A level 4 or 5 card must replace one of your own.")
_FACE_DOWN = illegal("T20", "A face-down Spy cannot be sacrificed.")
_PULLED = illegal("T21", "A Magnet binds you: place the card on a cell that it pulls to.")
_NOT_THREE = illegal("T8", "Exchange exactly three different cards from your hand.")
_MUST_ACT = illegal("T9", "You may pass only when you can do nothing else.")


class Turn(Question[State]):
    rule = "T6"
    prompt = "Place a card, or exchange three."
    objects_to_all = True

    def asked(self, state: State) -> Sequence[int]:
        return (state.to_move,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        hand = state.players[seat].hand
        empty = [cell for cell in state.grid.cells if cell not in state.board]
        pulled = pull(state)
        own = [cell for cell, tile in state.board.items() if _may_sacrifice(seat, tile)]
        options: list[Command] = []
        for card in hand:
            if card.level >= SACRIFICE_LEVEL:
                cells = own
            else:
                cells = pulled if pulled and not card.has("Renegade") else empty
            options += [PlaceCard(card.id, cell) for cell in cells]
        options += map(ExchangeCards, itertools.combinations([c.id for c in hand], EXCHANGE))
        return options or [Pass()]

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        player = state.players[seat]
        # Here and in `answer`, `isinstance` is used because `match` costs several times as much.
        if isinstance(command, PlaceCard):
            card = player.holding(command.card)
            return _misplaced(state, seat, card, command.cell) if card else _NOT_HELD
        if isinstance(command, ExchangeCards):
            held = {card.id for card in player.hand}.intersection(command.cards)
            return None if len(held) == len(command.cards) == EXCHANGE else _NOT_THREE
        if isinstance(command, Pass):
            return None if self.options(state, seat) == [command] else _MUST_ACT
        return illegal("T4", "The opening hands are settled.")

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        player = table.state.players[seat]
        if isinstance(command, PlaceCard):
            _place(table, seat, known(player.holding(command.card)), command.cell)
        elif isinstance(command, ExchangeCards):
            cards = tuple(card for card in player.hand if card.id in command.cards)
            table.emit(events.CardsExchanged(seat, cards))
            draw(table, seat, EXCHANGE)
        else:
            PassTurn().run(table)


class PassTurn(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        quiet = not any(tile.counters for tile in table.state.board.values())
        table.emit(events.SeatPassed(table.state.to_move, counts=quiet))


def passes_unasked(state: State) -> bool:
    """T9. A seat with cards that it cannot play is asked, since only it knows their levels."""
    player = state.players[state.to_move]
    # A scenario may leave out a hand. That seat has not run out, and the scenario stops at it.
    return not player.hand and bool(player.discards) and state.rulings.passes_unasked


class SkipTurn(Automatic[State]):
    """Skips the turn of a seat that has left, once its counters have run (T28)."""

    def run(self, table: Table[State]) -> None:
        table.emit(events.TurnSkipped(table.state.to_move))


def pull(state: State) -> list[Cell]:
    """The empty cells to which a Magnet limits the next card. With none, it is free (T21)."""
    magnet = state.magnet
    if magnet is None:
        return []
    return [
        cell
        for side, cell in state.grid.neighbours[magnet]
        if cell not in state.board
        and edge(magnet, cell) not in state.walls
        and not state.board[magnet].walls(side)
    ]


def _may_sacrifice(seat: int, tile: Tile) -> bool:
    return tile.owner == seat and not tile.face_down


def _misplaced(state: State, seat: int, card: Card, cell: Cell) -> Refusal | None:
    if cell not in state.grid.neighbours:
        return _OFF_BOARD
    tile = state.board.get(cell)
    if card.level >= SACRIFICE_LEVEL:
        if tile is None or tile.owner != seat:
            return _NOT_OWN
        return _FACE_DOWN if tile.face_down else None
    if tile is not None:
        return _TAKEN
    if state.magnet and (cells := pull(state)):
        return None if cell in cells or card.has("Renegade") else _PULLED
    return None


def _place(table: Table[State], seat: int, card: Card, cell: Cell) -> None:
    state = table.state
    if cell in state.board:
        table.emit(events.CardSacrificed(cell))
    if card.abilities:
        _enter_with_abilities(table, seat, card, cell)
    else:
        table.emit(events.CardPlaced(seat, cell, seat, card))
        fight(table, cell)
    if not state.full:
        draw(table, seat, 1)


def _enter_with_abilities(table: Table[State], seat: int, card: Card, cell: Cell) -> None:
    """Place a card, allowing for a Spy, a Magnet and a Traitor (T20 to T22)."""
    traitor = card.has("Traitor")
    owner = table.state.next_playing(seat) if traitor else seat
    table.emit(events.CardPlaced(seat, cell, owner, card, card.hidden_for))
    if card.has("Magnet"):
        table.emit(events.MagnetSet(cell))
    if not (traitor or card.hidden_for):
        fight(table, cell)
