"""Reading logs, wherever they are. In Redis a log is a list: a header, and then each commit."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from turnlog.errors import TurnlogError
from turnlog.logfile import Log
from turnlog.store.archive import Archive
from turnlog.store.packs import Packs
from turnlog.store.server.database import Database
from turnlog.store.server.keys import mark_of
from turnlog.store.server.scripts import LOAD
from turnlog_domain.aggregates.streams import address_of
from turnlog_domain.kernel.log.records import Header
from turnlog_domain.matches.voids import Void, void_in

MAX_LINES = 2000
"""For one read. A longer log is read in pieces, between which the server serves others."""


class UnknownMatchError(TurnlogError):
    pass


class StoredLog(NamedTuple):
    """All that Redis has of one aggregate, at one instant."""

    head: str
    """Empty if the aggregate is archived, or does not exist."""
    is_archived: bool
    outcomes: list[bytes]
    header: bytes | None
    snapshot: bytes | None
    lines: Sequence[bytes]
    """Every commit, or with a snapshot, the commit that it was taken at and those that follow."""
    note: bytes | None = None
    held: Sequence[bytes] = ()


class EventStore:
    def __init__(self, database: Database, packs: Packs, archive: Archive) -> None:
        self._database = database
        self._packs = packs
        self._archive = archive

    def load(self, streams: Sequence[str], *, snapshots: bool = True) -> list[StoredLog]:
        calls = []
        for stream in streams:
            keys = self._database.keys_of(stream)
            own = (keys.log, keys.snapshot, keys.outcomes, keys.notes, keys.held)
            names = [keys.heads, keys.used(address_of(stream)[0]), *(key(stream) for key in own)]
            calls.append(LOAD(names, stream, mark_of(stream), int(snapshots)))
        return [
            StoredLog((head or b"").decode(), bool(is_used), *rest)
            for head, is_used, *rest in self._database.run_all(calls)
        ]

    def lines(self, stream: str, first: int, last: int | None = None) -> list[bytes]:
        """Part of a log that is still in Redis. Line 0 is the header, and line n is commit n."""
        key, found = self._database.keys_of(stream).log(stream), []
        while last is None or first <= last:
            end = first + MAX_LINES - 1 if last is None else min(last, first + MAX_LINES - 1)
            found += (piece := self._database.redis.lrange(key, first, end))
            if len(piece) <= end - first:
                return found if piece or self._database.redis.exists(key) else []
            first = end + 1
        return found

    def spans(self, spans: Mapping[str, tuple[int, int]]) -> dict[str, list[bytes]]:
        """Parts of several logs in one round trip. One that is not in Redis is empty."""
        reads = [("LRANGE", self._database.keys_of(s).log(s), *span) for s, span in spans.items()]
        return {
            s: found or [] for s, found in zip(spans, self._database.ask_all(reads), strict=True)
        }

    def head(self, stream: str) -> str | None:
        """None if there is no such aggregate, and empty if it has been erased."""
        if head := self._database.redis.hget(self._database.keys_of(stream).heads, stream):
            return str(head.decode())
        if not self.archived([stream]):
            return None
        tip = self._archive.logs.tips([stream]).get(stream)
        return tip.head if tip else ""

    def whole(self, stream: str) -> list[bytes]:
        """A header and every commit, from Redis or else from the archive."""
        if lines := self.lines(stream, 0):
            return lines
        if self.archived([stream]):
            copy = self._archive.logs.read(stream)
            return [copy.header, *copy.lines]
        if lines := self.lines(stream, 0):  # It has been brought back just now.
            return lines
        kind, id = address_of(stream)
        raise UnknownMatchError(f"there is no {kind} {id!r}")

    def log(self, match: str) -> Log:
        """A whole log with its pack. This needs none of the match's rules."""
        lines = self.whole(match)
        return Log.stored(lines, self._packs.of_match(match, pack_in(match, lines[0])) or b"null")

    def archived(self, streams: Sequence[str]) -> list[str]:
        """Those of these aggregates that have left Redis."""
        used = (self._database.keys_of(s).used(address_of(s)[0]) for s in streams)
        reads = [("SISMEMBER", key, mark_of(s)) for key, s in zip(used, streams, strict=True)]
        return list(itertools.compress(streams, self._database.ask_all(reads)))

    def notes(self, streams: Sequence[str]) -> dict[str, bytes]:
        """What is kept beside each of these logs, where there is anything."""
        keys_of = self._database.keys_of
        answers = self._database.ask_all([("HGET", keys_of(s).notes(s), s) for s in streams])
        found = dict(zip(streams, answers, strict=True))
        archived = self.archived([stream for stream, note in found.items() if note is None])
        found |= {stream: tip.note for stream, tip in self._archive.logs.tips(archived).items()}
        return {stream: note for stream, note in found.items() if note}

    def voids(self, matches: Sequence[str]) -> dict[str, Void]:
        return {match: void_in(note) for match, note in self.notes(matches).items()}

    def live(self) -> Iterator[str]:
        """Every stream that is in Redis."""
        for keys in self._database.partitions:
            found = self._database.redis.hscan_iter(keys.heads, count=1000)
            yield from {name.decode(): None for name, _ in found}

    def matches(self) -> Iterator[str]:
        """The id of every match, archived or not."""
        live = {stream: None for stream in self.live() if "/" not in stream}
        yield from live
        for page in self._archive.changes.pages() if self.count() > len(live) else ():
            yield from (each.id for each in page if not each.kind and each.id not in live)

    def headers(self) -> Iterator[tuple[str, Header]]:
        """Each match with its header, if that can be read. A match may come twice."""
        live = (stream for stream in self.live() if "/" not in stream)
        pages = iter(lambda: dict.fromkeys(itertools.islice(live, 1000), (0, 0)), {})
        in_redis = ((s, line) for p in pages for s, span in self.spans(p).items() for line in span)
        for stream, line in itertools.chain(in_redis, self._archive.logs.headers()):
            with contextlib.suppress(ValueError):  # It is a player's, or damaged.
                yield stream, msgspec.json.decode(line, type=Header)

    def counts(self) -> list[int]:
        """How many matches each partition has had."""
        reads = [
            read
            for keys in self._database.partitions
            for read in (
                *(("HLEN", key) for key in (keys.heads, keys.names, keys.other_notes)),
                ("SCARD", keys.used("match")),
            )
        ]
        sizes = iter(self._database.ask_all(reads))
        rows = zip(*[sizes] * 4, strict=True)
        return [live - players - others + gone for live, players, others, gone in rows]

    def count(self) -> int:
        return sum(self.counts())


def pack_in(stream: str, header: bytes) -> str:
    """The digest of the pack that a header names, if it names one."""
    try:
        return str(msgspec.json.decode(header).get("pack", ""))
    except (ValueError, AttributeError):
        raise TurnlogError(f"the header of {stream!r} is damaged") from None
