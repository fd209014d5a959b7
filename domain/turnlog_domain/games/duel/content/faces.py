"""What is printed on a card, as views carry it."""

from turnlog_domain.games.duel.content.cards import Card, FighterCard, Style
from turnlog_domain.games.duel.content.vocabulary import Stats
from turnlog_domain.games.duel.content.wording import card_text, move_text
from turnlog_domain.kernel import Data


class MoveFace(Data, frozen=True):
    name: str
    style: Style
    element: str
    cost: int
    power: int
    text: str


class Face(Data, frozen=True):
    name: str
    kind: str
    types: tuple[str, ...]
    cost: int
    value: int
    text: str
    stats: Stats | None = None
    weak: tuple[str, ...] = ()
    resists: tuple[str, ...] = ()
    moves: tuple[MoveFace, ...] = ()


def face_of(card: Card) -> Face:
    common = (card.name, card.kind, card.types, card.cost, card.value, card_text(card))
    if not isinstance(card, FighterCard):
        return Face(*common)
    moves = tuple(
        MoveFace(move.name, move.style, move.element, move.cost, move.power, move_text(move))
        for move in card.moves
    )
    return Face(*common, card.printed(), card.weak, card.resists, moves)
