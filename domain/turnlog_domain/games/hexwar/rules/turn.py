"""A seat's turn: its six phases, and what they have in common (H6, H7)."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import get_args

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.commands import EndPhase
from turnlog_domain.games.hexwar.state import Conduct, Squad, State, TurnPhase
from turnlog_domain.kernel import Automatic, Command, Question, Refusal, Table, illegal
from turnlog_domain.kernel.contract.procedure import Procedure, first_due

PHASES: tuple[TurnPhase, ...] = get_args(TurnPhase)

_BARRED: dict[Conduct | None, tuple[TurnPhase, ...]] = {
    "ran": ("shooting", "melee", "magic"),
    "charged": ("shooting", "melee", "magic"),
    "stumbled": ("shooting", "melee"),
}


def is_barred(conduct: Conduct | None, phase: str) -> bool:
    return phase in _BARRED.get(conduct, ())


def ready(state: State) -> Iterator[Squad]:
    """The squads that may still act in this phase."""
    for squad in state.on_field(state.active):
        if not squad.acted and not is_barred(squad.conduct, state.phase):
            yield squad


def unready(state: State, number: int) -> Refusal | None:
    """Why a squad may not act in this phase."""
    squad = state.standing(number)
    if squad is None or squad.seat != state.active:
        return illegal("H6", f"You have no squad {number} on the field.")
    if squad.acted:
        return illegal("H6", f"Squad {number} has acted in this phase already.")
    if not is_barred(squad.conduct, state.phase):
        return None
    if squad.conduct == "stumbled":
        return illegal("H9", f"Squad {number} failed its test to withdraw this turn.")
    return illegal("H7", f"Squad {number} {squad.conduct} this turn.")


def no_enemy(state: State, number: int) -> Refusal | None:
    squad = state.standing(number)
    if squad is None or squad.seat == state.active:
        return illegal("H6", f"There is no enemy squad {number} on the field.")
    return None


class OwnQuestion(Question[State]):
    """Put to the seat whose turn it is."""

    def asked(self, state: State) -> Sequence[int]:
        return (state.active,)


class PhaseQuestion(OwnQuestion):
    """The seat takes actions, in any order, until it has none left or ends the phase."""

    rule = "H6"

    @abstractmethod
    def actions(self, state: State) -> Iterator[Command]:
        """The actions open to the seat. Yield them, since `while_able` needs only the first."""

    @abstractmethod
    def act(self, table: Table[State], command: Command) -> None:
        """Emit what follows from one of the actions."""

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [*self.actions(state), EndPhase()]

    def default(self, state: State, seat: int) -> Command:
        return EndPhase()

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, EndPhase):
            NextPhase().run(table)
        else:
            self.act(table, command)


class NextPhase(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        table.emit(events.PhaseBegan(PHASES[PHASES.index(table.state.phase) + 1]))


def while_able(phase: PhaseQuestion) -> Procedure[State]:
    """Ask the phase's question while the seat has an action left, then go on to the next phase."""
    return first_due((phase, lambda state: any(phase.actions(state))), otherwise=NextPhase())
