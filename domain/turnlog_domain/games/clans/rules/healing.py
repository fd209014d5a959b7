"""Healing outside battle (C18)."""

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.state import Group, State
from turnlog_domain.kernel import Table

FORTRESS_HEALING = 3


def in_fortress(table: Table[State], seat: int) -> None:
    for group in table.state.groups_at(table.state.clans[seat].fortress):
        heal(table, group, FORTRESS_HEALING)


def in_barracks(table: Table[State], seat: int) -> None:
    state = table.state
    for group in state.groups_of(seat):
        tile = state.tiles[group.cell]
        if tile.kind == "barracks" and tile.owner == seat:
            heal(table, group, state.content.numbers.barracks_healing)


def heal(table: Table[State], group: Group, hp: int) -> None:
    if hp and any(soldier.hp < soldier.max_hp for soldier in group.soldiers):
        table.emit(events.GroupHealed(group.seat, group.id, hp))
