"""A sentence for each event worth telling."""

from collections.abc import Sequence

from turnlog.fronts.tiles.words import cell_name, summary
from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.rules.ending import SCALE
from turnlog_domain.games.tiles.view import View
from turnlog_domain.kernel import Event, score
from turnlog_domain.kernel.contract.prose import counted, listed


def tell(event: Event, view: View, names: Sequence[str]) -> str | None:
    if type(event) is events.TurnStarted:  # Every move has one, and it would try every case.
        return None
    return _of_a_seat(event, names) or _of_the_board(event, names)


def _of_a_seat(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.CardPlaced():
            return _placing(event, names)
        case events.CardsDrawn(seat, _, cards) if cards:
            return f"{names[seat]} draws {listed(map(summary, cards))}."
        case events.BoardLaid(_, first):
            return f"{names[first]} will move first."
        case events.HandKept(seat):
            return f"{names[seat]} keeps the opening hand."
        case events.HandReturned(seat):
            return f"{names[seat]} takes a new hand."
        case events.CardsExchanged(seat, cards):
            return f"{names[seat]} exchanges {listed(map(summary, cards))}."
        case events.SeatPassed(seat):
            return f"{names[seat]} passes."
        case events.BonusScored(seat, half_points):
            return f"{names[seat]} earns a bonus of {score(half_points, SCALE)}."
        case events.SeatRetired(seat):
            return f"{names[seat]} is out of the match; the cards on the board stay."
    return None


def _placing(event: events.CardPlaced, names: Sequence[str]) -> str:
    card = "a Spy" if event.card is None else summary(event.card)
    told = f"{names[event.seat]} places {card} on {cell_name(event.cell)}"
    if event.hidden_for:
        return f"{told}, face down for {counted(event.hidden_for, 'round')}."
    if event.owner != event.seat:
        return f"{told}, in the colour of {names[event.owner]}."
    return f"{told}."


def _of_the_board(event: Event, names: Sequence[str]) -> str | None:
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
            return f"The Spy on {cell_name(cell)} is revealed: {summary(card)}."
        case events.TraitorTurned(cell, owner):
            return f"The Traitor on {cell_name(cell)} turns to {names[owner]}."
        case events.PhantomLeft(cell):
            return f"The Phantom on {cell_name(cell)} leaves the board."
    return None
