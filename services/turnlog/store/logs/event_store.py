"""Reading logs. In Redis a log is a list, with a header and then a line for each commit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from turnlog.errors import TurnlogError
from turnlog.logfile import Log
from turnlog.store.logs.archive import Archive, ArchiveError
from turnlog.store.packs import Packs
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import LOAD
from turnlog_domain.kernel.log.canonical import canonical

MAX_LINES = 2000
"""For one read. A longer log is read in pieces, between which the server serves others."""


class UnknownMatchError(TurnlogError):
    pass


class StoredLog(NamedTuple):
    """All that Redis has of one aggregate, at one instant."""

    head: str
    """Empty if there is no such aggregate."""
    is_archived: bool
    outcomes: list[bytes]
    header: bytes | None
    snapshot: bytes | None
    lines: list[bytes]
    """Every commit, or with a snapshot, the commit that it was taken at and those that follow."""
    note: bytes | None = None


class EventStore:
    def __init__(self, database: Database, packs: Packs, archive: str | None) -> None:
        self._database = database
        self._packs = packs
        self.archive = archive

    def load(self, streams: Sequence[str], *, snapshots: bool = True) -> list[StoredLog]:
        calls = []
        for stream in streams:
            keys = self._database.keys_of(stream)
            own = [
                keys.log(stream),
                keys.snapshot(stream),
                keys.outcomes(stream),
                keys.notes(stream),
            ]
            calls.append(LOAD([keys.heads, keys.archived, *own], stream, int(snapshots)))
        return [
            StoredLog((head or b"").decode(), bool(place), *rest)
            for head, place, *rest in self._database.run_all(calls)
        ]

    def lines(self, match: str, first: int, last: int | None = None) -> list[bytes]:
        """Part of a log that is still in Redis. Line 0 is the header, and line n is commit n."""
        key, found = self._database.keys_of(match).log(match), []
        while last is None or first <= last:
            end = first + MAX_LINES - 1 if last is None else min(last, first + MAX_LINES - 1)
            found += (piece := self._database.redis.lrange(key, first, end))
            if len(piece) <= end - first:
                return found if piece or self._database.redis.exists(key) else []
            first = end + 1
        return found

    def tails(self, starts: Mapping[str, int]) -> list[list[bytes]]:
        """Several logs in one round trip, each from a given line. An archived one is empty."""
        reads = [("LRANGE", self._database.keys_of(m).log(m), at, -1) for m, at in starts.items()]
        return [lines or [] for lines in self._database.ask_all(reads)]

    def head(self, match: str) -> str | None:
        head: bytes | None = self._database.redis.hget(self._database.keys_of(match).heads, match)
        return head.decode() if head else None

    def log(self, match: str) -> Log:
        """A whole log, wherever it is. This needs none of the match's rules."""
        if lines := self.lines(match, 0):
            try:
                digest = msgspec.json.decode(lines[0]).get("pack", "")
            except (ValueError, AttributeError):
                raise TurnlogError(f"the header of match {match!r} is damaged") from None
            return Log.stored(lines, self._packs.of_match(match, digest) or b"null")
        if place := self._database.redis.hget(self._database.keys_of(match).archived, match):
            return self._read_archived(place.decode(), self.head(match) or "")
        raise UnknownMatchError(f"there is no match {match!r}")

    def archived_lines(self, stream: str) -> list[bytes]:
        """A whole log in the form that Redis holds."""
        log = self.log(stream)
        return [canonical(log.header), *log.commits]

    def _read_archived(self, place: str, head: str) -> Log:
        """Look in this process's archive, and then in each that has been written to.

        `place` is `folder/file`. Older data may have the archive's URL in front of that.
        """
        *root, folder, name = place.rsplit("/", 2)
        written = self._database.redis.zrevrange(self._database.keys.archives, 0, -1)
        causes = []
        for where in dict.fromkeys([self.archive, *map(bytes.decode, written), *root]):
            try:
                if where:
                    return Archive(where).read(f"{folder}/{name}", head)
            except TurnlogError as error:
                causes.append(str(error))
        raise ArchiveError(
            "; ".join(dict.fromkeys(causes)) or "no archive is known: give --archive"
        )

    def matches(self) -> Iterator[str]:
        """The id of every match, archived or not."""
        for keys in self._database.partitions:
            found = self._database.redis.hscan_iter(keys.heads, count=1000)
            yield from {name.decode(): None for name, _ in found if b"/" not in name}

    def count(self) -> int:
        sizes = self._database.ask_all(
            [("HLEN", key) for k in self._database.partitions for key in (k.heads, k.names)]
        )
        return int(sum(sizes[::2]) - sum(sizes[1::2]))
