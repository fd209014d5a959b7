"""Each legal command in plain words."""

from turnlog.fronts.clans.words import (
    group_by_id,
    group_name,
    health,
    soldier_name,
    spot,
    tile_name,
)
from turnlog_domain.games.clans import commands
from turnlog_domain.games.clans.board import BUILDINGS, Cell
from turnlog_domain.games.clans.rules.estate import MINE_INCOME
from turnlog_domain.games.clans.rules.miners import DEPOSIT_GOLD
from turnlog_domain.games.clans.view import TileView, View
from turnlog_domain.kernel import Command, known
from turnlog_domain.kernel.contract.prose import listed

_FIXED: dict[type[Command], str] = {
    commands.Guard: "Guard: take half damage until this soldier next acts",
    commands.UseDefaultTactic: "Leave the rest of this battle to the default tactic",
    commands.PressOn: "Press on to the next round",
    commands.Retreat: "Retreat",
}
_ENDINGS = {
    "miners": "End the Miners phase",
    "buildings": "Build nothing this turn",
    "army": "End the turn",
}


def label(command: Command, view: View) -> str:
    match command:
        case commands.MoveGroup():
            return _move(command, view)
        case commands.TakeGold(team):
            return f"Take {DEPOSIT_GOLD} gold with team {team}"
        case commands.FoundMine(team):
            return f"Found a mine ({MINE_INCOME} gold a turn), using up team {team}"
        case commands.Build(cell, kind):
            cost = known(view.own).build_costs[kind]
            return f"Build: {tile_name(kind)} at {spot(cell)} for {cost} gold"
        case commands.Upgrade(cell):
            standing = known(_tile(view, cell)).kind
            assert standing in BUILDINGS
            cost = known(view.own).upgrade_costs[standing]
            return f"Upgrade the {tile_name(standing)} at {spot(cell)} for {cost} gold"
        case commands.Recruit(cell, soldier):
            cost = known(view.own).recruit_costs[soldier]
            return f"Recruit: {soldier} for the Barracks at {spot(cell)}, for {cost} gold"
        case commands.EndPhase():
            return _ENDINGS[known(view.phase)]
        case commands.Strike(target):
            return f"Strike {_soldier(view, target)}"
        case commands.Heal(target):
            return f"Heal {_soldier(view, target)}"
    return _FIXED[type(command)]


def _move(command: commands.MoveGroup, view: View) -> str:
    group, to = group_by_id(view, command.group), command.to
    who, tile = group_name(group), _tile(view, to)
    if tile is None:
        return f"Explore {spot(to)} with {who}"
    if enemies := [each for each in view.groups if each.cell == to and each.seat != group.seat]:
        whom = listed(map(group_name, enemies))
        return f"Attack {view.clans[enemies[0].seat].name}'s {whom} at {spot(to)} with {who}"
    if tile.kind == "empty":
        return f"Move {who} to {spot(to)}"
    whose = "" if tile.owner is None else f"{view.clans[tile.owner].name}'s "
    return f"Move {who} to {spot(to)} ({whose}{tile_name(tile.kind)})"


def _tile(view: View, cell: Cell) -> TileView | None:
    return next((tile for tile in view.board if tile.cell == cell), None)


def _soldier(view: View, number: int) -> str:
    soldier = next(each for group in view.groups for each in group.soldiers if each.id == number)
    guarding = ", guarding" if number in known(view.battle).guarding else ""
    return f"{soldier_name(soldier)} ({health(soldier)} HP{guarding})"
