"""The position as every viewer sees it: a battle has no secrets (H25)."""

from collections.abc import Sequence

from msgspec import structs

from turnlog_domain.games.hexwar.board.hexes import Facing, Hex
from turnlog_domain.games.hexwar.board.terrain import LEGEND, Map, Terrain
from turnlog_domain.games.hexwar.content.faces import ProfileFace, SkillFace, SpellFace
from turnlog_domain.games.hexwar.content.profiles import Charm
from turnlog_domain.games.hexwar.rules import ending
from turnlog_domain.games.hexwar.rules.contact import foes, posts
from turnlog_domain.games.hexwar.state import Conduct, Ending, Phase, Squad, State
from turnlog_domain.games.hexwar.tasks import Dying, Task, Turning
from turnlog_domain.kernel import Data, Viewer


class SquadView(Data, frozen=True):
    id: int
    seat: int
    profile: str
    pieces: int
    lead: Hex | None
    facing: Facing
    hexes: tuple[Hex, ...]
    stacks: tuple[int, ...]
    """The pieces in each hex. A behemoth of several hexes has the one entry."""
    health: int
    """What the piece that dies next has left."""
    wounds: int
    lost: int
    acted: bool
    conduct: Conduct | None
    healed: bool
    engaged: tuple[int, ...]
    avoiding: tuple[int, ...]
    charms: tuple[Charm, ...]


class ArmyView(Data, frozen=True):
    faction: str
    ready_list: str | None
    command_points: int
    skills: tuple[SkillFace, ...]


class View(Data, frozen=True):
    seat: Viewer
    round: int
    rounds: int
    first: int
    active: int
    phase: Phase
    task: Task | None
    dying: Dying | None
    ending: Ending | None
    scores: tuple[int, ...]
    armies: tuple[ArmyView, ...]
    squads: tuple[SquadView, ...]
    footprints: dict[str, tuple[Hex, ...]]
    """While a facing is being chosen, the hexes that the squad would fill with each."""
    map: Map
    legend: dict[str, Terrain]
    profiles: dict[str, ProfileFace]
    spells: dict[str, SpellFace]


def view(state: State, viewer: Viewer) -> View:
    content = state.content
    profiles = {squad.profile: content.profile_faces[squad.profile] for squad in state.squads}
    spells = [name for face in profiles.values() for name in face.profile.spells]
    return View(
        seat=viewer,
        round=state.round,
        rounds=state.options.rounds,
        first=state.first,
        active=state.active,
        phase=state.phase,
        task=state.task,
        dying=state.dying,
        ending=state.ending,
        scores=ending.points(state),
        armies=tuple(_army(state, seat) for seat in range(len(state.armies))),
        squads=tuple(_squad(state, squad) for squad in state.squads),
        footprints=_footprints(state),
        map=state.map,
        legend=LEGEND,
        profiles=profiles,
        spells={name: content.spell_faces[name] for name in spells},
    )


def views(state: State, viewers: Sequence[Viewer]) -> list[View]:
    public = view(state, None)
    return [structs.replace(public, seat=viewer) for viewer in viewers]


def _army(state: State, seat: int) -> ArmyView:
    army, content = state.armies[seat], state.content
    skills = tuple(content.skill_faces[each.name] for each in content.factions[army.faction].skills)
    return ArmyView(army.faction, army.ready_list, army.command_points, skills)


def _squad(state: State, squad: Squad) -> SquadView:
    full_health = state.profile(squad).next_health(squad.pieces) if squad.pieces else 0
    return SquadView(
        id=squad.id,
        seat=squad.seat,
        profile=squad.profile,
        pieces=squad.pieces,
        lead=squad.lead,
        facing=squad.facing,
        hexes=squad.hexes,
        stacks=tuple([post.pieces for post in posts(state, squad)]),
        health=full_health - squad.wounds,
        wounds=squad.wounds,
        lost=squad.lost,
        acted=squad.acted,
        conduct=squad.conduct,
        healed=squad.healed,
        engaged=tuple([foe.id for foe in foes(state, squad)]),
        avoiding=squad.avoiding,
        charms=squad.charms,
    )


def _footprints(state: State) -> dict[str, tuple[Hex, ...]]:
    if not isinstance(task := state.task, Turning):
        return {}
    shape = state.formation(state.squads[task.squad])
    return {facing: shape.hexes(task.to, facing) for facing in task.facings}
