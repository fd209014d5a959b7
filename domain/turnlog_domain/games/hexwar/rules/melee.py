"""The melee phase: an attack, the strike back, and the attacker's step (H11, H15)."""

from collections.abc import Iterator, Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.board.areas import hexes_in
from turnlog_domain.games.hexwar.board.hexes import gap
from turnlog_domain.games.hexwar.commands import Fight, Hold, StepTo
from turnlog_domain.games.hexwar.rules import arrival, attacks, turn
from turnlog_domain.games.hexwar.rules.contact import foes, posts_within
from turnlog_domain.games.hexwar.rules.damage import combatant, strike
from turnlog_domain.games.hexwar.rules.reach import steps
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.games.hexwar.tasks import Fighting, Stepping
from turnlog_domain.kernel import Automatic, Command, Refusal, Table, illegal


class MeleePhase(turn.PhaseQuestion):
    prompt = "Choose a squad to fight and its target, or end the melee phase."

    def actions(self, state: State) -> Iterator[Command]:
        for squad in turn.ready(state):
            for foe in _targets(state, squad):
                yield Fight(squad.id, foe.id)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if not isinstance(command, Fight):
            return None
        if refusal := turn.unready(state, command.squad) or turn.no_enemy(state, command.target):
            return refusal
        if state.squads[command.target] not in _targets(state, state.squads[command.squad]):
            return illegal("H8", f"Squad {command.squad} cannot reach squad {command.target}.")
        return None

    def act(self, table: Table[State], command: Command) -> None:
        assert isinstance(command, Fight)
        squads = table.state.squads
        _attack(table, squads[command.squad], squads[command.target], events.MeleeDeclared)


class StrikeBack(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        task, squads = table.state.doing(Fighting), table.state.squads
        _attack(table, squads[task.target], squads[task.squad], events.StruckBack)


class OfferStep(turn.OwnQuestion):
    rule = "H11"
    prompt = "Move the attacker one hex, or hold."

    def options(self, state: State, seat: int) -> Sequence[Command]:
        poses = steps(state, state.squads[state.doing(Stepping).squad])
        leads = hexes_in(poses.leads)
        return [Hold(), *(StepTo(to, facing) for to in leads for facing in poses.facings(to))]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        squad = table.state.squads[table.state.doing(Stepping).squad]
        if isinstance(command, StepTo):
            arrival.arrive(table, squad, "step", command.to, command.facing)
        else:
            table.emit(events.SquadHeld(squad.id))


class SkipStep(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        table.emit(events.SquadHeld(table.state.doing(Stepping).squad))


def may_step(state: State) -> bool:
    squad = state.squads[state.doing(Stepping).squad]
    return bool(squad.hexes and steps(state, squad).leads)


def _targets(state: State, squad: Squad) -> list[Squad]:
    """Its foes, and the enemies that a long weapon reaches without touching them."""
    engaged, reach = foes(state, squad), state.profile(squad).melee.range
    if reach == 1 or not state.rulings.fights_at_range:
        return engaged
    enemies = state.on_field(1 - squad.seat)
    return engaged + [each for each in enemies if 1 < gap(squad.hexes, each.hexes) <= reach]


def _attack(
    table: Table[State],
    squad: Squad,
    target: Squad,
    announced: type[events.MeleeDeclared | events.StruckBack],
) -> None:
    state = table.state
    near = posts_within(state, squad, target, state.profile(squad).melee.range)
    pieces = sum(post.pieces for post in near)
    table.emit(announced(squad.id, target.id, pieces))
    if pieces:
        sides = combatant(state, squad), combatant(state, target)
        strike(table, target, attacks.melee(*sides, pieces, with_lead=squad.lead in near[0].hexes))
