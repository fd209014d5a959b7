"""The whole position, hidden parts included. Lists of two are by seat."""

from typing import Literal

from msgspec import field

from turnlog_domain.games.shields.board import LANDS, SEATS, STRONGHOLDS, Space, home_of
from turnlog_domain.games.shields.content.cards import MAX_VITALITY, Guardian
from turnlog_domain.games.shields.content.pack import Options, ShieldsContent
from turnlog_domain.games.shields.versions import Rulings
from turnlog_domain.kernel import Data, Record, illegal

NO_ROOM = illegal("S7", f"Your creatures on one space total at most {MAX_VITALITY} vitality.")

Phase = Literal["redraw", "draw", "organise", "initiative", "move", "terrain"]
Stage = Literal["command", "primary", "window", "secondary", "total", "retreat"]
Role = Literal["command", "primary", "ranged", "secondary", "unplayed"]
Fate = Literal["standing", "beaten", "bribed"]
Reason = Literal["lands", "guardian", "trophies", "round_limit"]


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
    """Set once the seat has placed or discarded a card."""
    done: bool = False
    taken_back: int = 0
    """How often the seat has picked up a stronghold in this phase (S27)."""
    commands: int = 0
    """How often it has done that, or placed or discarded a card."""


class Player(Record):
    guardian: str = ""
    deck_name: str | None = None
    stones: int = 0
    deck: list[str] = field(default_factory=list)
    top_shown: bool = False
    hand: list[str] = field(default_factory=list)
    """The hand is kept sorted, so that its order tells nothing."""
    stacks: dict[Space, Stack] = field(default_factory=dict)
    discards: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    """Discards that the enemy never saw."""
    trophies: list[str] = field(default_factory=list)
    screen: Screen | None = None
    fought: set[str] = field(default_factory=set)
    """For statistics: the cards shown or played in a battle, or sent against the Guardian."""


class Fighter(Record):
    """A creature that has been shown in this battle."""

    card: str
    role: Role
    fate: Fate = "standing"
    pressure: int = 0
    """The vitality of its primary opponent and of the secondary attackers on it (S18)."""


class Side(Record):
    """One seat's part in a battle. Its stack on the board always holds just its survivors."""

    waiting: list[str]
    """The combat hand: the creatures not yet shown (S13)."""
    line: list[Fighter] = field(default_factory=list)
    chosen: bool = False
    pick: str | None = None
    front: int = 0
    """The place in `line` of the creature in the present match-up."""
    aid: list[str] = field(default_factory=list)
    """The ranged attackers, bribes, spells and items added to the present match-up."""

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
    loser: int | None = None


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
    reason: Reason


class State(Record):
    content: ShieldsContent
    options: Options
    rulings: Rulings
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
    kernel: int = 1
    """The match's `Setup.kernel`, which says how the deal reads a list."""

    def guardian(self, seat: int) -> Guardian:
        return self.content.guardians[self.players[seat].guardian]

    def shielded(self, seat: int, space: Space) -> bool:
        stack = self.players[seat].stacks.get(space)
        return stack is not None and stack.shield is not None

    def owner(self, space: Space) -> int:
        """The seat that owns a space (S4). An attacker's shield counts only after battle (S28)."""
        battle = self.battle
        attacker = battle.attacker if battle and battle.space == space else None
        for seat in SEATS:
            if seat != attacker and self.shielded(seat, space):
                return seat
        ground = self.grounds.get(space)
        return ground.owner if ground else home_of(space)

    def lands(self, seat: int) -> int:
        return sum(self.owner(space) == seat for space in LANDS)

    def has_room(self, seat: int, space: Space, vitality: int) -> bool:
        """Whether so much more vitality fits within the seat's limit for the space (S7)."""
        stack = self.players[seat].stacks.get(space)
        present = self.content.vitality(stack.creatures) if stack else 0
        return present + vitality <= MAX_VITALITY

    def outlines(self, seat: int) -> tuple[Outline, ...]:
        """What the enemy may see of a seat's strongholds."""
        stacks = self.players[seat].stacks
        return tuple(
            Outline(space, len(stacks[space].creatures), stacks[space].shield)
            for space in STRONGHOLDS[seat]
            if space in stacks
        )
