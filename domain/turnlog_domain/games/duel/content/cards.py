"""The six kinds of card, as a pack describes them (D5, D8, D15 to D19)."""

from typing import Annotated, Literal

from msgspec import Meta

from turnlog_domain.games.duel.content.vocabulary import Amount, Effect, Occasion, Passive, Stats
from turnlog_domain.kernel import Data, Text

Number = Annotated[int, Meta(ge=0, le=99)]
Style = Literal["physical", "magical", "status"]
Effects = Annotated[tuple[Effect, ...], Meta(min_length=1, max_length=4)]
Passives = Annotated[tuple[Passive, ...], Meta(min_length=1, max_length=4)]


class Move(Data, frozen=True):
    name: Text
    style: Style
    element: Text
    cost: Number
    power: Number = 0
    effects: Annotated[tuple[Effect, ...], Meta(max_length=4)] = ()

    @property
    def attacks(self) -> bool:
        return self.style != "status"


class _Card(Data, frozen=True, tag_field="kind", tag=str.lower):
    name: Text
    types: Annotated[tuple[Text, ...], Meta(min_length=1)]
    cost: Amount
    """At least 1, so that a card that returns to the hand cannot be played for ever."""
    value: Number

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


class FighterCard(_Card, frozen=True):
    """What monsters and heroes have in common."""

    hp: Amount
    eg: Number
    attack: Number
    defence: Number
    arcane: Number
    wisdom: Number
    passives: Passives
    moves: Annotated[tuple[Move, ...], Meta(min_length=1, max_length=4)]
    weak: tuple[Text, ...] = ()
    resists: tuple[Text, ...] = ()

    def printed(self) -> Stats:
        return {
            "hp": self.hp,
            "eg": self.eg,
            "attack": self.attack,
            "defence": self.defence,
            "arcane": self.arcane,
            "wisdom": self.wisdom,
            "breach": 1,
        }

    def move(self, name: str | None) -> Move | None:
        return next((move for move in self.moves if move.name == name), None)


class Monster(FighterCard, frozen=True):
    pass


class Hero(FighterCard, frozen=True):
    pass


class Spell(_Card, frozen=True):
    effects: Effects


class Secret(_Card, frozen=True):
    answers: Occasion
    effects: Effects


class Equipment(_Card, frozen=True):
    passives: Passives


class Terrain(_Card, frozen=True):
    passives: Passives


Card = Monster | Hero | Spell | Secret | Equipment | Terrain


def passives_of(card: Card) -> tuple[Passive, ...]:
    return () if isinstance(card, Spell | Secret) else card.passives
