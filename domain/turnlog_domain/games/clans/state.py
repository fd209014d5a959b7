"""The state of a match. An unknown tile is simply absent: nothing is drawn for it yet (C7)."""

from collections.abc import Iterator
from typing import Literal

from msgspec import field

from turnlog_domain.games.clans.board import Cell, Tile
from turnlog_domain.games.clans.content.pack import ClansContent, Options
from turnlog_domain.games.clans.content.shape import Kind, Trait
from turnlog_domain.games.clans.versions import Rulings
from turnlog_domain.kernel import Data, Record

Phase = Literal["miners", "buildings", "army"]


class Soldier(Record, array_like=True, gc=False):
    id: int
    kind: Kind
    hp: int
    max_hp: int


class Group(Record, array_like=True):
    """A squad, or a miner team, which holds one soldier of the kind `miner` (C19)."""

    id: int
    seat: int
    cell: Cell
    team: bool
    soldiers: list[Soldier]
    steps: int = 0
    took_gold: bool = False
    barracks: Cell | None = None

    @property
    def hp(self) -> int:
        return sum(soldier.hp for soldier in self.soldiers)

    def soldier(self, number: int) -> Soldier | None:
        return next((soldier for soldier in self.soldiers if soldier.id == number), None)


class Fighter(Data, frozen=True):
    """Names a soldier in a way that still makes sense once it has fallen."""

    seat: int
    id: int
    kind: Kind


class Battle(Record):
    """The attacker stands on the tile that it came from until it has won (C21)."""

    cell: Cell
    attacker: int
    defender: int
    round: int = 0
    queue: list[Fighter] = field(default_factory=list)
    """Who has yet to act in this round, in order."""
    guarding: list[int] = field(default_factory=list)
    on_tactic: list[int] = field(default_factory=list)
    """The seats that have handed the battle to the default tactic."""


class Clan(Record):
    name: str
    fortress: Cell
    faction: str | None
    traits: tuple[Trait, ...]
    """The only secret in the game (C3)."""
    gold: int
    reveals: int = 0
    foundations_found: int = 0
    kinds_recruited: list[Kind] = field(default_factory=list)


class State(Record):
    content: ClansContent
    options: Options
    rulings: Rulings
    clans: list[Clan] = field(default_factory=list)
    tiles: dict[Cell, Tile] = field(default_factory=dict)
    groups: dict[int, Group] = field(default_factory=dict)
    next_group: int = 1
    next_soldier: int = 1
    first: int = 0
    turn: int = 0
    to_move: int = 0
    phase: Phase | None = None
    """None between one clan's turn and the next's."""
    recruited: bool = False
    battle: Battle | None = None
    out: list[int] = field(default_factory=list)
    """The seats that are out, the first one out first."""
    limit_reached: bool = False

    def seats_in(self) -> list[int]:
        return [seat for seat in range(len(self.clans)) if seat not in self.out]

    def groups_of(self, seat: int) -> list[Group]:
        return [group for group in self.groups.values() if group.seat == seat]

    def teams(self, seat: int) -> list[Group]:
        return [group for group in self.groups.values() if group.seat == seat and group.team]

    def squads(self, seat: int) -> list[Group]:
        return [group for group in self.groups.values() if group.seat == seat and not group.team]

    def soldiers(self, seat: int) -> Iterator[Soldier]:
        """The clan's army, which miners are no part of (C26)."""
        return (soldier for squad in self.squads(seat) for soldier in squad.soldiers)

    def army_size(self, seat: int) -> int:
        return sum(len(squad.soldiers) for squad in self.squads(seat))

    def groups_at(self, cell: Cell) -> list[Group]:
        return [group for group in self.groups.values() if group.cell == cell]

    def sides(self, battle: Battle, seat: int) -> tuple[Group, Group]:
        """The seat's group in the battle, and its enemy."""
        attacker, defender = self.groups[battle.attacker], self.groups[battle.defender]
        return (attacker, defender) if attacker.seat == seat else (defender, attacker)
