"""What is printed on a card, with its abilities put into English."""

import functools

from turnlog_domain.games.tiles.board import SIDES, Side, Sides
from turnlog_domain.games.tiles.content.cards import Ability, Card, Kind
from turnlog_domain.kernel import Data
from turnlog_domain.kernel.contract.prose import counted

_EFFECTS: dict[Kind, str] = {
    "Shadow": "only a Renegade can flip it for {rounds}",
    "Berserker": "+1 on every side for {rounds}",
    "Sage": "gains +1 on a random side every round",
    "Mace": "fights through one wall, but not through two",
    "Wall": "stops fights across its {sides}",
    "Spy": "lies face down for {rounds}, then is revealed and fights",
    "Magnet": "the next seat must place beside it, unless it sacrifices",
    "Traitor": "shows the next seat's colour for {rounds}, then turns to its player's and fights",
    "Renegade": "ignores Shadows, Berserkers, Maces, Magnets and Vampires",
    "Vampire": "neighbours of another colour have −1 on every side",
    "Phantom": "leaves the board after {rounds}",
}


class Face(Data, frozen=True):
    """A card as it is printed."""

    id: str
    level: int
    sides: Sides
    sum: int
    abilities: tuple[Ability, ...] = ()
    walls: tuple[Side, ...] = ()
    text: str = ""


def face(card: Card) -> Face:
    if not card.abilities:
        return Face(card.id, card.level, card.sides, sum(card.sides))
    walls, text = _walls_and_text(card.abilities)
    return Face(card.id, card.level, card.sides, sum(card.sides), card.abilities, walls, text)


@functools.lru_cache(maxsize=2048)
def _walls_and_text(abilities: tuple[Ability, ...]) -> tuple[tuple[Side, ...], str]:
    """Cached by abilities, which recur, whereas cards are generated afresh for each match."""
    walls = tuple(side for side in SIDES if any(side in each.sides for each in abilities))
    return walls, " ".join(map(describe, abilities))


def describe(ability: Ability) -> str:
    sides = f"{' and '.join(ability.sides)} {'edge' if len(ability.sides) == 1 else 'edges'}"
    rounds = counted(ability.rounds or 0, "round")
    effect = _EFFECTS[ability.type].format(rounds=rounds, sides=sides)
    return f"{ability.type}: {effect}."
