"""The blow at the end of a charge, and the counter-charge that may stop it (H10)."""

from collections.abc import Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.commands import CounterCharge, Decline
from turnlog_domain.games.hexwar.rules import attacks
from turnlog_domain.games.hexwar.rules.contact import posts_within
from turnlog_domain.games.hexwar.rules.damage import combatant, strike
from turnlog_domain.games.hexwar.state import State
from turnlog_domain.games.hexwar.tasks import Charging
from turnlog_domain.kernel import Automatic, Command, Question, Table, known


class Impact(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state = table.state
        task = state.doing(Charging)
        squad, target = state.squads[task.squad], state.squads[task.target]
        pieces = sum(post.pieces for post in posts_within(state, squad, target, 1))
        table.emit(events.ChargeStruck(squad.id, target.id, pieces))
        strike(
            table, target, attacks.charge(combatant(state, squad), combatant(state, target), pieces)
        )


def may_counter(state: State) -> bool:
    return bool(state.profile(state.squads[state.doing(Charging).target]).counter_charge)


class OfferCounterCharge(Question[State]):
    rule = "H10"
    prompt = "Choose whether the charged squad tests its counter-charge."

    def asked(self, state: State) -> Sequence[int]:
        return (1 - state.active,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return (CounterCharge(), Decline())

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, CounterCharge):
            state = table.state
            target = state.squads[state.doing(Charging).target]
            die, need = table.dice.roll(), known(state.profile(target).counter_charge)
            table.emit(events.CounterChargeTested(target.id, die, need, die >= need))
            if die >= need:
                return
        Impact().run(table)
