"""The events that every game has."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET, UnsetType

from turnlog_domain.kernel.contract.data import Data, Event, Name, Text, Viewer
from turnlog_domain.kernel.contract.outcome import Outcome
from turnlog_domain.kernel.match.commands import Clock, Seconds


class Place(Data, frozen=True, omit_defaults=True):
    """A seat as it was laid: whom it is for, and the deck or army given for it."""

    player: Text | None = None
    bot: Name | None = None
    brings: dict[str, Any] | None = None

    def public(self) -> "Place":
        return Place(self.player, self.bot)


class Leaver(Data, frozen=True):
    """Who had a seat until it was handed over."""

    seat: int
    player: str | None


def starters(players: Sequence[str | None], left: Sequence[Leaver]) -> tuple[str | None, ...]:
    """By seat, the players who began a match, given those who are there now."""
    first = {each.seat: each.player for each in reversed(left)}
    return tuple(first.get(seat, player) for seat, player in enumerate(players))


class MatchCreated(Event, frozen=True):
    commitment: str
    game: str
    rules: int
    pack: str
    options: dict[str, Any]
    seats: tuple[Place, ...]
    clock: Clock | None
    seeded: bool
    labels: dict[str, str] | None = None
    rated: bool | UnsetType = UNSET
    pool: str | UnsetType = UNSET
    private: bool | UnsetType = UNSET
    abort_unplayed: bool | UnsetType = UNSET
    rate_guests: bool | UnsetType = UNSET
    fixed_seats: bool | UnsetType = UNSET
    first_mover: int | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> Event:
        seats = tuple(place.public() for place in self.seats)
        public = (self.commitment, self.game, self.rules, self.pack, self.options)
        hosting = (self.rated, self.pool, self.private)
        fairness = (self.abort_unplayed, self.rate_guests, self.fixed_seats)
        terms = (seats, self.clock, self.seeded, None)
        return MatchCreated(*public, *terms, *hosting, *fairness, first_mover=self.first_mover)


class SeatJoined(Event, frozen=True, omit_defaults=True):
    seat: int
    player: str | None
    brings: dict[str, Any] | None = None
    entropy: str = ""

    def seen_by(self, viewer: Viewer) -> Event:
        return SeatJoined(self.seat, self.player)


class MatchStarted(Event, frozen=True):
    pass


class SeatResigned(Event, frozen=True):
    seat: int


class DrawOffered(Event, frozen=True):
    seat: int


class DrawAccepted(Event, frozen=True):
    seat: int


class DrawDeclined(Event, frozen=True):
    seat: int


DRAW_EVENTS = (DrawOffered, DrawAccepted, DrawDeclined)


class SeatHandedOver(Event, frozen=True):
    seat: int
    player: str | None
    bot: str | None


class SeatTimedOut(Event, frozen=True):
    seat: int


class CountdownStarted(Event, frozen=True):
    """A question that has a length of its own has been put."""

    seconds: Seconds


class CountdownEnded(Event, frozen=True):
    expired: bool
    """If true its defaults follow. Otherwise the question was over before its time was up."""


class ClocksRestarted(Event, frozen=True):
    pass


class MatchPaused(Event, frozen=True):
    pass


class MatchResumed(Event, frozen=True):
    pass


class TimeAdded(Event, frozen=True):
    seat: int
    seconds: int


class MatchAdjudicated(Event, frozen=True):
    reason: str


class MatchEnded(Event, frozen=True):
    outcome: Outcome
    secret: str
    entropy: tuple[str, ...]
