"""The part of a match's state that is the same in every game. Folding it needs no rules."""

from typing import Any, Literal

from msgspec import field

from turnlog_domain.kernel.contract.data import Record
from turnlog_domain.kernel.contract.fold import Fold
from turnlog_domain.kernel.contract.outcome import Outcome, Result
from turnlog_domain.kernel.log.records import Commit
from turnlog_domain.kernel.match.commands import Clock
from turnlog_domain.kernel.match.events import (
    ClocksRestarted,
    MatchCreated,
    MatchEnded,
    MatchStarted,
    Place,
    SeatJoined,
    SeatResigned,
    SeatTimedOut,
)

Status = Literal["open", "playing", "resolving", "finished", "aborted"]


class Lifecycle(Record):
    version: int = 0
    head: str = ""
    """The last commit's, and so empty at version 0."""
    created: int = 0
    at: int = 0
    acted: int = 0
    """When a seat last sent a command that was accepted."""
    played: bool = False
    """Whether any seat has done so since play started."""
    streams: int = 0
    """How many dice streams are spent. Commits that roll nothing cannot shift later dice."""

    options: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    clock: Clock | None = None
    seeded: bool = False
    places: list[Place] = field(default_factory=list)
    bots: frozenset[int] = frozenset()
    """The seats that bots play."""
    entropy: list[str | None] = field(default_factory=list)
    """By seat; None until it has joined."""

    started: bool = False
    waiting: tuple[int, ...] = ()
    changed: list[int] = field(default_factory=list)
    """By seat, the version at which its question was last put, replaced or closed."""
    deadlines: tuple[int | None, ...] = ()
    outcome: Outcome | None = None

    @property
    def status(self) -> Status:
        if self.outcome is not None:
            return "finished" if self.outcome.ranks else "aborted"
        if self.waiting:
            return "playing"
        return "resolving" if self.started else "open"

    @property
    def result(self) -> Result | None:
        return self.outcome.result() if self.outcome else None

    @property
    def players(self) -> tuple[str | None, ...]:
        return tuple(place.player for place in self.places)

    @property
    def rated(self) -> bool:
        contested = self.played and len(self.places) > 1 and self.status != "aborted"
        return contested and not self.seeded and None not in self.players

    def overdue(self, now: int) -> list[int]:
        return [seat for seat, due in enumerate(self.deadlines) if due is not None and due <= now]

    def close(self, commit: Commit[Any, Any], head: str) -> None:
        """Take in what a commit records besides its events."""
        self.version = version = commit.version
        self.head = head
        self.at = commit.at
        self.created = self.created or commit.at
        if commit.seat is not None:
            self.acted = commit.at
            self.played = self.played or bool(self.waiting)
        if commit.dice:
            self.streams = commit.dice
        for seat in self.waiting:
            if seat not in commit.waiting:
                self.changed[seat] = version
        for seat in commit.asked:
            self.changed[seat] = version
        self.waiting = commit.waiting
        if self.clock:
            self._set_clocks(commit.asked, commit.at + 1000 * self.clock.move_seconds)

    def _set_clocks(self, asked: tuple[int, ...], fresh: int) -> None:
        """A seat that still has its old question keeps its deadline."""
        self.deadlines = tuple(
            None if seat not in self.waiting else fresh if seat in asked or due is None else due
            for seat, due in enumerate(self.deadlines)
        )


fold = Fold[Lifecycle]()
fold.ignore(SeatResigned, SeatTimedOut)


@fold.on(MatchCreated)
def match_created(lifecycle: Lifecycle, event: MatchCreated) -> None:
    lifecycle.options = event.options
    lifecycle.labels = event.labels or {}
    lifecycle.clock = event.clock
    lifecycle.seeded = event.seeded
    lifecycle.places = list(event.seats)
    lifecycle.bots = frozenset([seat for seat, place in enumerate(event.seats) if place.bot])
    lifecycle.entropy = [None] * len(event.seats)
    lifecycle.changed = [0] * len(event.seats)
    lifecycle.deadlines = (None,) * len(event.seats)


@fold.on(SeatJoined)
def seat_joined(lifecycle: Lifecycle, event: SeatJoined) -> None:
    place = lifecycle.places[event.seat]
    lifecycle.places[event.seat] = Place(event.player, place.bot, event.brings or place.brings)
    lifecycle.entropy[event.seat] = event.entropy


@fold.on(MatchStarted)
def match_started(lifecycle: Lifecycle, event: MatchStarted) -> None:
    lifecycle.started = True


@fold.on(ClocksRestarted)
def clocks_restarted(lifecycle: Lifecycle, event: ClocksRestarted) -> None:
    lifecycle.deadlines = (None,) * len(lifecycle.places)


@fold.on(MatchEnded)
def match_ended(lifecycle: Lifecycle, event: MatchEnded) -> None:
    lifecycle.outcome = event.outcome
