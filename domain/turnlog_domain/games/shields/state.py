"""The whole position, hidden parts included. Lists of two are by seat."""

from typing import Literal

from msgspec import field

from turnlog_domain.games.shields.board import LANDS, Space, home_of
from turnlog_domain.games.shields.content import Options, ShieldsContent
from turnlog_domain.kernel import Data, Record

MOST_VITALITY = 30

Phase = Literal["redraw", "draw", "organise", "initiative", "move", "terrain"]
Stage = Literal["command", "primary", "window", "secondary", "total", "retreat"]


class Stack(Record):
    """One seat's cards on one space. Creatures are kept sorted, so their order tells nothing."""

    creatures: list[str] = field(default_factory=list)
    shield: str | None = None
    turned: bool = False


class Ground(Data, frozen=True):
    """The terrain on a land."""

    owner: int
    card: str
    face_down: bool = False


class Outline(Data, frozen=True):
    """What the enemy sees of a stack (S7)."""

    space: Space
    creatures: int
    shield: str | None


class Screen(Record):
    """While seats organise, what the enemy saw when the phase began, and how far this seat is."""

    hand: int
    unseen: int
    strongholds: tuple[Outline, ...]
    placing: bool = False
    """Taking back comes first: once a seat has placed or discarded, it takes nothing back."""
    done: bool = False


class Player(Record):
    guardian: str = ""
    deck_name: str | None = None
    stones: int = 0
    deck: list[str] = field(default_factory=list)
    top_shown: bool = False
    hand: list[str] = field(default_factory=list)
    """Kept sorted."""
    stacks: dict[Space, Stack] = field(default_factory=dict)
    discards: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    """Discards that the enemy never saw."""
    trophies: list[str] = field(default_factory=list)
    screen: Screen | None = None
    fought: set[str] = field(default_factory=set)


class Fighter(Record):
    """A creature that has been shown in this battle."""

    card: str
    role: Literal["command", "primary", "ranged", "secondary", "unplayed"]
    fate: Literal["standing", "beaten", "bribed"] = "standing"
    pressure: int = 0
    """The vitality of its primary opponent and of the secondary attackers on it (S18)."""


class Side(Record):
    waiting: list[str]
    """The combat hand: the creatures not yet shown (S13)."""
    line: list[Fighter] = field(default_factory=list)
    chosen: bool = False
    pick: str | None = None
    front: int = 0
    """The place in `line` of the creature in the present match-up."""
    aid: list[str] = field(default_factory=list)
    """The ranged attackers, spells and items added to the present match-up."""

    def survivors(self) -> list[str]:
        return self.waiting + [each.card for each in self.line if each.fate == "standing"]


class Battle(Record):
    space: Space
    attacker: int
    fallbacks: tuple[Space, ...]
    """Where the attacker came from, then where its move began (S20)."""
    sides: list[Side]
    stage: Stage = "command"
    to_act: int = 0
    passes: int = 0
    loser: int = 0


class Assault(Record):
    """An attack on a Guardian (S22)."""

    attacker: int
    waiting: list[str]
    facing: str | None = None
    met: list[str] = field(default_factory=list)
    beaten: list[str] = field(default_factory=list)
    boost: int = 0


class Verdict(Data, frozen=True):
    winner: int | None
    reason: str


class State(Record):
    content: ShieldsContent
    options: Options
    players: list[Player]
    grounds: dict[Space, Ground] = field(default_factory=dict)
    round: int = 1
    phase: Phase = "redraw"
    undecided: list[int] = field(default_factory=list)
    """The seats that have yet to decide on a redraw."""
    to_move: int = 0
    battle: Battle | None = None
    assault: Assault | None = None
    bare: list[list[Space]] = field(default_factory=lambda: [[], []])
    """In the terrain phase, the lands that each seat has yet to settle."""
    verdict: Verdict | None = None

    def shielded(self, seat: int, space: Space) -> bool:
        stack = self.players[seat].stacks.get(space)
        return stack is not None and stack.shield is not None

    def owner(self, space: Space) -> int:
        """S4."""
        home = home_of(space)
        if self.shielded(1 - home, space):
            return 1 - home
        ground = self.grounds.get(space)
        return home if ground is None or self.shielded(home, space) else ground.owner

    def lands(self, seat: int) -> int:
        return sum(self.owner(space) == seat for space in LANDS)

    def has_room(self, seat: int, space: Space, vitality: int) -> bool:
        """S7."""
        stack = self.players[seat].stacks.get(space)
        present = self.content.vitality(stack.creatures) if stack else 0
        return present + vitality <= MOST_VITALITY
