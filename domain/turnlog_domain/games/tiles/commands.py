"""What a seat can ask for."""

from turnlog_domain.games.tiles.board import Cell
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.contract.data import commands_in


class KeepHand(Command, frozen=True):
    pass


class TakeNewHand(Command, frozen=True):
    pass


class PlaceCard(Command, frozen=True):
    """On an empty cell, or as a sacrifice on one of the seat's own cards."""

    card: str
    cell: Cell


class ExchangeCards(Command, frozen=True):
    cards: tuple[str, ...]


class Pass(Command, frozen=True):
    pass


COMMANDS = commands_in(globals())
