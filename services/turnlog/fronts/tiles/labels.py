"""Each legal command in plain words."""

from turnlog.fronts.tiles.words import cell_name, summary
from turnlog_domain.games.tiles.commands import ExchangeCards, KeepHand, PlaceCard, TakeNewHand
from turnlog_domain.games.tiles.view import View
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.contract.prose import listed


def label(command: Command, view: View) -> str:
    """A card is named by its place in the hand, since two may be printed alike."""
    numbers = {card.id: number for number, card in enumerate(view.hand, 1)}
    match command:
        case KeepHand():
            return "Keep this hand"
        case TakeNewHand():
            return "Take a new hand"
        case PlaceCard(card_id, cell):
            card = f"card {numbers[card_id]} ({summary(view.hand[numbers[card_id] - 1])})"
            if any(tile.cell == cell for tile in view.board):
                return f"Sacrifice {cell_name(cell)} for {card}"
            return f"Place {card} on {cell_name(cell)}"
        case ExchangeCards(cards):
            return f"Exchange cards {listed(str(numbers[each]) for each in cards)}"
    return "Pass"
