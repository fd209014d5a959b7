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
    found = []
    for command in legal:
        if type(command) is ExchangeCards:
            first, second, third = command.cards
            found.append(_exchange(numbers[first], numbers[second], numbers[third]))
        elif type(command) is not PlaceCard:
            found.append(_PLAIN.get(type(command), "Pass"))
        elif command.cell in taken:
            found.append(f"Sacrifice {cell_name(command.cell)} for {cards[command.card]}")
        else:
            found.append(f"Place {cards[command.card]} on {cell_name(command.cell)}")
    return found


@functools.lru_cache(64)
def _exchange(*numbers: str) -> str:
    return f"Exchange cards {listed(numbers)}"


def label(command: Command, view: View) -> str:
    return labels([command], view)[0]
