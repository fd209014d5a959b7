"""What a pack says about a squad, a spell and a command skill.

To add an ability, declare it here, word it in `faces`, and apply it: an `Effect` of a spell or
skill (which joins that union) in `rules.effects`, a `Trait` in `rules.reach` or `rules.arrival`,
and a number for attacks in `rules.attacks`.
"""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from turnlog_domain.games.hexwar.board.formation import MAX_HEXES, Shape
from turnlog_domain.kernel import Data, Fault, Text

Need = Annotated[int, Meta(ge=2, le=6)]
Defence = Annotated[int, Meta(ge=2, le=9)]
Bonus = Annotated[int, Meta(ge=0, le=6)]
Count = Annotated[int, Meta(ge=1, le=12)]
Range = Annotated[int, Meta(ge=1, le=25)]
Health = Annotated[int, Meta(ge=1, le=100)]
Points = Annotated[int, Meta(ge=1, le=3500)]

Role = Literal["line", "elite", "general", "behemoth"]
Trait = Literal["cavalry", "large", "flier", "swimmer", "climber", "burrower"]
Stat = Literal["move", "hit", "might", "toughness", "morale"]


class Weapon(Data, frozen=True, omit_defaults=True):
    attacks: Count = 1
    hit: Need | None = None
    """Left out for a weapon that always hits."""
    range: Range = 1
    piercing: Bonus = 0
    might: Bonus = 0
    damage: Count = 1


class Captain(Data, frozen=True):
    """One of the squad's pieces, with numbers of its own."""

    name: Text
    points: Points
    health: Health
    attacks: Count


class Profile(Data, frozen=True, omit_defaults=True, cache_hash=True):
    """A squad as a list buys it. `points` and `health` are those of one piece."""

    name: Text
    role: Role
    points: Points
    move: Count
    health: Health
    toughness: Defence
    morale: Need
    melee: Weapon
    shot: Weapon | None = None
    pieces: Annotated[int, Meta(ge=1, le=24)] = 1
    stack: Annotated[int, Meta(ge=1, le=6)] = 1
    size: Annotated[int, Meta(ge=1, le=MAX_HEXES)] = 1
    """The hexes that one piece fills."""
    shape: Shape = "block"
    traits: tuple[Trait, ...] = ()
    captain: Captain | None = None
    shield: Need | None = None
    armour: Defence | None = None
    ward: Need | None = None
    charge: Bonus = 0
    counter_charge: Need | None = None
    emergency_heal: Health | None = None
    spells: Annotated[tuple[Text, ...], Meta(max_length=6)] = ()
    dispel: Range | None = None
    command_points: Bonus = 0

    @property
    def cost(self) -> int:
        return self.worth(self.pieces)

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.role, *self.traits, *(("ranged",) if self.shot else ()))

    @property
    def bulky(self) -> bool:
        """Whether a forest hinders it in melee (H22)."""
        return self.role == "behemoth" or "large" in self.traits or "cavalry" in self.traits

    def movement(self, charms: tuple["Charm", ...]) -> int:
        return max(1, self.move + boost(charms, "move"))

    def worth(self, pieces: int) -> int:
        """The points of the last so many pieces, of which the captain is one."""
        if self.captain and pieces:
            return self.captain.points + self.points * (pieces - 1)
        return self.points * pieces

    def next_health(self, pieces: int) -> int:
        """The full health of the piece that dies next, when so many are left (H16)."""
        return self.captain.health if self.captain and pieces == 1 else self.health

    def hexes_filled(self, pieces: int) -> int:
        return -(-pieces // self.stack) * self.size

    def faults(self) -> Iterator[Fault]:
        if self.size > 1 and (self.role != "behemoth" or self.pieces > 1):
            yield Fault("size", "only a lone behemoth fills more than one hex (H1)")
        if (filled := self.hexes_filled(self.pieces)) > MAX_HEXES:
            yield Fault("pieces", f"fill {filled} hexes, and {MAX_HEXES} is the most (H2)")
        if self.role in ("general", "behemoth") and self.pieces > 1:
            yield Fault("pieces", f"a {self.role} is a squad of one piece (H25)")
        if self.command_points and self.role != "general":
            yield Fault("command_points", "only a general adds command points (H4)")


class Blast(Data, frozen=True, tag=True):
    """An attack on an enemy that always hits."""

    dice: Count
    piercing: Bonus = 0
    might: Bonus = 0
    damage: Count = 1


class Mend(Data, frozen=True, tag=True):
    """Gives health back to a friend's wounded piece."""

    health: Health


class Boost(Data, frozen=True, tag=True):
    """Changes a number for some turns, counting this one: a friend's up, or an enemy's down."""

    stat: Stat
    by: Annotated[int, Meta(ge=-6, le=6)]
    turns: Count


Effect = Blast | Mend | Boost


def is_hostile(effect: Effect) -> bool:
    return isinstance(effect, Blast) or (isinstance(effect, Boost) and effect.by < 0)


class Spell(Data, frozen=True):
    name: Text
    number: Annotated[int, Meta(ge=2, le=12)]
    range: Range
    effect: Effect


class Skill(Data, frozen=True):
    name: Text
    cost: Count
    effect: Effect


class Charm(Data, frozen=True):
    """A boost that lies on a squad, under the name of its spell or skill."""

    name: Text
    stat: Stat
    by: Annotated[int, Meta(ge=-6, le=6)]
    turns: Count


def boost(charms: tuple[Charm, ...], stat: Stat) -> int:
    return sum([charm.by for charm in charms if charm.stat == stat]) if charms else 0
