"""A scenario's position: a deployed battle, at the start of any phase or between two actions."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, structs

from turnlog_domain.games.hexwar.board.hexes import Facing, HexName
from turnlog_domain.games.hexwar.board.terrain import Map
from turnlog_domain.games.hexwar.content.army import MAX_SQUADS
from turnlog_domain.games.hexwar.content.pack import HexwarContent, HexwarSetup
from turnlog_domain.games.hexwar.content.profiles import Charm
from turnlog_domain.games.hexwar.rules.arrival import no_footing
from turnlog_domain.games.hexwar.rules.opening import command_points
from turnlog_domain.games.hexwar.rules.reach import footing
from turnlog_domain.games.hexwar.state import SEATS, Army, Conduct, Squad, State, TurnPhase
from turnlog_domain.games.hexwar.versions import VERSIONS
from turnlog_domain.kernel import Data, Fault, FaultsError, Text, known, ready_name, reject, unknown

SeatNumber = Literal[0, 1]
Tally = Annotated[int, Meta(ge=0, le=100)]

OPEN_GROUND = Map("Open ground", ("." * 16,) * 13)


class Placed(Data, frozen=True):
    """Squads are numbered from 0, in the order given. `pieces` is the full squad if left out."""

    seat: SeatNumber
    profile: Text
    at: HexName
    facing: Facing = "east"
    pieces: Annotated[int, Meta(ge=1)] | None = None
    wounds: Tally = 0
    lost: Tally = 0
    acted: bool = False
    conduct: Conduct | None = None
    healed: bool = False
    avoiding: tuple[int, ...] = ()
    charms: Annotated[tuple[Charm, ...], Meta(max_length=12)] = ()


class Position(Data, frozen=True):
    squads: Annotated[tuple[Placed, ...], Meta(max_length=2 * MAX_SQUADS)]
    map: Text | Map | None = None
    round: Annotated[int, Meta(ge=1)] = 1
    first: SeatNumber = 0
    active: SeatNumber = 0
    phase: TurnPhase = "activation"
    command_points: tuple[Tally, Tally] | None = None


def arrange(setup: HexwarSetup, position: Position) -> State:
    content = setup.content
    drawn = _map(content, position.map or setup.options.map or OPEN_GROUND)
    reject(_faults(setup, position))
    state = State(
        content,
        setup.options,
        VERSIONS[setup.rules],
        drawn,
        armies=[],
        squads=[_squad(content, number, each) for number, each in enumerate(position.squads)],
        first=position.first,
        round=position.round,
        active=position.active,
        phase=position.phase,
    )
    for seat in SEATS:
        own = [state.profile(squad) for squad in state.squads if squad.seat == seat]
        given = position.command_points
        points = given[seat] if given else command_points(setup.options, own)
        state.armies.append(Army(content.faction_of[own[0].name].name, points))
    reject(
        fault.under(f"squads[{squad.id}]")
        for squad, placed in zip(state.squads, position.squads, strict=True)
        for fault in _set_down(state, squad, placed)
    )
    return state


def _map(content: HexwarContent, wanted: str | Map) -> Map:
    if isinstance(wanted, Map):
        reject(fault.under("map") for fault in wanted.faults())
        return wanted.compact()
    if found := content.map_named(wanted):
        return found
    raise FaultsError([Fault("map", unknown("map", wanted, content.maps))])


def _faults(setup: HexwarSetup, position: Position) -> Iterator[Fault]:
    profiles = setup.content.profiles
    if position.round > setup.options.rounds:
        yield Fault("round", f"the battle has {setup.options.rounds} rounds")
    if {placed.seat for placed in position.squads} != set(SEATS):
        yield Fault("squads", "each seat needs a squad")
    for number, placed in enumerate(position.squads):
        if not ready_name(placed.profile, profiles):
            yield Fault(f"squads[{number}].profile", unknown("profile", placed.profile, profiles))


def _squad(content: HexwarContent, number: int, placed: Placed) -> Squad:
    profile = content.profiles[known(ready_name(placed.profile, content.profiles))]
    given = structs.asdict(placed)
    given.update(profile=profile.name, pieces=placed.pieces or profile.pieces)
    del given["at"]  # `_set_down` checks it, once every squad exists.
    return Squad(number, **given)


def _set_down(state: State, squad: Squad, placed: Placed) -> Iterator[Fault]:
    """Put the squad on the field, or say why it cannot be there."""
    profile = state.profile(squad)
    if squad.pieces > profile.pieces:
        yield Fault("pieces", f"{profile.name} has at most {profile.pieces}")
        return
    if squad.wounds >= profile.next_health(squad.pieces):
        yield Fault("wounds", "so many would have killed the piece")
    if squad.lost > profile.pieces - squad.pieces:
        yield Fault("lost", "is more than the squad is short of")
    enemies = {each.id for each in state.squads if each.seat != squad.seat}
    if squad.avoiding and not ("flier" in profile.traits and enemies.issuperset(squad.avoiding)):
        yield Fault("avoiding", "is for a flier, and lists the numbers of enemy squads")
    shape = state.formation(squad)
    if refusal := no_footing(state, squad, placed.at):
        yield Fault("at", refusal.message)
    elif placed.facing not in shape.within(footing(state, squad)).facings(placed.at):
        yield Fault("facing", f"the whole squad cannot stand at {placed.at} facing {placed.facing}")
    else:
        squad.lead, squad.hexes = placed.at, shape.hexes(placed.at, placed.facing)
