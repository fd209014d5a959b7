"""The part of a match's state that is the same in every game. Folding it needs no rules."""

from typing import Any, Literal

from msgspec import field

from turnlog_domain.kernel.contract.data import Record
from turnlog_domain.kernel.contract.outcome import Outcome, Result
from turnlog_domain.kernel.log.records import Commit, Equipped
from turnlog_domain.kernel.match.clocks import Countdown, SeatClock
from turnlog_domain.kernel.match.commands import Clock, ResumeMatch
from turnlog_domain.kernel.match.events import (
    Leaver,
    Place,
    starters,
)
from turnlog_domain.kernel.match.guests import is_guest
from turnlog_domain.kernel.match.offer import DrawOffer

Status = Literal["open", "playing", "resolving", "finished", "aborted"]


class Lifecycle(Record):
    version: int = 0
    head: str = ""
    """The last commit's, and so empty at version 0."""
    length: int = 0
    """The bytes of all its commits."""
    created: int = 0
    at: int = 0
    acted: int = 0
    """When a seat last sent a command that was accepted."""
    unanswered: int = 0
    """How many times a seat has run out of time since then."""
    resumed: int = 0
    """When the last pause ended."""
    played: bool = False
    """Whether any seat has acted since play started, or the match was adjudicated."""
    streams: int = 0
    """How many dice streams are spent. Commits that roll nothing cannot shift later dice."""

    options: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    clock: Clock | None = None
    seeded: bool = False
    friendly: bool = False
    """Whether its host kept it off the ladder."""
    rate_guests: bool = True
    abort_unplayed: bool = False
    fixed_seats: bool = False
    first_mover: int | None = None
    pool: str | None = None
    private: bool = False
    places: list[Place] = field(default_factory=list)
    left: tuple[Leaver, ...] = ()
    """Those whose seats were handed over, in order. `places` has whoever sits there now."""
    bots: frozenset[int] = frozenset()
    """The seats that bots play."""
    left_open: frozenset[int] = frozenset()
    """The seats for which the host gave nothing."""
    collected: frozenset[int] = frozenset()
    """Those of them that play with their player's collection."""
    collectors: frozenset[str] = frozenset()
    """The players who had registered when they sat down, in a game that has collections."""
    entropy: list[str | None] = field(default_factory=list)
    """By seat; None until it has joined."""

    started: bool = False
    waiting: tuple[int, ...] = ()
    changed: list[int] = field(default_factory=list)
    """By seat, the version at which its question was last put, replaced or closed."""
    moves: list[int] = field(default_factory=list)
    """By seat, how many of its own commands have been accepted in play."""
    resigned: tuple[int, ...] = ()
    draw: DrawOffer | None = None
    draw_offers: tuple[tuple[int, int], ...] = ()
    """The seat and the version of each offer so far."""
    paused: bool = False
    clocks: list[SeatClock] = field(default_factory=list)
    countdown: Countdown | None = None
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
        return tuple([place.player for place in self.places])

    @property
    def starters(self) -> tuple[str | None, ...]:
        return starters(self.players, self.left)

    def holder(self, seat: int | None) -> str | None:
        """The player who alone holds a seat that was handed over, or "" for a bot. Else None."""
        if seat is not None and any(each.seat == seat for each in self.left):
            return self.places[seat].player or ""
        return None

    @property
    def rated(self) -> bool:
        sides = set((self.outcome and self.outcome.teams) or range(len(self.places)))
        contested = self.played and len(sides) > 1 and self.status != "aborted"
        has_barred_guest = not self.rate_guests and any(map(is_guest, self.starters))
        is_friendly = self.seeded or self.friendly or has_barred_guest
        return contested and not is_friendly and None not in self.starters

    @property
    def banks(self) -> tuple[int, ...] | None:
        """Each seat's milliseconds as of the last commit, in a match that has banks."""
        if self.clock and self.clock.bank_seconds:
            return tuple(clock.bank_at(self.at) for clock in self.clocks)
        return None

    def overdue(self, now: int) -> list[int]:
        return [seat for seat, due in enumerate(self.deadlines) if due is not None and due <= now]

    def collected_with(self, equipped: Equipped) -> frozenset[int]:
        """`collected`, with the seats that have just been taken with these collections."""
        return self.collected.union(
            seat
            for seat in self.left_open
            if (own := equipped.get(self.places[seat].player or ""))
            and own.items() <= (self.places[seat].brings or {}).items()
        )

    def close(self, commit: Commit[Any, Any], head: str, length: int) -> None:
        """Take in what a commit of this many bytes records besides its events."""
        self.length += length
        self.version = version = commit.version
        self.head = head
        self.at = commit.at
        self.created = self.created or commit.at
        if commit.seat is not None:
            self.acted, self.unanswered = commit.at, 0
            if self.waiting:
                self.played = True
                self.moves[commit.seat] += 1
        elif type(commit.command) is ResumeMatch:
            self.resumed = commit.at
        if commit.equipped:
            self.collectors = self.collectors.union(commit.equipped)
            self.collected = self.collected_with(commit.equipped)
        if self.draw and not self.draw.outlasts(commit):
            self.draw = None
        if commit.dice:
            self.streams = commit.dice
        for seat in self.waiting:
            if seat not in commit.waiting:
                self.changed[seat] = version
        for seat in commit.asked:
            self.changed[seat] = version
        if self.clocks:
            self._run_clocks(commit)
        if self.countdown:
            self._run_countdown(self.countdown, commit)
        self.waiting = commit.waiting

    def _run_clocks(self, commit: Commit[Any, Any]) -> None:
        """A clock stops when a command is queued, and starts when its question is committed.

        So no seat pays for our time. One that still has its old question keeps its deadline.
        """
        for seat, clock in enumerate(self.clocks):
            if seat in self.waiting and (seat in commit.asked or seat not in commit.waiting):
                if seat == commit.seat:
                    clock.silences = 0
                    clock.end_question(commit.queued, commit.earns)
                elif clock.since is not None:  # A clock that stood still has earned nothing.
                    clock.end_question(commit.queued)
            if self.paused or self.countdown:
                clock.stop(commit.queued)
            elif seat in commit.waiting and clock.since is None:
                clock.since = commit.at
        self.deadlines = tuple([clock.deadline for clock in self.clocks])

    def _run_countdown(self, countdown: Countdown, commit: Commit[Any, Any]) -> None:
        if self.paused:
            countdown.stop(commit.queued)
        else:
            countdown.start(commit.at)
        seats = range(len(self.places))
        self.deadlines = tuple([countdown.due if s in commit.waiting else None for s in seats])
