"""The Army phase: squads recruit and march, and then hold what they stand on (C12, C17, C22)."""

from collections.abc import Iterator

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.commands import EndPhase, MoveGroup, Recruit
from turnlog_domain.games.clans.rules import elimination, healing, movement, recruiting, turn
from turnlog_domain.games.clans.rules.estate import refitting
from turnlog_domain.games.clans.state import Group, State
from turnlog_domain.kernel import Command, Refusal, Table, known


class ArmyPhase(turn.PhaseQuestion):
    prompt = "Army phase: recruit a soldier, move your squads, and end your turn."

    def actions(self, state: State, seat: int) -> Iterator[Command]:
        yield from recruiting.options(state, seat)
        yield from movement.options(state, seat)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        match command:
            case MoveGroup():
                return movement.objection(state, seat, command)
            case Recruit():
                return recruiting.objection(state, seat, command)
        return super().objection(state, seat, command)

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        match command:
            case MoveGroup():
                movement.move(table, command)
            case Recruit():
                recruiting.recruit(table, seat, command)
            case EndPhase():
                _end_turn(table, seat)


def invaders(state: State, seat: int) -> list[Group]:
    """The clan's squads that stand on an enemy's tile."""
    squads = state.squads(seat)
    return [squad for squad in squads if state.tiles[squad.cell].owner not in (None, seat)]


def _end_turn(table: Table[State], seat: int) -> None:
    conquered = []
    for squad in invaders(table.state, seat):
        tile = table.state.tiles[squad.cell]
        loser = known(tile.owner)
        if tile.kind == "fortress":
            conquered.append(loser)
        else:
            with refitting(table, loser):
                table.emit(events.TileSeized(seat, squad.cell, loser, tile.kind))
    for loser in conquered:
        elimination.knock_out(table, loser, by=seat)
    healing.in_barracks(table, seat)
    table.emit(events.TurnEnded(seat))
