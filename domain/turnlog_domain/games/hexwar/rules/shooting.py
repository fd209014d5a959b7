"""The shooting phase (H8, H14, H19, H20, H32)."""

from collections.abc import Iterator, Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.board.hexes import Hex, distance, gap
from turnlog_domain.games.hexwar.board.terrain import Field, Sight, sight
from turnlog_domain.games.hexwar.commands import Shoot
from turnlog_domain.games.hexwar.rules import attacks, turn
from turnlog_domain.games.hexwar.rules.contact import foes, posts
from turnlog_domain.games.hexwar.rules.damage import combatant, strike
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.kernel import Command, Refusal, Table, illegal, known


def aim(field: Field, shooter: Sequence[Hex], target: Sequence[Hex], limit: int) -> Sight:
    """The best line between the two that is within range."""
    best: Sight = "blocked"
    for start in shooter:
        for end in target:
            if distance(start, end) <= limit and (line := sight(field, start, end)) != "blocked":
                if line == "clear":
                    return line
                best = line
    return best


class ShootingPhase(turn.PhaseQuestion):
    prompt = "Choose a squad to shoot and its target, or end the shooting phase."

    def actions(self, state: State) -> Iterator[Command]:
        field = state.field
        for squad in turn.ready(state):
            if (weapon := state.profile(squad).shot) and not _is_screened(state, squad):
                for enemy in state.on_field(1 - squad.seat):
                    line = aim(field, squad.hexes, enemy.hexes, weapon.range)
                    if line != "blocked" and not _is_screened(state, enemy):
                        yield Shoot(squad.id, enemy.id)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if not isinstance(command, Shoot):
            return None
        if refusal := turn.unready(state, command.squad) or turn.no_enemy(state, command.target):
            return refusal
        squad, target = state.squads[command.squad], state.squads[command.target]
        weapon = state.profile(squad).shot
        if weapon is None:
            return illegal("H14", f"Squad {squad.id} has nothing to shoot with.")
        if _is_screened(state, squad):
            return illegal("H8", "An engaged squad cannot shoot.")
        if _is_screened(state, target):
            return illegal("H8", "An engaged squad cannot be shot at.")
        if gap(squad.hexes, target.hexes) > weapon.range:
            return illegal("H6", f"Squad {target.id} is beyond the range of {weapon.range}.")
        if aim(state.field, squad.hexes, target.hexes, weapon.range) == "blocked":
            return illegal("H19", f"Full cover stops every line to squad {target.id}.")
        return None

    def act(self, table: Table[State], command: Command) -> None:
        assert isinstance(command, Shoot)
        state = table.state
        squad, target = state.squads[command.squad], state.squads[command.target]
        lines = _pieces_by_line(state, squad, target)
        table.emit(events.ShotDeclared(squad.id, target.id, sum(lines.values())))
        sides = combatant(state, squad), combatant(state, target)
        volleys = (
            attacks.shot(*sides, pieces, covered=line == "covered")
            for line, pieces in lines.items()
            if pieces
        )
        strike(table, target, *volleys)


def _is_screened(state: State, squad: Squad) -> bool:
    return not state.rulings.shoots_in_melee and bool(foes(state, squad))


def _pieces_by_line(state: State, squad: Squad, target: Squad) -> dict[Sight, int]:
    limit = known(state.profile(squad).shot).range
    lines: dict[Sight, int] = {"clear": 0, "covered": 0}
    for post in posts(state, squad):
        if (line := aim(state.field, post.hexes, target.hexes, limit)) in lines:
            lines[line] += post.pieces
    return lines
