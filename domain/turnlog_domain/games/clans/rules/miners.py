"""The Miners phase: teams explore and work deposits (C8, C10)."""

from collections.abc import Iterator

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.commands import EndPhase, FoundMine, MoveGroup, TakeGold
from turnlog_domain.games.clans.rules import movement, turn
from turnlog_domain.games.clans.state import Group, State
from turnlog_domain.kernel import Command, Refusal, Table, illegal

DEPOSIT_GOLD = 4


class MinersPhase(turn.PhaseQuestion):
    prompt = "Miners phase: move your teams, work any deposit, and end the phase."

    def actions(self, state: State, seat: int) -> Iterator[Command]:
        for team in on_deposits(state, seat):
            yield TakeGold(team.id)
            if not team.took_gold:
                yield FoundMine(team.id)
        yield from movement.options(state, seat)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        match command:
            case MoveGroup():
                return movement.objection(state, seat, command)
            case TakeGold(group) | FoundMine(group):
                if all(team.id != group for team in on_deposits(state, seat)):
                    return illegal("C10", f"You have no team {group} on a deposit.")
                if isinstance(command, FoundMine) and state.groups[group].took_gold:
                    return illegal("C10", "This team has taken gold, so it can never found a mine.")
                return None
        return super().objection(state, seat, command)

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        state = table.state
        match command:
            case MoveGroup():
                movement.move(table, command)
            case TakeGold(group):
                _take_gold(table, state.groups[group])
            case FoundMine(group):
                table.emit(events.MineFounded(seat, group, state.groups[group].cell))
            case EndPhase():
                for team in on_deposits(state, seat):
                    _take_gold(table, team)
                turn.begin_phase(table, "buildings")


def on_deposits(state: State, seat: int) -> list[Group]:
    return [team for team in state.teams(seat) if state.tiles[team.cell].kind == "deposit"]


def _take_gold(table: Table[State], team: Group) -> None:
    table.emit(events.GoldTaken(team.seat, team.id, team.cell, DEPOSIT_GOLD))
