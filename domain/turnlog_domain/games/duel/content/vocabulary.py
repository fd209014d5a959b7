"""The triggers, targets and effects of which every card's abilities are made.

A card that uses these words needs only an entry in pack.toml. To add a word, declare it here (an
effect also in the union `FighterEffect` or `SeatEffect`), put it into English in `wording`, and say
where it may stand in `grammar`. Then carry it out: a trigger in `rules.cascade`, a target in
`rules.targets`, and an effect in `rules.effects`.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from turnlog_domain.kernel import Data, Text

Amount = Annotated[int, Meta(ge=1, le=99)]
Stat = Literal["hp", "eg", "attack", "defence", "arcane", "wisdom", "breach"]
"""The six stats of D8, and the number of shields that an attack destroys (D14)."""
Stats = dict[Stat, int]
FieldStats = dict[int, Stats]
"""The stats of every fighter on the field, by its number."""

Trigger = Literal[
    "always", "arrives", "turn_start", "turn_end", "strikes", "breaches", "hurt", "falls"
]
"""When a passive acts."""

Occasion = Literal["summon", "spell", "move", "attack", "secret"]
"""What a secret can answer (D17)."""

Target = Literal[
    "self", "ally", "enemy", "rival", "defender", "allies", "other_allies", "enemies", "everyone"
]
GROUPS: tuple[Target, ...] = ("allies", "other_allies", "enemies", "everyone")
PICKED: tuple[Target, ...] = ("ally", "enemy")
"""The targets that a seat picks as it acts."""


class _Word(Data, frozen=True, tag_field="effect", tag=str.lower):
    pass


class OnFighters(_Word, frozen=True, kw_only=True):
    target: Target
    only: Text | None = None
    """Narrows a group to the fighters of one type."""


class Damage(OnFighters, frozen=True):
    amount: Amount


class Heal(OnFighters, frozen=True):
    amount: Amount


class Recharge(OnFighters, frozen=True):
    amount: Amount


class Drain(OnFighters, frozen=True):
    amount: Amount


class Boost(OnFighters, frozen=True):
    stat: Stat
    amount: Annotated[int, Meta(ge=-99, le=99)]
    this_turn: bool = False


class Destroy(OnFighters, frozen=True):
    pass


class Dismiss(OnFighters, frozen=True):
    pass


class OnSeat(_Word, frozen=True):
    amount: Amount = 1
    target: Literal["you", "opponent"] = "you"


class Draw(OnSeat, frozen=True):
    pass


class Discard(OnSeat, frozen=True):
    pass


class Channel(OnSeat, frozen=True):
    pass


class Fortify(OnSeat, frozen=True):
    pass


class Cancel(_Word, frozen=True):
    pass


FighterEffect = Damage | Heal | Recharge | Drain | Boost | Destroy | Dismiss
SeatEffect = Draw | Discard | Channel | Fortify
Effect = FighterEffect | SeatEffect | Cancel


class Passive(Data, frozen=True):
    when: Trigger
    then: Effect


def targets_of(effects: Iterable[Effect]) -> list[Target]:
    return [effect.target for effect in effects if isinstance(effect, OnFighters)]


def pick_of(effects: Iterable[Effect]) -> Target | None:
    """What a seat must pick for these effects, if anything."""
    return next((target for target in targets_of(effects) if target in PICKED), None)
