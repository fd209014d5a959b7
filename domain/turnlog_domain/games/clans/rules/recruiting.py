"""Recruiting (C14 to C17)."""

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import Cell
from turnlog_domain.games.clans.commands import Recruit
from turnlog_domain.games.clans.content.faces import building_name
from turnlog_domain.games.clans.content.shape import RECRUITS, Kind
from turnlog_domain.games.clans.rules import factions, turn
from turnlog_domain.games.clans.rules.estate import CHAMBERS, ROOM, Estate, max_hp
from turnlog_domain.games.clans.state import Group, State
from turnlog_domain.kernel import Command, Refusal, Table, illegal


def options(state: State, seat: int) -> list[Command]:
    if state.recruited:
        return []
    estate, gold = Estate(state.tiles, seat), state.clans[seat].gold
    if not _has_seat(state, seat, estate):
        return []
    sites = [cell for cell in estate.held("barracks") if _has_place(state, seat, cell)]
    return [
        Recruit(cell, kind)
        for kind in RECRUITS
        if estate.unlocks(kind) and factions.recruit_cost(state, seat, kind) <= gold
        for cell in sites
    ]


def objection(state: State, seat: int, command: Recruit) -> Refusal | None:
    estate, kind = Estate(state.tiles, seat), command.soldier
    if state.recruited:
        return illegal("C17", "You have recruited in this turn already.")
    if command.barracks not in estate.held("barracks"):
        return illegal("C14", "You have no Barracks on that tile.")
    if not estate.unlocks(kind):
        return _locked(kind)
    if not _has_place(state, seat, command.barracks):
        return illegal("C14", "That Barracks' squad has no free place.")
    if not _has_seat(state, seat, estate):
        return illegal("C14", "No Inn of yours has a free seat.")
    return turn.unaffordable(state, seat, factions.recruit_cost(state, seat, kind), "C17")


def recruit(table: Table[State], seat: int, command: Recruit) -> None:
    state, kind = table.state, command.soldier
    squad = _squad_of(state, seat, command.barracks) or _form_squad(table, seat, command.barracks)
    hp, cost = max_hp(state, seat, kind), factions.recruit_cost(state, seat, kind)
    table.emit(events.SoldierRecruited(seat, squad.id, state.next_soldier, kind, hp, cost))


def _form_squad(table: Table[State], seat: int, barracks: Cell) -> Group:
    state, number = table.state, table.state.next_group
    cell = state.clans[seat].fortress if state.groups_at(barracks) else barracks
    table.emit(events.SquadFormed(seat, number, barracks, cell, state.content.numbers.steps))
    return state.groups[number]


def _squad_of(state: State, seat: int, barracks: Cell) -> Group | None:
    return next((squad for squad in state.squads(seat) if squad.barracks == barracks), None)


def _has_place(state: State, seat: int, barracks: Cell) -> bool:
    squad = _squad_of(state, seat, barracks)
    return squad is None or len(squad.soldiers) < ROOM[state.tiles[barracks].level]


def _has_seat(state: State, seat: int, estate: Estate) -> bool:
    return state.army_size(seat) < estate.room("inn")


def _locked(kind: Kind) -> Refusal:
    if kind in CHAMBERS:
        return illegal("C15", f"That soldier needs a {building_name(CHAMBERS[kind])}.")
    if kind == "priest":
        return illegal("C16", "A priest needs an upgraded Infirmary.")
    return illegal("C6", "Miner teams are not recruited: they return by themselves.")
