"""A turn: place, sacrifice, exchange or pass (T6 to T9, T21)."""

import itertools
from collections.abc import Sequence

from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.cards import SACRIFICE_LEVEL, Card
from turnlog_domain.games.tiles.commands import ExchangeCards, Pass, PlaceCard
from turnlog_domain.games.tiles.fight import fight, own_walls
from turnlog_domain.games.tiles.grid import Cell, edge
from turnlog_domain.games.tiles.opening import draw
from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Command, Question, Refusal, Table, illegal, known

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
        options: list[Command] = [
            PlaceCard(card.id, cell)
            for card in hand
            for cell in state.grid.cells
            if _misplaced(state, seat, card, cell) is None
        ]
        options += map(ExchangeCards, itertools.combinations([c.id for c in hand], EXCHANGE))
        return options or [Pass()]

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        player = state.players[seat]
        match command:
            case PlaceCard():
                card = player.holding(command.card)
                return _misplaced(state, seat, card, command.cell) if card else _NOT_HELD
            case ExchangeCards():
                held = {card.id for card in player.hand}.intersection(command.cards)
                return None if len(held) == len(command.cards) == EXCHANGE else _NOT_THREE
            case Pass():
                return None if self.options(state, seat) == [command] else _MUST_ACT
        return illegal("T4", "The opening hands are settled.")

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        player = table.state.players[seat]
        match command:
            case PlaceCard():
                _place(table, seat, known(player.holding(command.card)), command.cell)
            case ExchangeCards():
                cards = tuple(card for card in player.hand if card.id in command.cards)
                table.emit(events.CardsExchanged(seat, cards))
                draw(table, seat, EXCHANGE)
            case _:
                quiet = not any(tile.counters for tile in table.state.board.values())
                table.emit(events.SeatPassed(seat, counts=quiet))


def pull(state: State, seat: int) -> list[Cell]:
    """The empty cells that a Magnet holds the seat to; with none, placing is free (T21)."""
    magnet = state.magnets.get(seat)
    if magnet is None:
        return []
    return [
        cell
        for side, cell in state.grid.neighbours[magnet]
        if cell not in state.board
        and edge(magnet, cell) not in state.walls
        and not own_walls(state.board[magnet], side)
    ]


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
    if state.magnets and (cells := pull(state, seat)):
        return None if cell in cells or card.has("Renegade") else _PULLED
    return None


def _place(table: Table[State], seat: int, card: Card, cell: Cell) -> None:
    state = table.state
    rounds = {ability.type: ability.rounds or 0 for ability in card.abilities}
    if cell in state.board:
        table.emit(events.CardSacrificed(cell))
    owner = state.next_playing(seat) if "Traitor" in rounds else seat
    table.emit(events.CardPlaced(seat, cell, owner, card, rounds.get("Spy", 0)))
    if "Magnet" in rounds:
        table.emit(events.MagnetSet(cell, state.next_playing(seat)))
    if "Spy" not in rounds and "Traitor" not in rounds:
        fight(table, cell)
    if not state.full:
        draw(table, seat, 1)
