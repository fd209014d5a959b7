"""Effective values, walls and fights (T10 to T13, T15, T16, T18, T23, T24, T27)."""

from turnlog_domain.games.tiles.events import BonusScored, TileFlipped
from turnlog_domain.games.tiles.grid import FACING, SIDES, Cell, edge
from turnlog_domain.games.tiles.state import State, Tile
from turnlog_domain.kernel import Table


def fight(table: Table[State], cell: Cell) -> None:
    owner = table.state.board[cell].owner
    # T11: every comparison is made before the first flip.
    flips = beaten(table.state, cell)
    for other in flips:
        table.emit(TileFlipped(other, owner))
    if len(flips) > 1:
        table.emit(BonusScored(owner, 1 if len(flips) == 2 else 2))


def beaten(state: State, cell: Cell) -> list[Cell]:
    """The neighbours that the card on this cell would flip."""
    attacker = state.board[cell]
    flips = []
    for side, other in state.grid.neighbours[cell]:
        defender = state.board.get(other)
        if defender is None or defender.owner == attacker.owner or _immune(defender, attacker):
            continue
        facing = FACING[side]
        walls = (edge(cell, other) in state.walls) + own_walls(attacker, side)
        walls += own_walls(defender, facing)
        pierces = "Mace" in attacker.powers and "Renegade" not in defender.powers
        if walls > pierces:
            continue
        if value(state, cell, side, defender) > value(state, other, facing, attacker):
            flips.append(other)
    return flips


def value(state: State, cell: Cell, side: int, against: Tile | None = None) -> int:
    """A side's effective value, as shown or in a comparison with a given card (T24)."""
    tile = state.board[cell]
    total = tile.card.sides[side] + tile.gains[side]
    if "Berserker" in tile.counters and not (against and "Renegade" in against.powers):
        total += 1
    if "Renegade" not in tile.powers:
        for _, other in state.grid.neighbours[cell]:
            neighbour = state.board.get(other)
            if neighbour and "Vampire" in neighbour.powers and neighbour.owner != tile.owner:
                total -= 1
    return max(0, total)


def own_walls(tile: Tile, side: int) -> int:
    """How many walls a card puts on one of its edges: two if it has Wall twice (T18)."""
    if "Wall" not in tile.powers:
        return 0
    walls = [ability for ability in tile.card.abilities if ability.type == "Wall"]
    return len(walls) if any(SIDES[side] in wall.sides for wall in walls) else 0


def _immune(defender: Tile, attacker: Tile) -> bool:
    shadowed = "Shadow" in defender.counters and "Renegade" not in attacker.powers
    return shadowed or defender.face_down
