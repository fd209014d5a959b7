"""The event store: each player's log, and each match's until it moves to the archive.

A log is a Redis list with a line for each commit. `UnitOfWork.append` adds to one, and `commit`
makes that happen.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from turnlog.errors import TurnlogError
from turnlog.protocol.intake import Entry
from turnlog.protocol.messages import Audience
from turnlog.store.archive import Archive, ArchiveError
from turnlog.store.outbox import Held, Outbox, is_refusal
from turnlog.store.server.database import Database
from turnlog.store.server.keys import PartitionKeys
from turnlog.store.server.scripts import CHANGES, LAST_CHANGE, LISTENERS, LOAD, TIP, Transaction
from turnlog.store.server.wire import Wire
from turnlog.store.unit_of_work import UnitOfWork
from turnlog.tools.logfile import Log

MAX_LINES = 2000
"""For one read. A longer log is read in pieces, between which the server serves others."""


class UnknownMatchError(TurnlogError):
    pass


class StoredLog(NamedTuple):
    """All that is stored of a match or a player, at one instant. With no head, there is none."""

    head: bytes | None
    place: bytes | None
    """Its file, if it has been archived."""
    refusals: list[bytes]
    header: bytes | None
    snapshot: bytes | None
    lines: list[bytes]
    """Every commit, or with a snapshot, the commit that it was taken at and those that follow."""
    name: bytes | None = None
    """A player's."""
    voided: int = 0


class LatestChange(NamedTuple):
    """A match's latest change. Within a partition, later changes have greater sequence numbers."""

    kind: str
    """`void` for a match's voiding, `player` if `match` is a player's id, or else empty."""
    match: str
    sequence: int
    head: str

    @classmethod
    def stored(cls, member: bytes, score: bytes, head: bytes | None) -> "LatestChange":
        *kind, name = member.decode().split("/", 1)
        return cls("".join(kind), name, int(float(score)), (head or b"").decode())


class Tip(NamedTuple):
    version: int
    """0 for a match that has been archived."""
    head: str


Unheard = list[tuple[str, Audience]]
"""The matches and audiences for which a commit pushed an update that nobody was listening to."""


