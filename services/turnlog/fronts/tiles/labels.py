"""Each legal command in plain words."""

import functools
from collections.abc import Sequence

from turnlog.fronts.tiles.words import cell_name, summary
from turnlog_domain.games.tiles.commands import ExchangeCards, KeepHand, PlaceCard, TakeNewHand
from turnlog_domain.games.tiles.view import View
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.contract.prose import listed

_PLAIN = {KeepHand: "Keep this hand", TakeNewHand: "Take a new hand"}


def labels(legal: Sequence[Command], view: View) -> list[str]:
    """A card is named by its place in the hand, since two may be printed alike."""
    if not legal:
        return []
    numbers = {card.id: str(number) for number, card in enumerate(view.hand, 1)}
    cards = {card.id: f"card {numbers[card.id]} ({summary(card)})" for card in view.hand}
    taken = {tile.cell for tile in view.board}

    def label(command: Command) -> str:
        if type(command) is PlaceCard:
            if command.cell in taken:
                return f"Sacrifice {cell_name(command.cell)} for {cards[command.card]}"
            return f"Place {cards[command.card]} on {cell_name(command.cell)}"
        if type(command) is ExchangeCards:
            return _exchange(*map(numbers.__getitem__, command.cards))
        return _PLAIN.get(type(command), "Pass")

    return list(map(label, legal))


@functools.lru_cache(64)
def _exchange(*numbers: str) -> str:
    return f"Exchange cards {listed(numbers)}"


def label(command: Command, view: View) -> str:
    return labels([command], view)[0]
