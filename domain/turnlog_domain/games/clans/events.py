"""What can happen. All of it is public but for a faction's traits."""

from typing import Literal

from turnlog_domain.games.clans.board import Building, Cell, Find, Path, TileKind
from turnlog_domain.games.clans.content.shape import Kind, Trait
from turnlog_domain.games.clans.state import Fighter, Phase
from turnlog_domain.kernel import Event, Viewer

BattleResult = Literal["attacker_won", "defender_won", "retreated", "undecided"]


class Telltale(Event, frozen=True):
    """The base of events with a number that hints to other seats at a faction's traits (C3)."""

    seat: int

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer != self.seat


class ClanSettled(Event, frozen=True, omit_defaults=True):
    seat: int
    name: str
    fortress: Cell
    gold: int
    faction: str
    traits: tuple[Trait, ...] = ()

    def seen_by(self, viewer: Viewer) -> Event:
        if viewer == self.seat:
            return self
        return ClanSettled(self.seat, self.name, self.fortress, self.gold, self.faction)


class FirstClanDrawn(Event, frozen=True):
    seat: int


class TurnBegan(Event, frozen=True):
    seat: int
    turn: int


class IncomePaid(Telltale, frozen=True):
    gold: int


class TeamArrived(Event, frozen=True):
    """A new miner team appears in the clan's fortress."""

    seat: int
    group: int
    soldier: int
    hp: int


class PhaseBegan(Event, frozen=True):
    """`steps` are for each group that moves in this phase."""

    seat: int
    phase: Phase
    steps: int


class TurnEnded(Event, frozen=True):
    seat: int


class GroupMoved(Event, frozen=True):
    seat: int
    group: int
    path: Path


class TileRevealed(Event, frozen=True):
    seat: int
    group: int
    cell: Cell
    find: Find


class EventDrawn(Event, frozen=True):
    """Its effects follow as events of their own."""

    seat: int
    name: str
    text: str


class GoldChanged(Event, frozen=True):
    seat: int
    change: int


class TeamWounded(Event, frozen=True):
    seat: int
    group: int
    damage: int


class TeamLost(Event, frozen=True):
    seat: int
    group: int


class TeamSentHome(Event, frozen=True):
    seat: int
    group: int


class GoldTaken(Event, frozen=True):
    seat: int
    group: int
    cell: Cell
    gold: int


class MineFounded(Event, frozen=True):
    seat: int
    group: int
    cell: Cell


class FoundationClaimed(Event, frozen=True):
    seat: int
    cell: Cell


class BuildingRaised(Telltale, frozen=True):
    cell: Cell
    building: Building
    cost: int


class BuildingUpgraded(Telltale, frozen=True):
    cell: Cell
    building: Building
    cost: int


class MaxHpChanged(Event, frozen=True):
    """For all the clan's soldiers of one kind."""

    seat: int
    kind: Kind
    change: int


class SquadFormed(Event, frozen=True):
    seat: int
    group: int
    barracks: Cell
    cell: Cell
    steps: int


class SoldierRecruited(Telltale, frozen=True):
    group: int
    soldier: int
    kind: Kind
    hp: int
    cost: int


class GroupHealed(Event, frozen=True):
    """Each of its soldiers heals up to `hp`."""

    seat: int
    group: int
    hp: int


class TileSeized(Event, frozen=True):
    """`was` is what the clan `loser` had there."""

    seat: int
    cell: Cell
    loser: int
    was: TileKind


class BattleBegan(Event, frozen=True):
    """`seats` and `groups` name the attacker first."""

    cell: Cell
    seats: tuple[int, int]
    groups: tuple[int, int]


class RoundBegan(Event, frozen=True):
    round: int
    order: tuple[Fighter, ...]


class TacticAdopted(Event, frozen=True):
    seat: int


class SoldierStruck(Telltale, frozen=True):
    striker: Fighter
    target: Fighter
    damage: int


class SoldierSplashed(Event, frozen=True):
    target: Fighter
    damage: int


class SoldierGuarded(Event, frozen=True):
    soldier: Fighter


class SoldierHealed(Event, frozen=True):
    priest: Fighter
    target: Fighter
    hp: int


class SoldierFell(Event, frozen=True):
    soldier: Fighter


class BattleResolved(Event, frozen=True):
    """`seats` and `groups` name the attacker first. A losing group is gone."""

    cell: Cell
    seats: tuple[int, int]
    groups: tuple[int, int]
    result: BattleResult


class TileTaken(Event, frozen=True):
    """A victorious attacker moves in."""

    seat: int
    group: int
    cell: Cell


class ClanEliminated(Event, frozen=True):
    """`by` is null for a clan that resigned or ran out of time."""

    seat: int
    by: int | None


class TurnLimitReached(Event, frozen=True):
    pass
