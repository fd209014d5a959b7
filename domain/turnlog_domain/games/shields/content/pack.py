"""The pack, the match's options and what a seat brings (S1)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from turnlog_domain.games.shields.content.cards import (
    Card,
    Creature,
    Guardian,
    Shield,
    Terrain,
    card_faults,
)
from turnlog_domain.games.shields.content.faces import face, guardian_face
from turnlog_domain.kernel import (
    Content,
    Data,
    DeckList,
    Fault,
    ListReader,
    Setup,
    Text,
    ready_name,
    repeated,
    unknown,
)

MIN_CARDS = 55
MAX_CARDS = 200
MAX_COPIES = 5
GROUPS = ("shield", "terrain", "bribe", "item", "mortal", "elemental", "external")


class Options(Data, frozen=True):
    beginner: bool = False
    rounds: Annotated[int, Meta(ge=1, le=1000)] = 60


class Seat(Data, frozen=True):
    deck: DeckList | None = None
    guardian: Text | None = None


class ReadyDeck(Data, frozen=True):
    name: Text
    guardian: Text
    cards: DeckList


class Pack(Data, frozen=True):
    guardians: Annotated[tuple[Guardian, ...], Meta(min_length=1)]
    cards: tuple[Card, ...]
    decks: Annotated[tuple[ReadyDeck, ...], Meta(min_length=1)]


class ShieldsContent(Content):
    shape = Pack

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.cards = {card.name: card for card in pack.cards}
        self.creatures = {card.name: card for card in pack.cards if isinstance(card, Creature)}
        self.guardians = {guardian.name: guardian for guardian in pack.guardians}
        self.decks = {deck.name: deck for deck in pack.decks}
        self.faces = {card.name: face(card, beginner=False) for card in pack.cards}
        self.beginner_faces = {card.name: face(card, beginner=True) for card in pack.cards}
        self.guardian_faces = {each.name: guardian_face(each) for each in pack.guardians}
        ready = {deck.name: deck.cards for deck in pack.decks}
        self.lists = ListReader(self.cards, ready, groups=GROUPS, full=MIN_CARDS)
        self.stock = [
            *self.cards,
            *(name for deck in ready for name in self.lists.read(deck).cards),
        ]
        """Every card, and the ready decks' copies: what a hidden card is likely to be."""
        self.creature_stock = sorted(
            (self.creatures[name] for name in self.stock if name in self.creatures),
            key=lambda creature: creature.number,
        )

    def ready(self) -> dict[str, list[str]]:
        return {"deck": list(self.decks), "guardian": list(self.guardians)}

    def vitality(self, creatures: Iterable[str]) -> int:
        return sum(self.cards[name].number for name in creatures)

    def guardian_for(self, seat: Seat, ready: str | None) -> Guardian:
        """The one that the seat names, else its ready deck's, else the pack's first."""
        if seat.guardian and (name := ready_name(seat.guardian, self.guardians)):
            return self.guardians[name]
        return self.guardians[self.decks[ready].guardian] if ready else self.pack.guardians[0]

    def deck_faults(self, names: Sequence[str]) -> Iterator[Fault]:
        if len(names) < MIN_CARDS:
            yield Fault("", f"has {len(names)} cards, and {MIN_CARDS} is the least (S1)")
        if len(names) > MAX_CARDS:
            yield Fault("", f"has {len(names)} cards, and {MAX_CARDS} is the most (S35)")
        for name, count in Counter(names).items():
            if count > MAX_COPIES and not isinstance(self.cards[name], Shield | Terrain):
                yield Fault("", f"has {count} of {name}, and {MAX_COPIES} is the most (S1)")

    def seat_faults(self, seat: Seat, kernel: int) -> Iterator[Fault]:
        if seat.deck is not None:
            faults = self.lists.read(seat.deck, kernel).faults(self.deck_faults)
            yield from (fault.under("deck") for fault in faults)
        if seat.guardian is not None and not ready_name(seat.guardian, self.guardians):
            yield Fault("guardian", unknown("Guardian", seat.guardian, self.guardians))

    def faults(self) -> Iterator[Fault]:
        yield from repeated("guardians", (guardian.name for guardian in self.pack.guardians))
        yield from repeated("cards", (card.name for card in self.pack.cards))
        yield from repeated("decks", (deck.name for deck in self.pack.decks))
        for index, card in enumerate(self.pack.cards):
            yield from (fault.under(f"cards[{index}]") for fault in card_faults(card))
        for index, deck in enumerate(self.pack.decks):
            place = f"decks[{index}]"
            faults = self.lists.pack_faults(deck.cards, self.deck_faults)
            yield from (fault.under(f"{place}.cards") for fault in faults)
            if deck.guardian not in self.guardians:
                yield Fault(f"{place}.guardian", unknown("Guardian", deck.guardian, self.guardians))


ShieldsSetup = Setup[ShieldsContent, Options]
