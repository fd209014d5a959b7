"""The columns of the two tables, and the rows that one ended match adds to them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
from msgspec import Raw

from turnlog.errors import UnsupportedError
from turnlog.logfile import Log
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog_domain.kernel import known
from turnlog_domain.kernel.contract.game import Fielded
from turnlog_domain.kernel.log.records import Commit
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.matches.voids import Void

FORMAT_KEY = b"turnlog.format"

Row = dict[str, Any]

TEXT, WHOLE, FLAG, TIME = pa.string(), pa.int64(), pa.bool_(), pa.timestamp("ms", "UTC")


def schema_of(version: int, /, **columns: pa.DataType) -> pa.Schema:
    """Raise a table's version when its columns change, because its files must all agree."""
    return pa.schema(columns, {FORMAT_KEY: b"%d" % version})


_SEAT: dict[str, pa.DataType] = {
    "seat": WHOLE,
    "player": TEXT,
    "bot": TEXT,
    "rank": WHOLE,
    "won": FLAG,
    "score": pa.float64(),
    "deck": TEXT,
    "faction": TEXT,
    "cards": pa.list_(TEXT),
    "team": WHOLE,
}
MATCHES = schema_of(
    2,
    match=TEXT,
    game=TEXT,
    rules=WHOLE,
    pack=TEXT,
    status=TEXT,
    reason=TEXT,
    created_at=TIME,
    ended_at=TIME,
    version=WHOLE,
    head=TEXT,
    rated=FLAG,
    pool=TEXT,
    private=FLAG,
    voided=FLAG,
    void_reason=TEXT,
    first_mover=WHOLE,
    seats=pa.list_(pa.struct(_SEAT.items())),
    options=pa.json_(),
    clock=pa.json_(),
    labels=pa.json_(),
)
EVENTS = schema_of(
    1,
    match=TEXT,
    game=TEXT,
    version=WHOLE,
    number=WHOLE,
    committed_at=TIME,
    command=TEXT,
    sender=WHOLE,
    actor=TEXT,
    type=TEXT,
    seat=WHOLE,
    data=pa.json_(),
)


class Rows(NamedTuple):
    match: Row
    """The match's row, without the columns of a void, which is not in the log."""
    events: list[Row]


class _Message(msgspec.Struct):
    type: str
    seat: object = None
    """The seat that the event concerns. Most games' events have this field, but none has to."""


_commit = msgspec.json.Decoder(Commit[_Message, Raw]).decode
_message = msgspec.json.Decoder(_Message).decode


def rows_of(log: Log) -> Rows | None:
    """An ended match's rows, or else None. Without its game, columns that need rules are null."""
    with guarded(LOG_SECONDS):
        try:
            match: BareMatch = log.match()
            match.read(log.commits)
        except UnsupportedError:
            match = log.bare_match()
        if match.lifecycle.outcome is None:
            return None
        return Rows(_match_row(match), list(_event_rows(match, log)))


def with_void(row: Row, voids: Mapping[str, Void]) -> Row:
    void = voids.get(row["match"])
    return row | {"voided": void is not None, "void_reason": void and void.reason}


def from_format_1(row: Row) -> Row:
    """Format 1 had no `team`, since every seat played for itself."""
    seats = [each | {"team": each["seat"] if each["rank"] else None} for each in row["seats"]]
    return row | {"seats": seats}


def _match_row(match: BareMatch) -> Row:
    header, lifecycle = match.header, match.lifecycle
    first_mover = None
    if isinstance(match, Match) and match.state is not None:
        first_mover = msgspec.convert(match.game.first_mover(match.state), int | None)
    return {
        "match": header.match,
        "game": header.game,
        "rules": header.rules,
        "pack": header.pack,
        "status": lifecycle.status,
        "reason": known(lifecycle.outcome).reason,
        "created_at": lifecycle.created,
        "ended_at": lifecycle.at,
        "version": lifecycle.version,
        "head": lifecycle.head,
        "rated": lifecycle.rated,
        "pool": lifecycle.pool,
        "private": lifecycle.private,
        "first_mover": first_mover,
        "seats": [_seat(match, seat) for seat in range(len(lifecycle.places))],
        "options": msgspec.json.encode(lifecycle.options),
        "clock": lifecycle.clock and msgspec.json.encode(lifecycle.clock),
        "labels": msgspec.json.encode(lifecycle.labels),
    }


def _seat(match: BareMatch, seat: int) -> Row:
    """One seat's columns. Wins and cards are counted as in the statistics."""
    place, result = match.lifecycle.places[seat], known(match.lifecycle.result)
    row: Row = {"seat": seat, "player": place.player, "bot": place.bot}
    if ranks := result.ranks:
        team = result.teams[seat] if result.teams else seat
        row |= {"rank": ranks[seat], "won": seat in result.winners, "team": team}
    if result.scores:
        row["score"] = float(result.scores[seat])
    if isinstance(match, Match) and match.state is not None:
        # A name that is not text would spoil the whole file.
        fielded = msgspec.convert(list(match.game.fielded(match.state, seat)), list[Fielded])
        row |= (sides := {kind: name for kind, name in fielded if kind in ("deck", "faction")})
        row["cards"] = sorted({name for kind, name in fielded if kind not in sides})
    return row


def _event_rows(match: BareMatch, log: Log) -> Iterator[Row]:
    events = ((commit, raw) for commit in map(_commit, log.commits) for raw in commit.events)
    seats = range(len(match.lifecycle.places))
    for number, (commit, raw) in enumerate(events, 1):
        event = _message(raw)
        yield {
            "match": match.header.match,
            "game": match.header.game,
            "version": commit.version,
            "number": number,
            "committed_at": commit.at,
            "command": commit.command.type,
            "sender": commit.seat,
            "actor": commit.actor,
            "type": event.type,
            "seat": event.seat if type(event.seat) is int and event.seat in seats else None,
            "data": bytes(raw),
        }
