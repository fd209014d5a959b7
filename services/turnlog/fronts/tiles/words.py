"""Events and commands as sentences."""

import string
from collections.abc import Sequence

from turnlog.text import printable
from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.cards import Ability, Card
from turnlog_domain.games.tiles.commands import ExchangeCards, KeepHand, PlaceCard, TakeNewHand
from turnlog_domain.games.tiles.ending import SCALE
from turnlog_domain.games.tiles.grid import Cell
from turnlog_domain.games.tiles.view import Face, View
from turnlog_domain.games.tiles.wording import in_rounds
from turnlog_domain.kernel import Command, Event, score

COLUMNS = string.ascii_uppercase


def cell_name(cell: Cell) -> str:
    """A letter for the column and a number for the row: [0, 2] is C1."""
    row, column = cell
    return f"{COLUMNS[column]}{row + 1}"


def tell(event: Event, names: Sequence[str]) -> str | None:
    names = [printable(name) for name in names]
    return _tell_of_seat(event, names) or _tell_of_board(event, names)


def label(command: Command, view: View) -> str:
    """Cards go by their place in the hand, since two may be printed alike."""
    numbers = {card.id: number for number, card in enumerate(view.hand, 1)}
    match command:
        case KeepHand():
            return "Keep this hand"
        case TakeNewHand():
            return "Take a new hand"
        case PlaceCard(card_id, cell):
            card = f"card {numbers[card_id]} ({_summary(view.hand[numbers[card_id] - 1])})"
            if any(tile.cell == cell for tile in view.board):
                return f"Sacrifice {cell_name(cell)} for {card}"
            return f"Place {card} on {cell_name(cell)}"
        case ExchangeCards(cards):
            return f"Exchange cards {_listed([str(numbers[each]) for each in cards])}"
    return "Pass"


def _tell_of_seat(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.BoardLaid(_, first):
            return f"{names[first]} will move first."
        case events.HandKept(seat):
            return f"{names[seat]} keeps the opening hand."
        case events.HandReturned(seat):
            return f"{names[seat]} takes a new hand."
        case events.CardsDrawn(seat, _, cards) if cards:
            return f"{names[seat]} draws {_listed([_summary(card) for card in cards])}."
        case events.CardPlaced():
            return _tell_placing(event, names)
        case events.CardsExchanged(seat, cards):
            return f"{names[seat]} exchanges {_listed([_summary(card) for card in cards])}."
        case events.SeatPassed(seat):
            return f"{names[seat]} passes."
        case events.BonusScored(seat, half_points):
            return f"{names[seat]} earns a bonus of {score(half_points, SCALE)}."
        case events.SeatRetired(seat):
            return f"{names[seat]} is out of the match; the cards on the board stay."
    return None


def _tell_placing(event: events.CardPlaced, names: Sequence[str]) -> str:
    card = "a Spy" if event.card is None else _summary(event.card)
    told = f"{names[event.seat]} places {card} on {cell_name(event.cell)}"
    if event.hidden_for:
        return f"{told}, face down for {in_rounds(event.hidden_for)}."
    if event.owner != event.seat:
        return f"{told}, in the colour of {names[event.owner]}."
    return f"{told}."


def _tell_of_board(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.TileFlipped(cell, owner):
            return f"{cell_name(cell)} flips to {names[owner]}."
        case events.CardSacrificed(cell):
            return f"The card on {cell_name(cell)} is sacrificed."
        case events.MagnetSet(cell):
            return f"The Magnet on {cell_name(cell)} binds the next turn."
        case events.AbilityEnded(cell, ability):
            return f"The {ability} on {cell_name(cell)} wears off."
        case events.SageGrew(cell, side):
            return f"The Sage on {cell_name(cell)} gains 1 on its {side} side."
        case events.SpyRevealed(cell, card):
            return f"The Spy on {cell_name(cell)} is revealed: {_summary(card)}."
        case events.TraitorTurned(cell, owner):
            return f"The Traitor on {cell_name(cell)} turns to {names[owner]}."
        case events.PhantomLeft(cell):
            return f"The Phantom on {cell_name(cell)} leaves the board."
    return None


def _summary(card: Card | Face) -> str:
    """Its sides, clockwise from the top, and its abilities: `5-2-7-1 Spy 2`."""
    sides = "-".join(map(str, card.sides))
    return f"{sides} {' + '.join(map(_title, card.abilities))}".rstrip()


def _title(ability: Ability) -> str:
    return f"{ability.type} {ability.rounds or '/'.join(ability.sides)}".rstrip()


def _listed(items: Sequence[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last
