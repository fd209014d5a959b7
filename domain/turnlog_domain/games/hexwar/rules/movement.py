"""The movement phase: a squad is chosen, and then walks, runs, charges or holds (H7 to H10)."""

from collections.abc import Iterator, Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.board.areas import hexes_in
from turnlog_domain.games.hexwar.board.formation import Poses, any_facing
from turnlog_domain.games.hexwar.commands import Charge, Hold, Run, SelectSquad, Walk, Withdraw
from turnlog_domain.games.hexwar.rules import arrival, turn
from turnlog_domain.games.hexwar.rules.contact import foes
from turnlog_domain.games.hexwar.rules.reach import Hindrance, beside, reach
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.games.hexwar.tasks import Gait, Moving
from turnlog_domain.kernel import Automatic, Command, Earning, Refusal, Table, illegal

WITHDRAWAL_TEST = 4

_GAITS: dict[type[Command], Gait] = {Walk: "walk", Run: "run", Charge: "charge"}
_HINDRANCES: dict[Hindrance, Refusal] = {
    "enemies": illegal(
        "H8", "Enemies are in the way: a move ends on contact, and never crosses them."
    ),
    "obstacles": illegal("H18", "An obstacle that this squad cannot cross is in the way."),
    "sea": illegal("H21", "The sea is in the way, and this squad cannot swim."),
}


class MovementPhase(turn.PhaseQuestion):
    prompt = "Choose a squad to move, or end the movement phase."

    def actions(self, state: State) -> Iterator[Command]:
        for squad in turn.ready(state):
            if not foes(state, squad):
                yield SelectSquad(squad.id)
            elif reach(state, squad, state.movement(squad)).leads:
                yield Withdraw(squad.id)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if not isinstance(command, SelectSquad | Withdraw):
            return None
        if refusal := turn.unready(state, command.squad):
            return refusal
        squad = state.squads[command.squad]
        engaged = bool(foes(state, squad))
        if isinstance(command, SelectSquad):
            must_withdraw = illegal("H9", f"Squad {squad.id} is engaged: it must withdraw.")
            return must_withdraw if engaged else None
        if not engaged:
            return illegal("H9", f"Squad {squad.id} is not engaged.")
        if not reach(state, squad, state.movement(squad)).leads:
            return illegal("H31", f"Squad {squad.id} has no way out.")
        return None

    def earns(self, state: State, seat: int, command: Command) -> Earning:
        """A squad that is chosen may yet hold, so only its move earns an increment."""
        return "limit" if isinstance(command, SelectSquad | Withdraw) else "increment"

    def act(self, table: Table[State], command: Command) -> None:
        assert isinstance(command, SelectSquad | Withdraw)
        movement = table.state.movement(table.state.squads[command.squad])
        if isinstance(command, SelectSquad):
            table.emit(events.SquadSelected(command.squad, movement))
            return
        die = table.dice.roll()
        passed = die >= WITHDRAWAL_TEST
        allowance = movement if passed else movement * 2 // 3
        table.emit(events.WithdrawalTested(command.squad, die, passed, allowance))


class ChooseDestination(turn.OwnQuestion):
    rule = "H24"
    prompt = "Choose where the squad's lead hex goes."

    def options(self, state: State, seat: int) -> Sequence[Command]:
        squad, allowance = _mover(state)
        near = reach(state, squad, allowance)
        walks: list[Command] = [Walk(each) for each in hexes_in(near.leads)]
        if _is_leaving(squad):
            return [Hold(), *walks] if state.rulings.may_stay_engaged else walks or [Hold()]
        charges = [
            Charge(each, enemy.id)
            for enemy in state.on_field(1 - seat)
            for each in hexes_in((near & beside(state, squad, enemy)).leads)
        ]
        runs = [Run(each) for each in hexes_in(_runs(state, squad, allowance).leads)]
        return [Hold(), *charges, *walks, *runs]

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        squad, allowance = _mover(state)
        leaving = _is_leaving(squad)
        must_leave = leaving and not state.rulings.may_stay_engaged
        if isinstance(command, Hold) and must_leave and reach(state, squad, allowance).leads:
            return illegal("H9", "A squad that has tested to withdraw must leave.")
        if not isinstance(command, Walk | Run | Charge):
            return None
        if leaving and not isinstance(command, Walk):
            return illegal("H9", "A squad that withdraws cannot run or charge.")
        if isinstance(command, Charge) and (refusal := turn.no_enemy(state, command.target)):
            return refusal
        if _poses(state, command).facings(command.to):
            return None
        return arrival.no_footing(state, squad, command.to) or _out_of_reach(state, command)

    def earns(self, state: State, seat: int, command: Command) -> Earning:
        return "limit" if isinstance(command, Hold) else "increment"

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        squad, _ = _mover(table.state)
        if isinstance(command, Walk | Run | Charge):
            facings = _poses(table.state, command).facings(command.to)
            target = command.target if isinstance(command, Charge) else None
            arrival.head_for(table, squad, _GAITS[type(command)], command.to, facings, target)
        else:
            table.emit(events.SquadHeld(squad.id))


def is_stuck(state: State) -> bool:
    """Whether the squad that is to move can only hold, so that nobody need be asked (H34)."""
    squad, allowance = _mover(state)
    furthest = allowance if _is_leaving(squad) else 2 * allowance
    return state.rulings.holds_unasked and not (
        reach(state, squad, allowance).leads or reach(state, squad, furthest).leads
    )


class HoldUnasked(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        table.emit(events.SquadHeld(table.state.doing(Moving).squad))


def _mover(state: State) -> tuple[Squad, int]:
    task = state.doing(Moving)
    return state.squads[task.squad], task.allowance


def _is_leaving(squad: Squad) -> bool:
    return squad.conduct in ("withdrew", "stumbled")


def _runs(state: State, squad: Squad, allowance: int) -> Poses:
    """Running to a hex within walking distance would gain nothing, so it is not offered (H24)."""
    return reach(state, squad, 2 * allowance) - any_facing(reach(state, squad, allowance).leads)


def _poses(state: State, command: Walk | Run | Charge) -> Poses:
    squad, allowance = _mover(state)
    match command:
        case Walk():
            return reach(state, squad, allowance)
        case Run():
            return _runs(state, squad, allowance)
        case Charge():
            target = state.squads[command.target]
            return reach(state, squad, allowance) & beside(state, squad, target)


def _out_of_reach(state: State, command: Walk | Run | Charge) -> Refusal:
    squad, allowance = _mover(state)
    to = command.to
    if isinstance(command, Charge):
        return illegal("H10", f"A charge has a length of {allowance} and must end in contact.")
    if isinstance(command, Run):
        if reach(state, squad, allowance).facings(to):
            return illegal("H24", f"{to} is within a walk, so there is no need to run.")
        allowance *= 2
    for hindrance, refusal in _HINDRANCES.items():
        if reach(state, squad, allowance, hindrance).facings(to):
            return refusal
    if _is_leaving(squad):
        return illegal(
            "H9", f"The squad must get clear of its foes with a movement of {allowance}."
        )
    rule = "H7" if isinstance(command, Run) else "H24"
    return illegal(rule, f"The whole squad cannot get to {to} with a movement of {allowance}.")
