"""A scenario's position: a phase that has already begun, outside any battle."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from turnlog_domain.games.clans.board import SIZE, Cell
from turnlog_domain.games.clans.content.pack import ClansSetup, PlayerName
from turnlog_domain.games.clans.content.shape import Kind, Positive
from turnlog_domain.games.clans.rules.estate import ROOM, TOP_LEVEL, Estate, max_hp
from turnlog_domain.games.clans.scenarios import sketch
from turnlog_domain.games.clans.state import Clan, Group, Phase, Soldier, State
from turnlog_domain.games.clans.versions import VERSIONS
from turnlog_domain.kernel import Data, Fault, reject, unknown

Count = Annotated[int, Meta(ge=0, le=1_000_000)]


class Wounded(Data, frozen=True):
    kind: Kind
    hp: Positive


class PlacedGroup(Data, frozen=True):
    """A miner team, unless `soldiers` says otherwise."""

    seat: int
    cell: Cell
    soldiers: Annotated[
        tuple[Kind | Wounded, ...], Meta(min_length=1, max_length=ROOM[TOP_LEVEL])
    ] = ("miner",)
    barracks: Cell | None = None
    took_gold: bool = False


class PlacedClan(Data, frozen=True):
    name: PlayerName = ""
    faction: str | None = None
    gold: Count | None = None
    reveals: Count = 0
    foundations_found: Count = 0


class Position(Data, frozen=True):
    map: Annotated[tuple[str, ...], Meta(max_length=SIZE)] = ()
    groups: Annotated[tuple[PlacedGroup, ...], Meta(max_length=40)] = ()
    clans: tuple[PlacedClan, ...] = ()
    turn: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    first: int = 0
    to_move: int = 0
    phase: Phase = "miners"


def arrange(setup: ClansSetup, position: Position) -> State:
    tiles = sketch.read_map(position.map, setup.seats)
    reject(_faults(setup, position))
    state = State(
        setup.content,
        setup.options,
        VERSIONS[setup.rules],
        tiles=tiles,
        first=position.first,
        turn=position.turn,
        to_move=position.to_move,
        phase=position.phase,
    )
    for seat in range(setup.seats):
        given = position.clans[seat] if seat < len(position.clans) else PlacedClan()
        state.clans.append(_clan(state, seat, given))
    for placed in position.groups:
        _add_group(state, placed)
    reject(
        fault.under(f"groups[{index}]")
        for index, group in enumerate(state.groups.values())
        for fault in _group_faults(state, group)
    )
    return state


def _clan(state: State, seat: int, given: PlacedClan) -> Clan:
    content = state.content
    (fortress,) = Estate(state.tiles, seat).held("fortress")
    return Clan(
        name=given.name or content.pack.clan_names[seat],
        fortress=fortress,
        faction=given.faction,
        traits=() if given.faction is None else content.factions[given.faction].traits,
        gold=content.numbers.starting_gold if given.gold is None else given.gold,
        reveals=given.reveals,
        foundations_found=given.foundations_found,
    )


def _add_group(state: State, placed: PlacedGroup) -> None:
    soldiers = []
    for given in placed.soldiers:
        kind = given.kind if isinstance(given, Wounded) else given
        most = max_hp(state, placed.seat, kind)
        hp = given.hp if isinstance(given, Wounded) else most
        soldiers.append(Soldier(state.next_soldier, kind, hp, most))
        state.next_soldier += 1
    team = soldiers[0].kind == "miner"
    moving = placed.seat == state.to_move and state.phase == ("miners" if team else "army")
    state.groups[state.next_group] = Group(
        id=state.next_group,
        seat=placed.seat,
        cell=placed.cell,
        team=team,
        soldiers=soldiers,
        steps=state.content.numbers.steps if moving else 0,
        took_gold=placed.took_gold,
        barracks=placed.barracks,
    )
    state.next_group += 1


def _faults(setup: ClansSetup, position: Position) -> Iterator[Fault]:
    seats = {"first": position.first, "to_move": position.to_move}
    seats |= {f"groups[{index}].seat": group.seat for index, group in enumerate(position.groups)}
    for place, seat in seats.items():
        if not 0 <= seat < setup.seats:
            yield Fault(place, f"this match has seats 0 to {setup.seats - 1}")
    if (turns := setup.options.turns) and position.turn > turns:
        yield Fault("turn", f"this match has {turns} turns (C2)")
    if len(position.clans) > setup.seats:
        yield Fault("clans", f"this match has {setup.seats} clans")
    names = setup.content.factions
    for index, clan in enumerate(position.clans):
        if clan.faction is not None and clan.faction not in names:
            yield Fault(f"clans[{index}].faction", unknown("faction", clan.faction, names))


def _group_faults(state: State, group: Group) -> Iterator[Fault]:
    earlier = [other for other in state.groups.values() if other.id < group.id]
    tile = state.tiles.get(group.cell)
    if tile is None:
        yield Fault("cell", "a group stands on a revealed tile (C8)")
    elif tile.kind == "fortress":
        if tile.owner != group.seat:
            yield Fault("cell", "no group starts in an enemy fortress (C22)")
    elif any(other.cell == group.cell for other in earlier):
        yield Fault("cell", "only a fortress holds more than one group (C9)")
    for index, soldier in enumerate(group.soldiers):
        if soldier.kind == "miner" and len(group.soldiers) > 1:
            yield Fault(f"soldiers[{index}]", "a miner team is one soldier, by itself (C19)")
        if soldier.hp > soldier.max_hp:
            yield Fault(f"soldiers[{index}].hp", f"its maximum is {soldier.max_hp}")
    if group.barracks is not None:
        if group.team or group.barracks not in Estate(state.tiles, group.seat).held("barracks"):
            yield Fault("barracks", "only a squad has one, and it is its own clan's (C14)")
        elif any(other.barracks == group.barracks for other in earlier):
            yield Fault("barracks", "a Barracks forms one squad (C14)")
