"""The list of matches, and the index that pages it under any mix of filters."""

import itertools
from collections.abc import Iterable
from typing import get_args

import msgspec
from msgspec import Struct

from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_projections.projection import Projection, Writes

_encode = msgspec.json.Encoder().encode
_RUNNING = ("open", "playing", "resolving")
_BEFORE = {"open": (), **dict.fromkeys(get_args(Status)[1:], _RUNNING)}
"""The statuses that a match may have had before each one."""


class Summary(Struct, frozen=True):
    match: str
    game: str
    status: Status
    version: int
    created: int
    updated: int
    players: tuple[str | None, ...]
    bots: tuple[str | None, ...]
    labels: dict[str, str]
    result: Result | None


class MatchList(Projection):
    name = "matches"
    tables = ("matches", "index")

    def apply(self, match: BareMatch, earlier: Status | None, writes: Writes) -> None:
        summary = summary_of(match)
        writes.rows["matches"][summary.match] = _encode(summary)
        if earlier == summary.status != "open":  # Only an open match gains players.
            return
        index = writes.indexes["index"]
        former = [earlier] if earlier else _BEFORE[summary.status]
        index |= dict.fromkeys(index_entries(summary, former), False)
        index |= dict.fromkeys(index_entries(summary, (None, summary.status)), True)


def summary_of(match: BareMatch) -> Summary:
    lifecycle = match.lifecycle
    return Summary(
        match=match.header.match,
        game=match.header.game,
        status=lifecycle.status,
        version=lifecycle.version,
        created=lifecycle.created,
        updated=lifecycle.at,
        players=lifecycle.players,
        bots=tuple(place.bot for place in lifecycle.places),
        labels=lifecycle.labels,
        result=lifecycle.result,
    )


def facet(status: str | None, game: str | None, player: str | None) -> bytes:
    """What the index entries for one mix of filters start with. JSON keeps names as text."""
    return canonical((status or 0, game or 0, player or 0))


def sort_key(summary: Summary) -> bytes:
    return b"%013d %b" % (summary.created, summary.match.encode())


def index_entries(summary: Summary, statuses: Iterable[str | None]) -> list[bytes]:
    """The entries that would find the match under each of these statuses; None is for any."""
    players = dict.fromkeys((None, *summary.players))
    mixes = itertools.product(statuses, (None, summary.game), players)
    return [facet(*mix) + sort_key(summary) for mix in mixes]
