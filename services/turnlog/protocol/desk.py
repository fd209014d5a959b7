"""The support desk's queries, and their answers."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from turnlog_domain.kernel import Data, Text
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.match.commands import Label, Reason
from turnlog_projections.matches import Summary
from turnlog_projections.ratings import Rating
from turnlog_projections.tournaments import TournamentSummary


class _Query(Data, frozen=True, tag=True, omit_defaults=True):
    pass


class Action(_Query, frozen=True, kw_only=True):
    """A query that does something. No match's log records it, so the projector's log does."""

    reason: Reason
    actor: Label | None = None


class GetMatch(_Query, frozen=True):
    """One match, as ListMatches shows it."""

    match: Name


class GetPlayer(_Query, frozen=True):
    """Whether a player is banned, and who has banned them or revoked their tokens."""

    player: Text


class GetTimeline(_Query, frozen=True):
    """Who sent what and when, after version `since`."""

    match: Name
    since: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=2000)] = 500


class ListSetAside(_Query, frozen=True):
    pass


class ListStuck(_Query, frozen=True):
    pass


class RetrySetAside(Action, frozen=True):
    """Has the roles try again all that they have set aside."""


class ExportPlayer(Action, frozen=True):
    player: Text


class ListWebhooks(_Query, frozen=True):
    """The oldest of those that are owed, or that have been given up on."""


class ResendWebhooks(Action, frozen=True):
    """Sends again the webhook with this id, or else all that have failed."""

    webhook: Name | None = None


DeskQuery = (
    GetMatch
    | GetPlayer
    | ListSetAside
    | ListStuck
    | RetrySetAside
    | ExportPlayer
    | ListWebhooks
    | ResendWebhooks
)
"""All but GetTimeline, which is answered like the other queries that fold a match."""


class TimelineEntry(Struct, omit_defaults=True):
    """One commit of a timeline. Times are in milliseconds."""

    version: int | None
    queued: int
    at: int
    sender: str
    command: str
    told: list[str]
    """What a spectator would have been told."""
    actor: str | None = None
    reason: str | None = None
    took: int | None = None
    """The time from when the seat was asked until its command was queued, without pauses."""
    deadline: int | None = None
    """The seat's deadline, or the earliest deadline if a timer sent the command."""
    banks: tuple[int, ...] | None = None
    door: str | None = None
    """`queue`, `gateway` or `backend`. None for a timer's command, and where the log cannot say."""
    token: str | None = None
    """The fingerprint of the token that the command was sent under."""


class Timeline(Struct):
    entries: list[TimelineEntry]
    next: int | None
    """The `since` of the next page."""


class SetAsideMatch(Struct):
    role: str
    match: str
    cause: str


class SetAsideList(Struct):
    total: int
    matches: list[SetAsideMatch]


class StuckList(Struct):
    overdue: list[Summary]
    """A time-out or a timed effect should have moved these on."""
    paused: list[Summary]


class Retried(Struct):
    tried: int


class Sanction(Struct):
    at: int
    command: str
    actor: str | None
    reason: str | None
    until: int | None


class PlayerStanding(Struct):
    name: str | None
    banned: bool
    until: int | None
    """When the ban ends, if it has an end."""
    sanctions: list[Sanction]
    """The newest bans, unbans and revocations, newest first."""
    now: int
    """The installation's time, from which to reckon a ban's end."""


class PlayerData(Struct):
    player: str
    name: str | None
    notes: Any
    log: list[Any]
    ratings: list[Rating]
    matches: list[Summary]
    tournaments: list[TournamentSummary]
    withheld_for: list[str] | UnsetType = UNSET
    """The running matches because of which `log`, or some saved lists, have been left out."""


class WebhookCounts(Struct, frozen=True):
    owed: int = 0
    given_up: int = 0
    unread: int = 0
    """Changes that have yet to be read for news."""
    wait_seconds: int = 0
    """For how long the oldest has been owed."""


class OwedWebhook(Struct):
    id: str
    type: str
    about: str
    """The match's id, or `tournament/` and a tournament's."""
    found: int
    attempts: int
    due: int | None
    """When it is next tried, or None if it has been given up on."""
    cause: str | None
    """Why its last attempt failed."""


class WebhookList(Struct):
    counts: WebhookCounts
    webhooks: list[OwedWebhook]


ANSWERS = {
    "GetMatch": Summary,
    "GetPlayer": PlayerStanding,
    "GetTimeline": Timeline,
    "ListSetAside": SetAsideList,
    "ListStuck": StuckList,
    "RetrySetAside": Retried,
    "ExportPlayer": PlayerData,
    "ListWebhooks": WebhookList,
    "ResendWebhooks": Retried,
}
