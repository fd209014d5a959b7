"""The queue protocol's messages. docs/protocol.md explains them."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from turnlog_domain.kernel import Data, Refusal, Text
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.match.commands import Label, Labels
from turnlog_domain.kernel.match.events import Place
from turnlog_domain.kernel.match.lifecycle import Status

BODY_LIMIT = 64 * 1024
ALL_BACKLOG = 4096
PLAYER = "player/"


def backlog_limit(partitions: int) -> int:
    """The length of a command stream at which senders hold back moves, and at half, all else."""
    return max(256, ALL_BACKLOG // partitions)


def stream_of(player: str) -> str:
    """The name of a player's log. A match's is its id, which cannot have a slash."""
    return PLAYER + player


Count = Annotated[int, Meta(ge=0)]
Cursor = Annotated[str, Meta(max_length=32_000)]
Audience = int | Literal["spectator", "public", "owner"]
"""Whom an update is for. `public` gets no view, and `owner` is a player's own."""
TimerKind = Literal["effect", "clock", "idle"]


class Envelope(Data, frozen=True, omit_defaults=True):
    """A command on its way to a match."""

    id: Name
    match: Name
    command: Raw
    seat: Count | None = None
    reply_to: Name | None = None
    expect: Count | None = None
    observe: bool = False
    actor: Label | None = None
    traceparent: Label | None = None

    @property
    def stream(self) -> str:
        return self.match


class PlayerEnvelope(Data, frozen=True, omit_defaults=True):
    """A command on its way to a player."""

    id: Name
    player: Text
    command: Raw
    reply_to: Name | None = None
    actor: Label | None = None
    observe: bool = False
    """It changes nothing: a player's reply always has the view."""
    traceparent: Label | None = None
    seat: ClassVar[None] = None

    @property
    def stream(self) -> str:
        return stream_of(self.player)


class Alarm(Data, frozen=True, omit_defaults=True):
    """Tells a worker to look at one of a match's timers. It does nothing unless that is due."""

    timer: TimerKind
    match: Name
    traceparent: Label | None = None

    @property
    def stream(self) -> str:
        return self.match


class Reply(Struct, omit_defaults=True, gc=False):
    """The answer to a command. What is unset is left out."""

    id: str | None
    match: str | None
    seat: int | None
    ok: bool
    version: int
    head: str | None = None
    status: Status | None = None
    waiting: tuple[int, ...] | UnsetType = UNSET
    deadlines: tuple[int | None, ...] | UnsetType = UNSET
    result: Result | UnsetType | None = UNSET
    events: Any = UNSET
    error: Refusal | None = None
    view: Any = UNSET
    prompt: str | None = None
    legal: Any = UNSET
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
    player: str | None = None
    """In place of `match` and `seat`, for a player's command."""
    prev: str | None = None
    """In an update, the head before it."""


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


class DeadLetter(Struct):
    stream: str
    entry: str
    code: str
    reason: str
    start: str
    """The start of the entry's body."""


class Query(Data, frozen=True, tag=True, omit_defaults=True):
    pass


class ListGames(Query, frozen=True):
    pass


class ListMatches(Query, frozen=True):
    """Newest first. `cursor` is the `next` of the page before."""

    status: Status | None = None
    game: Text | None = None
    player: Text | None = None
    limit: Annotated[int, Meta(ge=1, le=500)] = 50
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{13} [!-~]{1,128}$")] | None = None
    label: Labels | None = None
    """The matches that have all of these."""
    private: bool | None = None


class GetView(Query, frozen=True):
    match: Name
    seat: Count | None = None


class GetRatings(Query, frozen=True):
    """Best first. With no `game`, every game's."""

    game: Text | None = None
    player: Text | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    pool: Name | None = None
    cursor: Cursor | None = None


class GetStats(Query, frozen=True):
    game: Text | None = None


class ExportMatch(Query, frozen=True):
    match: Name
    limit: Annotated[int, Meta(ge=1, le=2000)] = 500
    cursor: Count | None = None


class ListChanges(Query, frozen=True):
    """Each match's latest change, from the beginning or from the `next` of an earlier page."""

    cursor: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200
    of: Literal["matches", "players"] = "matches"


class GetNames(Query, frozen=True):
    players: Annotated[tuple[Text, ...], Meta(max_length=200)]


class GetProjection(Query, frozen=True):
    name: Text
    key: Label


AnyQuery = (
    ListGames
    | ListMatches
    | GetView
    | GetRatings
    | GetStats
    | ExportMatch
    | ListChanges
    | GetProjection
    | GetNames
)


class QueryEnvelope(Data, frozen=True):
    id: Name
    reply_to: Name
    query: AnyQuery


class QueryReply(Struct, omit_defaults=True):
    id: str | None
    ok: bool
    data: Any = UNSET
    error: Refusal | None = None
