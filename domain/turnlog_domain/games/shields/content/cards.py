"""The kinds of card (S5), and the effects that their texts are made of.

A card that uses these effects needs only an entry in pack.toml. To add an effect, name it in
`Effect.do`, check it in `card_faults`, word it in `faces`, and apply it in `rules.matchup`.

A card in play is known by its name alone. Copies have no ids, so none can be followed (S7).
"""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from turnlog_domain.kernel import Data, Fault, Text

Class = Literal["Mortal", "Elemental", "External"]
Taste = Literal["beer", "gold", "charm"]
Amount = Annotated[int, Meta(ge=0, le=99)]

MAX_VITALITY = 30
"""S7: what one seat's creatures on one space may add up to."""

PREY: dict[Class, Class] = {"Mortal": "Elemental", "Elemental": "External", "External": "Mortal"}
"""S16: the class against which each class's colour bonus counts."""


class Effect(Data, frozen=True, omit_defaults=True):
    """One thing that a text does in a primary match-up, if all its conditions hold."""

    do: Literal["boost", "weaken", "destroy", "protect"]
    by: Amount = 0
    against: Class | None = None
    up_to: Amount | None = None
    """Only against a creature of at most this vitality."""
    when: Literal["attacking", "defending"] | None = None


class Printed(Data, frozen=True, omit_defaults=True, tag_field="kind"):
    name: Text
    number: Amount
    """A creature's vitality, or the number printed on any other card."""


class Creature(Printed, frozen=True, tag="creature"):
    nature: Class
    bonus: Amount = 0
    ranged: Amount = 0
    command: Amount | None = None
    """A command creature's area attack (S14)."""
    likes: tuple[Taste, ...] = ()
    text: tuple[Effect, ...] = ()


class Shield(Printed, frozen=True, tag="shield"):
    pass


class Terrain(Printed, frozen=True, tag="terrain"):
    bonus: Amount = 0
    favours: Class | None = None


class Bribe(Printed, frozen=True, tag="bribe"):
    taste: Taste


class Spell(Printed, frozen=True, tag="spell"):
    text: Annotated[tuple[Effect, ...], Meta(min_length=1)]


class Item(Spell, frozen=True, tag="item"):
    pass


Card = Creature | Shield | Terrain | Bribe | Spell | Item


class Guardian(Data, frozen=True):
    name: Text
    vitality: Amount
    draw: Amount
    stones: Amount
    ahead: Annotated[int, Meta(ge=-9, le=9)] = 0
    """Added to the draw while the seat holds more lands than its enemy."""
    behind: Annotated[int, Meta(ge=-9, le=9)] = 0


def tags_of(card: Card) -> tuple[str, ...]:
    """The card's kind and, for a creature, its class and its ways of attacking from afar."""
    if not isinstance(card, Creature):
        return (type(card).__name__.lower(),)
    has = {"ranged": card.ranged > 0, "command": card.command is not None}
    return ("creature", card.nature, *(tag for tag in has if has[tag]))


def card_faults(card: Card) -> Iterator[Fault]:
    """What would make a well-formed card useless, and so is likely a slip."""
    if isinstance(card, Creature) and card.number > MAX_VITALITY:
        yield Fault("number", f"a creature over {MAX_VITALITY} could never be placed (S7)")
    if isinstance(card, Terrain) and card.favours and not card.bonus:
        yield Fault("bonus", "terrain that favours a class needs a bonus")
    for index, effect in enumerate(card.text if isinstance(card, Creature | Spell) else ()):
        takes_amount = effect.do in ("boost", "weaken")
        if takes_amount != bool(effect.by):
            need = "needs an" if takes_amount else "takes no"
            yield Fault(f"text[{index}].by", f"{effect.do} {need} amount")
