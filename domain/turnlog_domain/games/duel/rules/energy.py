"""Filling the energy zone and tapping it (D5, D6).

Nothing is ever tapped for a seat, since the cards chosen would tell what a secret cost (D16).
"""

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import EnergyCommand, PlaceEnergy, TapAllEnergy, TapEnergy
from turnlog_domain.games.duel.state import State
from turnlog_domain.kernel import Command, Refusal, Table, illegal


def options(state: State, seat: int) -> list[Command]:
    player = state.players[seat]
    found: list[Command] = []
    if not state.energy_placed:
        found += map(PlaceEnergy, dict.fromkeys(player.hand))
    if player.energy:
        found.append(TapAllEnergy())
        found += map(TapEnergy, dict.fromkeys(player.energy))
    return found


def objection(state: State, seat: int, command: EnergyCommand) -> Refusal | None:
    player = state.players[seat]
    match command:
        case PlaceEnergy() if state.energy_placed:
            return illegal("D5", "You have already placed an energy card this turn.")
        case PlaceEnergy(card) if card not in player.hand:
            return illegal("D5", "That card is not in your hand.")
        case TapEnergy(card) if card not in player.energy:
            return illegal("D6", "You have no untapped energy card of that name.")
        case TapAllEnergy() if not player.energy:
            return illegal("D6", "You have no untapped energy.")
    return None


def answer(table: Table[State], seat: int, command: EnergyCommand) -> None:
    match command:
        case PlaceEnergy(card):
            table.emit(events.EnergyPlaced(seat, card))
        case TapEnergy(card):
            table.emit(events.EnergyTapped(seat, (card,)))
        case TapAllEnergy():
            table.emit(events.EnergyTapped(seat, tuple(table.state.players[seat].energy)))
