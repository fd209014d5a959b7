"""The three modes and their boards (T1)."""

from typing import Literal

Mode = Literal["3x4", "4x5", "4x5-four"]
Side = Literal["top", "right", "bottom", "left"]
Cell = tuple[int, int]
Edge = tuple[Cell, Cell]
Neighbour = tuple[int, Cell]
"""The index of one of a cell's sides, and the cell on that side."""
Sides = tuple[int, int, int, int]
"""A number for each side, in the order of SIDES."""

SIDES: tuple[Side, ...] = ("top", "right", "bottom", "left")
FACING = (2, 3, 0, 1)
"""For each side, the side of the neighbour that it touches."""


def edge(one: Cell, other: Cell) -> Edge:
    return (one, other) if one < other else (other, one)


class Grid:
    def __init__(self, rows: int, columns: int, seats: int, deck: int, walls: int) -> None:
        self.rows = rows
        self.columns = columns
        self.seats = seats
        self.deck = deck
        self.usual_walls = walls
        self.cells = tuple((row, column) for row in range(rows) for column in range(columns))
        self.neighbours = {cell: self._around(*cell) for cell in self.cells}
        self.edges = tuple(
            (cell, other)
            for cell in self.cells
            for _, other in self.neighbours[cell]
            if cell < other
        )

    def _around(self, row: int, column: int) -> tuple[Neighbour, ...]:
        around = ((row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1))
        return tuple((side, cell) for side, cell in enumerate(around) if cell in self.cells)


GRIDS: dict[Mode, Grid] = {
    "3x4": Grid(3, 4, seats=2, deck=24, walls=2),
    "4x5": Grid(4, 5, seats=2, deck=40, walls=4),
    "4x5-four": Grid(4, 5, seats=4, deck=20, walls=4),
}
