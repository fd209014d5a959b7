"""The queue protocol's messages. docs/protocol.md explains them."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct

from turnlog.protocol.desk import DeskQuery, GetTimeline
from turnlog_domain.kernel import Data, Refusal, Text
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.match.commands import Label, Labels
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_domain.tournaments import aggregate as tournaments

BODY_LIMIT = 64 * 1024
ALL_BACKLOG = 4096
NEEDS_ARCHIVE = "needs the archive, which is away"
UNREADABLE = "The match cannot be read"
"""How the refusal of a query starts, if one match's log is at fault."""


def backlog_limit(partitions: int) -> int:
    """The length of a command stream at which senders hold back moves, and at half, all else."""
    return max(256, ALL_BACKLOG // partitions)


Count = Annotated[int, Meta(ge=0)]
Position = Annotated[str, Meta(pattern=r"^[0-9]{13} [!-~]{1,128}$")]
Cursor = Annotated[str, Meta(max_length=32_000)]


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
    cursor: Position | None = None
    label: Labels | None = None
    """The matches that have all of these."""
    private: bool | None = None
    running_first: bool = False
    """Put the matches that have not ended before those that have."""


class ListTournaments(Query, frozen=True):
    """Newest first. `cursor` is the `next` of the page before."""

    status: tournaments.Status | None = None
    game: Text | None = None
    player: Text | None = None
    """The tournaments that they have entered, even if they then withdrew."""
    limit: Annotated[int, Meta(ge=1, le=500)] = 50
    cursor: Position | None = None


class GetView(Query, frozen=True):
    match: Name
    seat: Count | None = None


class GetEvents(Query, frozen=True):
    """A match's public events after version `since` and up to `until`, a page at a time."""

    match: Name
    since: Count = 0
    until: Count | None = None
    turns: bool = False
    """Also say who was to act after each commit, and by when."""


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


class ExportTournament(Query, frozen=True):
    tournament: Name
    limit: Annotated[int, Meta(ge=1, le=2000)] = 500
    cursor: Count | None = None


class ListChanges(Query, frozen=True):
    """Each match's latest change, from the beginning or from the `next` of an earlier page."""

    cursor: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200
    of: Literal["matches", "players"] = "matches"


class ListResults(Query, frozen=True):
    """Every result, oldest first, from the beginning or from the `next` of an earlier page."""

    cursor: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200


class ListVoids(Query, frozen=True):
    """Every voided match, in the order of the voids, from the beginning or from a page's `next`."""

    cursor: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200


class GetNames(Query, frozen=True):
    players: Annotated[tuple[Text, ...], Meta(max_length=200)]


class GetProjection(Query, frozen=True):
    name: Text
    key: Label


AnyQuery = (
    ListGames
    | ListMatches
    | ListTournaments
    | GetView
    | GetRatings
    | GetStats
    | ExportMatch
    | ExportTournament
    | ListChanges
    | GetProjection
    | GetNames
    | GetEvents
    | ListResults
    | ListVoids
    | GetTimeline
    | DeskQuery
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
