"""A battle from its start to its end: rounds, retreats and the prize (C19 to C21)."""

from collections.abc import Sequence

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import Cell
from turnlog_domain.games.clans.commands import PressOn, Retreat, UseDefaultTactic
from turnlog_domain.games.clans.rules import exploring
from turnlog_domain.games.clans.state import Fighter, Group, State
from turnlog_domain.kernel import Automatic, Command, Question, Table, known

ROUNDS = 6


def engage(table: Table[State], attacker: Group, cell: Cell) -> None:
    """Fight the cell's group with the most HP, or take the cell if none is left."""
    if defenders := table.state.groups_at(cell):
        defender = max(defenders, key=lambda group: group.hp)
        seats, groups = (attacker.seat, defender.seat), (attacker.id, defender.id)
        table.emit(events.BattleBegan(cell, seats, groups))
        _begin_round(table)
    else:
        table.emit(events.TileTaken(attacker.seat, attacker.id, cell))
        exploring.claim(table, attacker)


def is_over(state: State) -> bool:
    """Whether a group has no soldier left, or the last round has been fought."""
    fight, groups = known(state.battle), state.groups
    if fight.round == ROUNDS and not fight.queue:
        return True
    return not (groups[fight.attacker].soldiers and groups[fight.defender].soldiers)


def resolve(table: Table[State], result: events.BattleResult) -> None:
    state, fight = table.state, known(table.state.battle)
    groups = (fight.attacker, fight.defender)
    seats = (state.groups[fight.attacker].seat, state.groups[fight.defender].seat)
    table.emit(events.BattleResolved(fight.cell, seats, groups, result))


class OfferRetreat(Question[State]):
    rule = "C21"
    prompt = "The round is over: press on, or retreat to the tile that you came from."

    def asked(self, state: State) -> Sequence[int]:
        return (state.to_move,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return (PressOn(), Retreat(), UseDefaultTactic())

    def default(self, state: State, seat: int) -> Command:
        return UseDefaultTactic()

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        match command:
            case PressOn():
                _begin_round(table)
            case Retreat():
                resolve(table, "retreated")
            case UseDefaultTactic():
                table.emit(events.TacticAdopted(seat))


class NextRound(Automatic[State]):
    """Begins a round unasked, for an attacker on the default tactic, which never retreats."""

    def run(self, table: Table[State]) -> None:
        _begin_round(table)


class EndBattle(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state, fight = table.state, known(table.state.battle)
        attacker, defender = state.groups[fight.attacker], state.groups[fight.defender]
        if defender.soldiers:
            resolve(table, "undecided" if attacker.soldiers else "defender_won")
        else:
            resolve(table, "attacker_won")
            engage(table, attacker, fight.cell)


def _begin_round(table: Table[State]) -> None:
    state, fight = table.state, known(table.state.battle)
    printed = state.content.pack.soldiers
    order = [
        Fighter(group.seat, soldier.id, soldier.kind)
        for group in (state.groups[fight.defender], state.groups[fight.attacker])
        for soldier in group.soldiers
    ]
    # The sort is stable, so ties go to the defender, and then to the longer serving.
    order.sort(key=lambda fighter: -printed[fighter.kind].initiative)
    table.emit(events.RoundBegan(fight.round + 1, tuple(order)))
