"""The end of any move: the squad's facing, and a flier's choice to engage (H2, H8)."""

from collections.abc import Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.board.hexes import Facing, Hex
from turnlog_domain.games.hexwar.board.terrain import SEA
from turnlog_domain.games.hexwar.commands import Decline, Engage, Face
from turnlog_domain.games.hexwar.rules.contact import touching
from turnlog_domain.games.hexwar.rules.turn import OwnQuestion
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.games.hexwar.tasks import Gait, Landing, Turning
from turnlog_domain.kernel import Command, Refusal, Table, illegal


def no_footing(state: State, squad: Squad, to: Hex) -> Refusal | None:
    """Why the squad could never stand on this hex."""
    terrain = state.field.terrain.get(to)
    if terrain is None:
        return illegal("H24", f"{to} is off the map.")
    if terrain.cover:
        return illegal("H18", f"{to} is an obstacle, and no piece may stop on one.")
    if terrain is SEA and "swimmer" not in state.profile(squad).traits:
        return illegal("H21", f"{to} is sea, and squad {squad.id} cannot swim.")
    if any(to in other.hexes for other in state.squads if other is not squad):
        return illegal("H1", f"Another squad stands on {to}.")
    return None


def head_for(
    table: Table[State],
    squad: Squad,
    gait: Gait,
    to: Hex,
    facings: tuple[Facing, ...],
    target: int | None = None,
) -> None:
    """Move the squad at once if it can stand there in only one way, or else ask which."""
    if len(facings) == 1:
        arrive(table, squad, gait, to, facings[0], target)
    else:
        table.emit(events.DestinationChosen(squad.id, gait, to, facings, target))


def arrive(
    table: Table[State],
    squad: Squad,
    gait: Gait,
    to: Hex,
    facing: Facing,
    target: int | None = None,
) -> None:
    state = table.state
    hexes = state.formation(squad).hexes(to, facing)
    table.emit(events.SquadMoved(squad.id, gait, facing, hexes, target))
    if (
        gait in ("walk", "run")
        and "flier" in state.profile(squad).traits
        and touching(state, squad)
    ):
        table.emit(events.EngagementOffered(squad.id))


class ChooseFacing(OwnQuestion):
    rule = "H2"
    prompt = "Choose a facing in which the whole squad can stand there."

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [Face(facing) for facing in state.doing(Turning).facings]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Face)
        task = table.state.doing(Turning)
        squad = table.state.squads[task.squad]
        arrive(table, squad, task.gait, task.to, command.facing, task.target)


class OfferEngagement(OwnQuestion):
    rule = "H8"
    prompt = "Choose whether the flier engages the enemies beside it."

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return (Decline(), Engage())

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        flier = table.state.squads[table.state.doing(Landing).squad]
        avoided = touching(table.state, flier) if isinstance(command, Decline) else []
        table.emit(events.FlierLanded(flier.id, tuple(enemy.id for enemy in avoided)))
