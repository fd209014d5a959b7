"""The seats set their squads out in turn (H5, H26)."""

from collections.abc import Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.board.areas import hexes_in
from turnlog_domain.games.hexwar.board.formation import Poses
from turnlog_domain.games.hexwar.board.hexes import Facing
from turnlog_domain.games.hexwar.board.terrain import zone
from turnlog_domain.games.hexwar.commands import Deploy
from turnlog_domain.games.hexwar.rules import arrival
from turnlog_domain.games.hexwar.rules.reach import footing
from turnlog_domain.games.hexwar.rules.turn import OwnQuestion
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.games.hexwar.tasks import Deploying
from turnlog_domain.kernel import Automatic, Command, Refusal, Table

_TOWARDS_THE_ENEMY: tuple[Facing, Facing] = ("south-east", "north-east")


class CallSquad(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state = table.state
        squad = _next_squad(state)
        if squad is None:
            table.emit(events.TurnBegan(1, state.first))
            return
        depths = range(state.map.zone, state.map.deepest_zone + 1)
        depth = next((each for each in depths if _room(state, squad, each).leads), None)
        table.emit(events.SquadCalled(squad.id, depth) if depth else events.SquadLeftOut(squad.id))


class PlaceSquad(OwnQuestion):
    rule = "H5"
    prompt = "Deploy the squad on free hexes of your own zone."

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [Deploy(each) for each in hexes_in(_offered(state).leads)]

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if not isinstance(command, Deploy):
            return None
        return arrival.no_footing(state, state.squads[state.doing(Deploying).squad], command.to)

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Deploy)
        state = table.state
        squad = state.squads[state.doing(Deploying).squad]
        facings = _offered(state).facings(command.to)
        if not state.formation(squad).turns:
            facings = (_TOWARDS_THE_ENEMY[seat],)
        arrival.head_for(table, squad, "deploy", command.to, facings)


def _next_squad(state: State) -> Squad | None:
    """The largest waiting squad of the seat that has had fewer turns at deploying."""
    waiting = [squad for squad in state.squads if squad.pieces and not squad.hexes]
    done = [0, 0]
    for squad in state.squads:
        done[squad.seat] += bool(squad.hexes or not squad.pieces)

    def precedence(squad: Squad) -> tuple[int, bool, int]:
        filled = state.profile(squad).hexes_filled(squad.pieces)
        return done[squad.seat], squad.seat != state.first, -filled

    return min(waiting, key=precedence, default=None)


def _room(state: State, squad: Squad, depth: int) -> Poses:
    free = footing(state, squad) & zone(state.field, squad.seat, depth)
    return state.formation(squad).within(free)


def _offered(state: State) -> Poses:
    task = state.doing(Deploying)
    return _room(state, state.squads[task.squad], task.depth)
