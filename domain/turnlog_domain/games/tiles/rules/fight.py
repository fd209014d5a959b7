"""Fights and effective values (T10 to T13, T15, T16, T18, T23, T24, T27)."""

from turnlog_domain.games.tiles.board import FACING, Cell, edge
from turnlog_domain.games.tiles.events import BonusScored, TileFlipped
from turnlog_domain.games.tiles.state import State, Tile
from turnlog_domain.kernel import Table


def fight(table: Table[State], cell: Cell) -> None:
    # T11: every comparison is made before the first flip.
    if flips := beaten(table.state, cell):
        owner = table.state.board[cell].owner
        for other in flips:
            table.emit(TileFlipped(other, owner))
        if len(flips) > 1:
            table.emit(BonusScored(owner, half_points=1 if len(flips) == 2 else 2))


def beaten(state: State, cell: Cell) -> list[Cell]:
    """The neighbours that the card on this cell would flip."""
    board = state.board
    attacker = board[cell]
    flips = []
    for side, other in state.grid.neighbours[cell]:
        defender = board.get(other)
        if defender is None or defender.owner == attacker.owner:
            continue
        if state.gifted or state.walls:
            wins = _reaches(state, cell, side, other) and _overcomes(state, cell, side, other)
        else:
            wins = attacker.card.sides[side] > defender.card.sides[FACING[side]]
        if wins:
            flips.append(other)
    return flips


def modifier(state: State, cell: Cell, against: Tile | None = None) -> int:
    """What Berserker and Vampires add to each side of a card, in a fight `against` one or not."""
    tile = state.board[cell]
    total = int("Berserker" in tile.counters and not (against and "Renegade" in against.powers))
    if "Renegade" not in tile.powers:
        for _, other in state.grid.neighbours[cell]:
            neighbour = state.board.get(other)
            if neighbour and "Vampire" in neighbour.powers and neighbour.owner != tile.owner:
                total -= 1
    return total


def _reaches(state: State, cell: Cell, side: int, other: Cell) -> bool:
    """Whether the two sides are compared at all: a Spy, a Shadow or a wall may prevent it."""
    attacker, defender = state.board[cell], state.board[other]
    if defender.face_down:
        return False
    if "Shadow" in defender.counters and "Renegade" not in attacker.powers:
        return False
    own, theirs = attacker.walls(side), defender.walls(FACING[side])
    on_cards = max(own, theirs) if state.rulings.mace_breaks_facing_walls else own + theirs
    walls = (edge(cell, other) in state.walls) + on_cards
    pierces = "Mace" in attacker.powers and "Renegade" not in defender.powers
    return walls <= (1 if pierces else 0)


def _overcomes(state: State, cell: Cell, side: int, other: Cell) -> bool:
    attacker, defender = state.board[cell], state.board[other]
    attack = attacker.value(side, modifier(state, cell, defender))
    return attack > defender.value(FACING[side], modifier(state, other, attacker))
