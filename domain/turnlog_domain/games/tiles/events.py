"""What can happen, and how much of it each viewer sees."""

from turnlog_domain.games.tiles.board import Cell, Edge, Side
from turnlog_domain.games.tiles.content.cards import Card, Kind
from turnlog_domain.kernel import Event, Private, Reveal, Viewer
from turnlog_domain.kernel.contract import hands
from turnlog_domain.kernel.contract.hands import HandKept as HandKept
from turnlog_domain.kernel.contract.hands import HandReturned as HandReturned


class BoardLaid(Event, frozen=True):
    walls: tuple[Edge, ...]
    first: int


class DeckChosen(Private, frozen=True):
    """`level` is the player level of a generated deck, and null for a seat's own."""

    level: int | None


class DeckShuffled(hands.DeckShuffled, frozen=True):
    cards: tuple[Card, ...] = ()


class CardsDrawn(Event, frozen=True):
    seat: int
    count: int
    cards: tuple[Card, ...] = ()

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else CardsDrawn(self.seat, self.count)

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer == self.seat


class TurnStarted(Event, frozen=True):
    seat: int


class TurnSkipped(Event, frozen=True):
    seat: int


class CardSacrificed(Event, frozen=True):
    cell: Cell


class CardPlaced(Event, frozen=True):
    """Other viewers get no `card` for a Spy, only the rounds that it stays `hidden_for`."""

    seat: int
    cell: Cell
    owner: int
    card: Card | None
    hidden_for: int = 0

    def seen_by(self, viewer: Viewer) -> Event:
        if self.hidden_for and viewer != self.seat:
            return CardPlaced(self.seat, self.cell, self.owner, None, self.hidden_for)
        return self

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer != self.seat


class CardsExchanged(Reveal, frozen=True):
    seat: int
    cards: tuple[Card, ...]


class SeatPassed(Event, frozen=True):
    """A pass `counts` towards the end only with no counter on the board (T26)."""

    seat: int
    counts: bool


class TileFlipped(Event, frozen=True):
    cell: Cell
    owner: int


class BonusScored(Event, frozen=True):
    seat: int
    half_points: int


class MagnetSet(Event, frozen=True):
    cell: Cell


class CounterDropped(Event, frozen=True):
    cell: Cell
    ability: Kind
    rounds: int


class AbilityEnded(Event, frozen=True):
    cell: Cell
    ability: Kind


class SageGrew(Event, frozen=True):
    cell: Cell
    side: Side


class SpyRevealed(Reveal, frozen=True):
    cell: Cell
    card: Card


class TraitorTurned(Event, frozen=True):
    cell: Cell
    owner: int


class PhantomLeft(Event, frozen=True):
    cell: Cell


class SeatRetired(Event, frozen=True):
    seat: int
