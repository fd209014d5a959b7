"""The order of turns, their start, and what the three phases share (C2, C5, C6)."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from turnlog_domain.games.clans import commands, events
from turnlog_domain.games.clans.rules import factions
from turnlog_domain.games.clans.rules.estate import MINE_INCOME, Estate
from turnlog_domain.games.clans.state import Phase, State
from turnlog_domain.kernel import Automatic, Command, Earning, Question, Refusal, Table, illegal
from turnlog_domain.kernel.contract.procedure import Procedure, first_due

TEAMS = 2

_DEPOSITS = illegal("C10", "Deposits are worked in the Miners phase.")
_BUILDING = illegal("C13", "A clan builds or upgrades once a turn, in the Buildings phase.")
_OUT_OF_PHASE: dict[type[Command], Refusal] = {
    commands.MoveGroup: illegal("C8", "Nobody moves in the Buildings phase."),
    commands.TakeGold: _DEPOSITS,
    commands.FoundMine: _DEPOSITS,
    commands.Build: _BUILDING,
    commands.Upgrade: _BUILDING,
    commands.Recruit: illegal("C17", "Soldiers are recruited in the Army phase."),
}
_NO_BATTLE = illegal("C20", "No battle is being fought.")


class PhaseQuestion(Question[State]):
    """Put to the clan whose turn it is. A silent clan ends the phase."""

    rule = "C5"
    objects_to_all = True

    def asked(self, state: State) -> Sequence[int]:
        return (state.to_move,)

    @abstractmethod
    def actions(self, state: State, seat: int) -> Iterator[Command]:
        """What it may do besides ending the phase. Yield them: `unless_idle` needs only one."""

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [*self.actions(state, seat), commands.EndPhase()]

    def default(self, state: State, seat: int) -> Command:
        return commands.EndPhase()

    def earns(self, state: State, seat: int, command: Command) -> Earning:
        """A group could walk there and back, so only its first move earns an increment."""
        if not isinstance(command, commands.MoveGroup):
            return "increment"
        has_moved = state.groups[command.group].steps < state.content.numbers.steps
        return "limit" if has_moved else "increment"

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        """Refuse a command of another phase. Each phase checks its own commands first."""
        if isinstance(command, commands.EndPhase):
            return None
        return _OUT_OF_PHASE.get(type(command), _NO_BATTLE)


class EndIdlePhase(Automatic[State]):
    def __init__(self, phase: PhaseQuestion) -> None:
        self._phase = phase

    def run(self, table: Table[State]) -> None:
        self._phase.answer(table, table.state.to_move, commands.EndPhase())


def unless_idle(phase: PhaseQuestion) -> Procedure[State]:
    """End the phase unasked if the clan could do nothing in it, whatever its faction is (C32)."""

    def is_idle(state: State) -> bool:
        seat = state.to_move
        return state.rulings.ends_idle_phases and not any(
            phase.actions(factions.with_every_advantage(state, seat), seat)
        )

    return first_due((EndIdlePhase(phase), is_idle), otherwise=phase)


class PassTurn(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state = table.state

        def place(seat: int) -> int:
            return (seat - state.first) % len(state.clans)

        order = sorted(state.seats_in(), key=place)
        if later := [seat for seat in order if place(seat) > place(state.to_move)]:
            begin(table, later[0], state.turn)
        elif state.turn == state.options.turns:
            table.emit(events.TurnLimitReached())
        else:
            begin(table, order[0], state.turn + 1)


def begin(table: Table[State], seat: int, number: int) -> None:
    table.emit(events.TurnBegan(seat, number))
    table.emit(events.IncomePaid(seat, income(table.state, seat)))
    for group in table.state.groups_at(table.state.clans[seat].fortress):
        if group.seat != seat:
            table.emit(events.TeamLost(group.seat, group.id))  # C19
    muster_teams(table, seat)
    begin_phase(table, "miners")


def begin_phase(table: Table[State], phase: Phase) -> None:
    steps = 0 if phase == "buildings" else table.state.content.numbers.steps
    table.emit(events.PhaseBegan(table.state.to_move, phase, steps))


def income(state: State, seat: int) -> int:
    mines = Estate(state.tiles, seat).count("mine")
    return MINE_INCOME * mines + factions.fortress_income(state, seat)


def muster_teams(table: Table[State], seat: int) -> None:
    state = table.state
    hp = factions.base_hp(state, seat, "miner")
    for _ in range(TEAMS - len(state.teams(seat))):
        table.emit(events.TeamArrived(seat, state.next_group, state.next_soldier, hp))


def unaffordable(state: State, seat: int, cost: int, rule: str) -> Refusal | None:
    gold = state.clans[seat].gold
    return illegal(rule, f"That costs {cost} gold, and you have {gold}.") if cost > gold else None
