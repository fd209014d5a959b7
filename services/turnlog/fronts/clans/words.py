"""Phrases that drawing, telling and labelling share."""

from turnlog_domain.games.clans.board import BUILDINGS, Cell, TileKind
from turnlog_domain.games.clans.content.faces import building_name
from turnlog_domain.games.clans.state import Fighter
from turnlog_domain.games.clans.view import GroupView, SoldierView, View


def spot(cell: Cell) -> str:
    """Row and column, as commands give them."""
    return f"{cell[0]},{cell[1]}"


def tile_name(kind: TileKind) -> str:
    return building_name(kind) if kind in BUILDINGS else kind


def group_name(group: GroupView) -> str:
    return f"{'team' if group.team else 'squad'} {group.id}"


def soldier_name(soldier: SoldierView | Fighter) -> str:
    return f"{soldier.kind} {soldier.id}"


def health(soldier: SoldierView) -> str:
    return f"{soldier.hp}/{soldier.max_hp}"


def group_by_id(view: View, number: int) -> GroupView:
    return next(group for group in view.groups if group.id == number)
