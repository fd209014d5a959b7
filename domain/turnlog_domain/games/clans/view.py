"""What one viewer may see: the revealed map, every group, and its own faction's traits (C3, C7)."""

from collections.abc import Sequence

from msgspec import structs

from turnlog_domain.games.clans.board import BUILDINGS, SIZE, Building, Cell, TileKind
from turnlog_domain.games.clans.content import faces
from turnlog_domain.games.clans.content.shape import RECRUITS, Kind, Trait
from turnlog_domain.games.clans.rules import battle, ending, factions, turn
from turnlog_domain.games.clans.rules.estate import ROOM, Estate
from turnlog_domain.games.clans.state import Battle, Fighter, Group, Phase, State
from turnlog_domain.kernel import Data, Viewer


class TileView(Data, frozen=True):
    cell: Cell
    kind: TileKind
    owner: int | None
    level: int


class SoldierView(Data, frozen=True):
    id: int
    kind: Kind
    hp: int
    max_hp: int


class GroupView(Data, frozen=True):
    id: int
    seat: int
    cell: Cell
    team: bool
    soldiers: tuple[SoldierView, ...]
    steps: int
    took_gold: bool
    barracks: Cell | None
    places: int
    """0 for a team, and for a squad whose Barracks is gone."""


class ClanView(Data, frozen=True):
    name: str
    faction: str | None
    fortress: Cell
    gold: int
    mines: int
    soldiers: int
    inn_seats: int
    reveals: int
    foundations_found: int


class BattleView(Data, frozen=True):
    """`attacker` and `defender` are groups, `guarding` soldiers, and `on_tactic` seats."""

    cell: Cell
    attacker: int
    defender: int
    round: int
    rounds: int
    queue: tuple[Fighter, ...]
    """Who has yet to act in this round. The first is acting now."""
    guarding: tuple[int, ...]
    on_tactic: tuple[int, ...]


class OwnView(Data, frozen=True):
    """The viewer's faction, and its income and prices with that faction counted in."""

    traits: tuple[Trait, ...]
    advantages: tuple[str, ...]
    """Those of its faction, and then any that it has as the middle clan (C31)."""
    drawbacks: tuple[str, ...]
    income: int
    build_costs: dict[Building, int]
    upgrade_costs: dict[Building, int]
    recruit_costs: dict[Kind, int]


class View(Data, frozen=True):
    seat: Viewer
    size: int
    turn: int
    turns: int | None
    first: int
    to_move: int
    phase: Phase | None
    recruited: bool
    board: tuple[TileView, ...]
    """The revealed tiles. Every other tile is unknown."""
    groups: tuple[GroupView, ...]
    clans: tuple[ClanView, ...]
    out: tuple[int, ...]
    scores: tuple[int, ...]
    battle: BattleView | None
    own: OwnView | None
    catalogue: faces.Catalogue


def view(state: State, viewer: Viewer) -> View:
    estates = list(enumerate(Estate(state.tiles, seat) for seat in range(len(state.clans))))
    return View(
        seat=viewer,
        size=SIZE,
        turn=state.turn,
        turns=state.options.turns,
        first=state.first,
        to_move=state.to_move,
        phase=state.phase,
        recruited=state.recruited,
        board=tuple(TileView(at, t.kind, t.owner, t.level) for at, t in state.tiles.items()),
        groups=tuple(_group(state, group) for group in state.groups.values()),
        clans=tuple(_clan(state, seat, estate) for seat, estate in estates),
        out=tuple(state.out),
        scores=tuple(ending.points_of(state, seat, estate) for seat, estate in estates),
        battle=_battle(state.battle) if state.battle else None,
        own=None if viewer is None else _own(state, viewer),
        catalogue=state.content.catalogue,
    )


def views(state: State, viewers: Sequence[Viewer]) -> list[View]:
    public = view(state, None)
    return [
        public if seat is None else structs.replace(public, seat=seat, own=_own(state, seat))
        for seat in viewers
    ]


def _group(state: State, group: Group) -> GroupView:
    return GroupView(
        id=group.id,
        seat=group.seat,
        cell=group.cell,
        team=group.team,
        soldiers=tuple(SoldierView(s.id, s.kind, s.hp, s.max_hp) for s in group.soldiers),
        steps=group.steps,
        took_gold=group.took_gold,
        barracks=group.barracks,
        places=ROOM[state.tiles[group.barracks].level] if group.barracks else 0,
    )


def _clan(state: State, seat: int, estate: Estate) -> ClanView:
    clan = state.clans[seat]
    return ClanView(
        name=clan.name,
        faction=clan.faction,
        fortress=clan.fortress,
        gold=clan.gold,
        mines=estate.count("mine"),
        soldiers=state.army_size(seat),
        inn_seats=estate.room("inn"),
        reveals=clan.reveals,
        foundations_found=clan.foundations_found,
    )


def _battle(fight: Battle) -> BattleView:
    return BattleView(
        cell=fight.cell,
        attacker=fight.attacker,
        defender=fight.defender,
        round=fight.round,
        rounds=battle.ROUNDS,
        queue=tuple(fight.queue),
        guarding=tuple(fight.guarding),
        on_tactic=tuple(fight.on_tactic),
    )


def _own(state: State, seat: int) -> OwnView:
    traits = factions.traits_of(state, seat)
    return OwnView(
        traits=state.clans[seat].traits,
        advantages=tuple(faces.trait_text(trait) for trait in traits if trait.helps),
        drawbacks=tuple(faces.trait_text(trait) for trait in traits if not trait.helps),
        income=0 if seat in state.out else turn.income(state, seat),
        build_costs={kind: factions.build_cost(state, seat, kind) for kind in BUILDINGS},
        upgrade_costs={kind: factions.upgrade_cost(state, seat, kind) for kind in BUILDINGS},
        recruit_costs={kind: factions.recruit_cost(state, seat, kind) for kind in RECRUITS},
    )
