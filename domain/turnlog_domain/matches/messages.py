"""What a match tells the world: replies and updates, feed entries, and its result."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from turnlog_domain import aggregates
from turnlog_domain.kernel import Refusal, known
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.events import Leaver, Place, starters
from turnlog_domain.kernel.match.lifecycle import Status


class Reply(aggregates.Reply, kw_only=True):
    """The answer to a command. What is unset is left out."""

    match: str | None
    seat: int | None
    status: Status | None = None
    waiting: tuple[int, ...] | UnsetType = UNSET
    deadlines: tuple[int | None, ...] | UnsetType = UNSET
    result: Result | UnsetType | None = UNSET
    prompt: str | None = None
    legal: Any = UNSET
    forms: Any = UNSET
    """The answers that the seat may fill in, if it has any. `legal` has an example of each."""
    game: str | None = None
    seats: list[Place] | None = None
    """With a view come the game's name and who sits where, so that it can be put into words."""
    private: bool = False
    forced: bool = False
    """With `legal`: there is only one answer, so a client may give it if its player wishes."""
    banks: tuple[int, ...] | None = None
    paused: bool = False
    voided: bool = False
    """Whether the match has been voided, so that its `result` does not count."""
    holder: str | None = None
    """With the view of a seat that was handed over: its new player, or "" for a bot."""
    draw: tuple[int, ...] | None = None
    """While a draw is on offer: the seat that offered it, and then those that have accepted."""


def barring(holder: str | None, player: str) -> Refusal | None:
    """Once a seat has been handed over, only its new holder may act for it or see its view."""
    if holder is None or (holder and holder == player):
        return None
    return Refusal("forbidden", "This seat has been handed over to someone else.")


class FeedEntry(Struct, omit_defaults=True, gc=False):
    """One commit, as a spectator may see it."""

    match: str
    game: str
    version: int
    at: int
    head: str
    prev: str
    status: Status
    waiting: tuple[int, ...]
    deadlines: tuple[int | None, ...]
    result: Result | None
    events: Any
    banks: tuple[int, ...] | None = None
    paused: bool = False


def feed_entry(match: BareMatch, previous: str, events: object) -> FeedEntry:
    lifecycle = match.lifecycle
    return FeedEntry(
        match.header.match,
        match.header.game,
        lifecycle.version,
        lifecycle.at,
        lifecycle.head,
        previous,
        lifecycle.status,
        lifecycle.waiting,
        lifecycle.deadlines,
        lifecycle.result if lifecycle.outcome else None,
        events,
        lifecycle.banks if lifecycle.clocks else None,
        lifecycle.paused,
    )


class MatchResult(Struct, frozen=True, omit_defaults=True):
    """An ended match's entry in the results stream."""

    match: str
    game: str
    status: Status
    players: tuple[str | None, ...]
    labels: dict[str, str]
    result: Result
    head: str
    rated: bool
    version: int
    at: int
    pool: str | None = None
    left: tuple[Leaver, ...] = ()
    """Those whose seats were handed over, in order. `players` has those who finished."""

    @property
    def starters(self) -> tuple[str | None, ...]:
        """By seat, the players who began the match. It is they who are rated."""
        return starters(self.players, self.left)


def result_of(match: BareMatch) -> MatchResult:
    lifecycle = match.lifecycle
    return MatchResult(
        match=match.header.match,
        game=match.header.game,
        status=lifecycle.status,
        players=lifecycle.players,
        labels=lifecycle.labels,
        result=known(lifecycle.result),
        head=lifecycle.head,
        rated=lifecycle.rated,
        version=lifecycle.version,
        at=lifecycle.at,
        pool=lifecycle.pool,
        left=lifecycle.left,
    )
