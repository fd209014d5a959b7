"""Moving a team or a squad (C8, C9, C19)."""

from collections.abc import Iterator

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import NEIGHBOURS, SIZE, Path
from turnlog_domain.games.clans.commands import MoveGroup
from turnlog_domain.games.clans.rules import battle, exploring
from turnlog_domain.games.clans.rules.routes import Routes
from turnlog_domain.games.clans.state import Group, State
from turnlog_domain.kernel import Command, Refusal, Table, illegal


def options(state: State, seat: int) -> Iterator[Command]:
    return (
        MoveGroup(group.id, cell)
        for group in state.groups_of(seat)
        if group.steps
        for cell in Routes(state, group).destinations()
    )


def objection(state: State, seat: int, command: MoveGroup) -> Refusal | None:
    group, to = state.groups.get(command.group), command.to
    if group is None or group.seat != seat:
        return illegal("C8", f"You have no group {command.group}.")
    if group.team != (state.phase == "miners"):
        return illegal("C8", "The Miners phase is for teams, and the Army phase for squads.")
    if to not in NEIGHBOURS:
        return illegal("C1", f"Rows and columns run from 0 to {SIZE - 1}.")
    if not group.steps:
        return illegal("C8", "That group's movement is over for this phase.")
    routes = Routes(state, group)
    if to in routes.destinations():
        return None
    if to == group.cell:
        return illegal("C8", "The group is on that tile already.")
    if to in routes.barred:
        return illegal("C19", "An enemy fortress is closed to miner teams.")
    if to in routes.friends:
        return illegal("C9", "Only your fortress holds more than one group.")
    if to not in state.tiles and not group.team:
        return illegal("C8", "A squad cannot step into the fog.")
    if to in routes.enemies and routes.can_approach(to):
        return illegal("C21", "Another of your groups stands where the attack would start.")
    return illegal("C8", f"No revealed, open way leads there within {group.steps} step(s).")


def move(table: Table[State], command: MoveGroup) -> None:
    state, to = table.state, command.to
    group = state.groups[command.group]
    routes = Routes(state, group)
    way = routes.destinations()[to]
    if to in routes.enemies:
        _walk(table, group, way[:-1])
        battle.engage(table, group, to)
        return
    _walk(table, group, way)
    if to in state.tiles:
        exploring.claim(table, group)
    else:
        exploring.reveal(table, group)


def _walk(table: Table[State], group: Group, way: Path) -> None:
    if way:
        table.emit(events.GroupMoved(group.seat, group.id, way))