class EventStore:
    def __init__(self, database: Database, outbox: Outbox, archive: str | None) -> None:
        self._database = database
        self._outbox = outbox
        self.archive = archive

    def begin(self, partition: int) -> UnitOfWork:
        return UnitOfWork(self._database, partition)

    def commit(self, units: Iterable[UnitOfWork]) -> list[Unheard | None]:
        """Apply closed units of work. One that was refused, and so wrote nothing, gets None.

        Each is sent as soon as it is yielded, so the server applies it while the next is decided.
        """
        sent: dict[UnitOfWork, bool] = {}
        with Wire(self._database.redis) as wire:
            for unit in units:
                sent[unit] = self._outbox.attach(unit.transaction, unit.partition, unit.messages)
                wire.send(unit.transaction.call())
            answers = dict(zip(sent, wire.answers(), strict=True))
        if holding := [
            unit for unit, holds in sent.items() if holds and not is_refusal(answers[unit])
        ]:
            held = [
                Held(each.partition, each.lease, each.cursor, each.messages) for each in holding
            ]
            answers |= zip(holding, self._outbox.release(held), strict=True)
        return [
            None if is_refusal(answer) else [unit.keys.follower_of(each) for each in answer or ()]
            for unit, answer in answers.items()
        ]

    def finish_deferred(self, entry: Entry, unit: UnitOfWork) -> None:
        """Send a deferred command's reply, and then forget the command."""
        self._outbox.send(unit.messages)
        unit.transaction.write("HDEL", unit.keys.deferred, entry.id)
        self._database.apply(unit.transaction)

    def load(self, matches: Sequence[str], *, snapshots: bool = True) -> list[StoredLog]:
        calls = []
        for match in matches:
            keys = self._database.keys_of(match)
            own = [keys.log(match), keys.snapshot(match), keys.refused(match), keys.names]
            calls.append(LOAD([keys.heads, keys.archived, *own, keys.voids], match, int(snapshots)))
        return [StoredLog(*found) for found in self._database.run_all(calls)]

    def listening(self, asked: Iterable[tuple[str, Audience]]) -> list[tuple[str, Audience]]:
        """Those of these matches and audiences whose updates someone is listening for."""
        channels: dict[PartitionKeys, list[str]] = defaultdict(list)
        for match, audience in asked:
            keys = self._database.keys_of(match)
            channels[keys].append(keys.updates(audience, match))
        heard = self._database.run_all([LISTENERS([k.state], *c) for k, c in channels.items()])
        pairs = zip(channels, heard, strict=True)
        return [keys.follower_of(channel) for keys, found in pairs for channel in found]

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

    def tips(self, matches: Sequence[str]) -> dict[str, Tip]:
        """Where each match's log ends."""
        keys = ((self._database.keys_of(match), match) for match in matches)
        found = self._database.run_all([TIP([k.heads, k.log(match)], match) for k, match in keys])
        return {m: Tip(at, head.decode()) for m, (at, head) in zip(matches, found, strict=True)}

    def traces(self, matches: Sequence[str]) -> dict[str, str]:
        """The `traceparent` of each of these matches' last commit, if that was traced."""
        notes = self._database.ask_all(
            [("GET", self._database.keys_of(m).trace(m)) for m in matches]
        )
        noted = {
            m: note.decode().split(" ", 1) for m, note in zip(matches, notes, strict=True) if note
        }
        return {
            m: noted[m][1] for m, tip in self.tips(list(noted)).items() if tip.head == noted[m][0]
        }

    def pack(self, match: str, digest: str) -> bytes | None:
        """The pack that a match's header names."""
        source: bytes | None = self._database.redis.hget(
            self._database.keys_of(match).packs, digest
        )
        return source

    def log(self, match: str) -> Log:
        """A whole log, wherever it is. This needs none of the match's rules."""
        if lines := self.lines(match, 0):
            try:
                digest = msgspec.json.decode(lines[0])["pack"]
            except (ValueError, KeyError, TypeError):
                raise TurnlogError(f"the header of match {match!r} is damaged") from None
            return Log.stored(lines, self.pack(match, digest) or b"null")
        if place := self._database.redis.hget(self._database.keys_of(match).archived, match):
            return self._read_archived(place.decode(), self.head(match) or "")
        raise UnknownMatchError(f"there is no match {match!r}")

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

    def known_ended(self, matches: Sequence[str]) -> set[str]:
        """Those of these matches whose ending has been made public, whatever their logs say now."""
        sets = (self._database.keys.published, self._database.keys.exposed) if matches else ()
        answers = self._database.ask_all([("SMISMEMBER", key, *matches) for key in sets])
        return {match for found in answers for match in itertools.compress(matches, found)}

    def note_ended(self, matches: Sequence[str]) -> None:
        """Record that these matches' endings are public, although no result has been published."""
        (note := Transaction()).write_all("SADD", self._database.keys.exposed, matches)
        self._database.apply(note)

    def running(self, partition: int) -> Iterator[str]:
        """The matches that have not ended. Each of those has a timer."""
        timers = self._database.redis.zscan_iter(self._database.partitions[partition].timers)
        return (name.decode().partition("/")[2] for name, _ in timers)

    def server_identity(self, partition: int) -> str:
        """Changes whenever the partition's server restarts or is replaced."""
        redis, state = self._database.redis, self._database.partitions[partition].state
        if self._database.cluster:
            redis = redis.get_redis_connection(redis.get_node_from_key(state))
        return str(redis.info("server")["run_id"])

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

    def changes(self, checkpoints: Mapping[int, int], limit: int) -> list[list[LatestChange]]:
        """For each partition, the matches whose latest change is after its checkpoint, in order."""
        partitions = [(self._database.partitions[n], after) for n, after in checkpoints.items()]
        calls = [CHANGES([keys.changes, keys.heads], after, limit) for keys, after in partitions]
        return [
            [LatestChange.stored(*each) for each in page] for page in self._database.run_all(calls)
        ]

    def last_changes(self, partitions: Iterable[int]) -> list[int]:
        """For each partition, the sequence number of its latest change."""
        keys = (self._database.partitions[number].changes for number in partitions)
        found = self._database.run_all([LAST_CHANGE([key]) for key in keys])
        return [int(float(each or 0)) for each in found]

    def ended_before(self, partition: int, at: int, limit: int) -> list[str]:
        """Matches that are still in Redis, and had ended by this time."""
        key = self._database.partitions[partition].ended
        found = self._database.redis.zrangebyscore(key, "-inf", at, 0, limit)
        return [match.decode() for match in found]

    def put_off_archiving(self, match: str, until: int) -> None:
        later = Transaction()
        later.write("ZADD", self._database.keys_of(match).ended, "XX", until, match)
        self._database.apply(later)

    def register_archive(self, archive: Archive) -> None:
        """Tell the other roles where the archive is, so that they need no flag."""
        note = Transaction()
        note.write("ZADD", self._database.keys.archives, self._database.clock.now(), archive.url)
        self._database.apply(note)

    def replace_with_file(self, match: str, head: str, place: str) -> bool:
        """Remove a log from Redis, if it still ends with this head, and note its archived place."""
        keys, removal = self._database.keys_of(match), Transaction()
        removal.require(head, "HGET", keys.heads, match)
        removal.write("HSET", keys.archived, match, place)
        removal.write("UNLINK", keys.log(match))
        removal.write("UNLINK", keys.snapshot(match))
        removal.write("ZREM", keys.ended, match)
        removal.write("HDEL", keys.set_aside("archive"), match)
        return self._database.apply(removal)
