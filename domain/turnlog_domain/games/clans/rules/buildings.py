"""The Buildings phase: one building or one upgrade (C13, C16)."""

from collections.abc import Iterator

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import BUILDINGS, EMPTY, Building, Cell, Tile
from turnlog_domain.games.clans.commands import Build, Upgrade
from turnlog_domain.games.clans.content.faces import building_name
from turnlog_domain.games.clans.rules import factions, healing, turn
from turnlog_domain.games.clans.rules.estate import TOP_LEVEL, Estate, refitting
from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import Command, Refusal, Table, illegal, known

ONE_TO_A_CLAN: tuple[Building, ...] = ("forge", "infirmary")


class BuildingsPhase(turn.PhaseQuestion):
    prompt = "Buildings phase: build on a foundation of yours, upgrade a building, or do nothing."

    def actions(self, state: State, seat: int) -> Iterator[Command]:
        estate, gold = Estate(state.tiles, seat), state.clans[seat].gold
        sites = estate.held("foundation")
        for kind in BUILDINGS:
            if sites and _may_add(estate, kind) and factions.build_cost(state, seat, kind) <= gold:
                yield from (Build(cell, kind) for cell in sites)
            low = [cell for cell, level in estate.held(kind).items() if level < TOP_LEVEL]
            if low and factions.upgrade_cost(state, seat, kind) <= gold:
                yield from map(Upgrade, low)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        match command:
            case Build(cell, kind):
                return _against_building(state, seat, cell, kind)
            case Upgrade(cell):
                return _against_upgrading(state, seat, cell)
        return super().objection(state, seat, command)

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        state = table.state
        match command:
            case Build(cell, kind):
                cost = factions.build_cost(state, seat, kind)
                with refitting(table, seat):
                    table.emit(events.BuildingRaised(seat, cell, kind, cost))
            case Upgrade(cell):
                kind = known(state.tiles[cell].building)
                cost = factions.upgrade_cost(state, seat, kind)
                with refitting(table, seat):
                    table.emit(events.BuildingUpgraded(seat, cell, kind, cost))
        turn.begin_phase(table, "army")
        healing.in_fortress(table, seat)


def _may_add(estate: Estate, kind: Building) -> bool:
    return kind not in ONE_TO_A_CLAN or not estate.count(kind)


def _against_building(state: State, seat: int, cell: Cell, kind: Building) -> Refusal | None:
    if state.tiles.get(cell) != Tile("foundation", seat):
        return illegal("C13", "You can build only on a bare foundation of your own.")
    if not _may_add(Estate(state.tiles, seat), kind):
        return illegal("C16", f"You can own only one {building_name(kind)}.")
    return turn.unaffordable(state, seat, factions.build_cost(state, seat, kind), "C13")


def _against_upgrading(state: State, seat: int, cell: Cell) -> Refusal | None:
    tile = state.tiles.get(cell, EMPTY)
    if tile.building is None or tile.owner != seat:
        return illegal("C13", "You have no building on that tile.")
    if tile.level == TOP_LEVEL:
        return illegal("C13", "That building is upgraded already.")
    return turn.unaffordable(state, seat, factions.upgrade_cost(state, seat, tile.building), "C13")
