"""The events that games with hidden hands have in common, and the fold of an opening hand."""

from collections.abc import Sequence
from typing import Any, Protocol

from turnlog_domain.kernel.contract.data import Event, Viewer


class Private(Event, frozen=True):
    """The base of events that are seen by their own seat alone.

    If one tells its seat a secret, such as a role, override `reveals_to` as well.
    """

    seat: int

    def seen_by(self, viewer: Viewer) -> Event | None:
        """The whole event for its seat, and nothing for anyone else."""
        return self if viewer == self.seat else None


class CardsDrawn(Event, frozen=True):
    """For cards that go by their names. Other viewers learn only the count."""

    seat: int
    count: int
    cards: tuple[str, ...] = ()

    def seen_by(self, viewer: Viewer) -> Event:
        """The cards for their seat, and only their count for anyone else."""
        return self if viewer == self.seat else CardsDrawn(self.seat, self.count)

    def reveals_to(self, viewer: Viewer) -> bool:
        """True for the seat that drew."""
        return viewer == self.seat


class DeckShuffled(Event, frozen=True):
    """No viewer sees the order. A game extends this to say what type its cards have."""

    seat: int
    count: int
    cards: tuple[Any, ...] = ()

    def seen_by(self, viewer: Viewer) -> Event:
        return type(self)(self.seat, self.count)


class HandKept(Event, frozen=True):
    seat: int


class HandReturned(Event, frozen=True):
    seat: int


class Piles(Protocol):
    deck: list[Any]
    hand: list[Any]


class Dealt(Protocol):
    """A state in which each seat decides once whether to keep its opening hand."""

    undecided: list[int]

    @property
    def players(self) -> Sequence[Piles]: ...


def deck_shuffled(state: Dealt, event: DeckShuffled) -> None:
    state.players[event.seat].deck = list(event.cards)


def hand_kept(state: Dealt, event: HandKept) -> None:
    state.undecided.remove(event.seat)


def hand_returned(state: Dealt, event: HandReturned) -> None:
    player = state.players[event.seat]
    player.deck += player.hand
    player.hand = []
    state.undecided.remove(event.seat)
