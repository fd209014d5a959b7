"""The pack, and the deck that a seat brings (D1)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from turnlog_domain.games.duel.content.cards import (
    Card,
    FighterCard,
    Hero,
    Secret,
    Spell,
    passives_of,
)
from turnlog_domain.games.duel.content.faces import face_of
from turnlog_domain.games.duel.content.grammar import card_faults
from turnlog_domain.games.duel.content.vocabulary import Boost
from turnlog_domain.games.duel.rules.payment import MAX_TYPES, Points
from turnlog_domain.kernel import (
    Content,
    Data,
    DeckList,
    Fault,
    ListReader,
    Setup,
    Text,
    repeated,
)
from turnlog_domain.kernel.contract.game import Nothing

MIN_CARDS = 40
MAX_CARDS = 50
MAX_COPIES = 4
KINDS = ("monster", "hero", "spell", "secret", "equipment", "terrain")


class Seat(Data, frozen=True):
    deck: DeckList | None = None


class ReadyDeck(Data, frozen=True):
    name: Text
    cards: DeckList


class Pack(Data, frozen=True):
    types: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=MAX_TYPES)]
    cards: tuple[Card, ...]
    decks: Annotated[tuple[ReadyDeck, ...], Meta(min_length=1)]


class DuelContent(Content):
    """Every table here is by name."""

    shape = Pack

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.cards = {card.name: card for card in pack.cards}
        self.fighters = {card.name: card for card in pack.cards if isinstance(card, FighterCard)}
        self.spells = {card.name: card for card in pack.cards if isinstance(card, Spell)}
        self.secrets = {card.name: card for card in pack.cards if isinstance(card, Secret)}
        self.faces = {card.name: face_of(card) for card in pack.cards}
        self.auras = {card.name: _auras(card) for card in pack.cards}
        self.type_bits = {name: 1 << place for place, name in enumerate(pack.types)}
        self.costs = {card.name: Points(self._bits(card), card.cost) for card in pack.cards}
        self.values = {card.name: Points(self._bits(card), card.value) for card in pack.cards}
        ready = {deck.name: deck.cards for deck in pack.decks}
        self.lists = ListReader(self.cards, ready, groups=(*KINDS, *pack.types), full=MIN_CARDS)
        self.decks = {name: self.lists.read(name).cards for name in ready}

    def ready(self) -> dict[str, list[str]]:
        return {"deck": list(self.decks)}

    def deck_faults(self, names: Sequence[str]) -> Iterator[Fault]:
        if not MIN_CARDS <= len(names) <= MAX_CARDS:
            yield Fault("", f"has {len(names)} cards, not {MIN_CARDS} to {MAX_CARDS} (D1)")
        for name, count in Counter(names).items():
            most = 1 if isinstance(self.cards[name], Hero) else MAX_COPIES
            if count > most:
                yield Fault("", f"has {count} of {name}, and {most} is the most (D1)")

    def faults(self) -> Iterator[Fault]:
        pack = self.pack
        yield from repeated("types", pack.types)
        yield from repeated("cards", (card.name for card in pack.cards))
        yield from repeated("decks", (deck.name for deck in pack.decks))
        for index, card in enumerate(pack.cards):
            yield from (fault.under(f"cards[{index}]") for fault in card_faults(card, pack.types))
        for index, deck in enumerate(pack.decks):
            faults = self.lists.pack_faults(deck.cards, self.deck_faults)
            yield from (fault.under(f"decks[{index}].cards") for fault in faults)

    def _bits(self, card: Card) -> int:
        return sum(bit for name, bit in self.type_bits.items() if name in card.types)


def _auras(card: Card) -> tuple[Boost, ...]:
    """The boosts that hold for as long as the card is on the field."""
    lasting = (passive.then for passive in passives_of(card) if passive.when == "always")
    return tuple(effect for effect in lasting if isinstance(effect, Boost))


DuelSetup = Setup[DuelContent, Nothing]
