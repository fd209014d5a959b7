"""The list of matches, and the index that pages it under any mix of filters."""

from collections.abc import Iterable
from typing import get_args

import msgspec
from msgspec import Struct

from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.log.canonical import canonical, digest
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_projections.projection import BuiltIn, Change, Writes

_encode = msgspec.json.Encoder().encode
_RUNNING: tuple[Status, ...] = ("open", "playing", "resolving")
_BEFORE = {"open": (), **dict.fromkeys(get_args(Status)[1:], _RUNNING)}
"""The statuses that a match may have had before each one."""


class Summary(Struct, frozen=True, omit_defaults=True):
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
    pool: str | None = None
    private: bool = False
    paused: bool = False
    voided: bool = False
    waiting: tuple[int, ...] = ()


class MatchList(BuiltIn):
    name = "matches"
    tables = ("matches", "index", "games")

    def apply(self, change: Change, writes: Writes) -> None:
        summary, earlier = summary_of(change.aggregate), change.earlier
        writes.rows["matches"][summary.match] = _encode(summary)
        if earlier == summary.status != "open":  # Only an open match gains players.
            return
        index = writes.indexes["index"]
        for former in [earlier] if earlier else _BEFORE[summary.status]:
            index |= dict.fromkeys(index_entries(summary, former), False)
        for status in (None, summary.status):
            index |= dict.fromkeys(index_entries(summary, status), True)
        for label in summary.labels.items():
            index[label_facet(*label) + position(summary)] = True
        writes.indexes["games"][summary.game.encode()] = True

    def void(self, change: Change, writes: Writes) -> None:
        summary = msgspec.structs.replace(summary_of(change.aggregate), voided=True)
        writes.rows["matches"][summary.match] = _encode(summary)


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
        pool=lifecycle.pool,
        private=lifecycle.private,
        paused=lifecycle.paused,
        waiting=lifecycle.waiting,
    )


def facets(
    status: Status | None, game: str | None, player: str | None, games: Iterable[str]
) -> list[bytes]:
    """The prefixes of the index entries that a query's filters select.

    The index has only the mixes that `index_entries` gives, since each costs memory for ever.
    """
    statuses = get_args(Status) if status is None and (game or player) is not None else [status]
    named = games if game is None and player is not None else [game]
    return [_facet(each, name, player) for each in statuses for name in named]


def index_entries(summary: Summary, status: Status | None) -> list[bytes]:
    """The entries that find a match while it has this status.

    None gives the one that always does.
    """
    end = position(summary)
    players = dict.fromkeys((None, *summary.players)) if status else ()
    named = [_facet(status, summary.game, player) + end for player in players]
    return [_facet(status, None, None) + end, *named]


def position(summary: Summary) -> bytes:
    """What every index entry ends with, so that the newest match sorts last."""
    return b"%013d %b" % (summary.created, summary.match.encode())


def label_facet(name: str, value: str) -> bytes:
    return digest([name, value])[:16].encode()


def _facet(status: str | None, game: str | None, player: str | None) -> bytes:
    """JSON keeps a name as text, whatever characters it has."""
    return canonical((status or 0, game or 0, player or 0))
