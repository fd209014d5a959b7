"""The start of a turn: counters drop, and those at zero resolve (T14, T17, T20, T22, T25)."""

from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.board import SIDES, Cell
from turnlog_domain.games.tiles.rules.fight import fight
from turnlog_domain.games.tiles.state import State, Tile
from turnlog_domain.kernel import Automatic, Table, Timed


def running(state: State) -> list[tuple[Cell, Tile]]:
    """The cards with abilities that the seat to move played, the earliest first."""
    tiles = ((cell, state.board[cell]) for cell in state.gifted)
    return [(cell, tile) for cell, tile in tiles if tile.played_by == state.to_move]


def any_at_zero(state: State) -> bool:
    if not state.gifted:
        return False
    return any(0 in tile.counters.values() for _, tile in running(state))


class StartTurn(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        table.emit(events.TurnStarted(table.state.to_move))
        if table.state.gifted:
            _count_down(table)


class ResolveCounters(Timed[State]):
    def run(self, table: Table[State]) -> None:
        for cell, tile in running(table.state):
            if tile.counters.get("Spy") == 0:
                table.emit(events.SpyRevealed(cell, tile.card))
                fight(table, cell)
            if tile.counters.get("Traitor") == 0:
                table.emit(events.TraitorTurned(cell, tile.played_by))
                fight(table, cell)
            if tile.counters.get("Phantom") == 0:
                table.emit(events.PhantomLeft(cell))


def _count_down(table: Table[State]) -> None:
    tiles = running(table.state)
    for cell, tile in tiles:
        for ability, rounds in list(tile.counters.items()):
            table.emit(events.CounterDropped(cell, ability, rounds - 1))
    for cell, tile in tiles:
        for ability in ("Shadow", "Berserker"):
            if tile.counters.get(ability) == 0:
                table.emit(events.AbilityEnded(cell, ability))
    for cell, tile in tiles:
        if "Sage" in tile.powers:
            table.emit(events.SageGrew(cell, table.dice.pick(SIDES)))
