"""Phrases that drawing, telling and labelling share."""

import functools
import string

from turnlog_domain.games.tiles.board import Cell
from turnlog_domain.games.tiles.content.cards import Ability, Card
from turnlog_domain.games.tiles.content.faces import Face

COLUMNS = string.ascii_uppercase


@functools.lru_cache(256)
def cell_name(cell: Cell) -> str:
    """A letter for the column and a number for the row: [0, 2] is C1."""
    row, column = cell
    return f"{COLUMNS[column]}{row + 1}"


def summary(card: Card | Face) -> str:
    """Its sides, clockwise from the top, and its abilities: `5-2-7-1 Spy 2`."""
    top, right, bottom, left = card.sides
    sides = f"{top}-{right}-{bottom}-{left}"
    return f"{sides} {' + '.join(map(_title, card.abilities))}" if card.abilities else sides


def _title(ability: Ability) -> str:
    return f"{ability.type} {ability.rounds or '/'.join(ability.sides)}".rstrip()
