"""All that one batch of commands changes in its partition, to be committed as one transaction."""

from collections.abc import Sequence, Set

import msgspec

from turnlog.protocol.intake import Entry
from turnlog.protocol.messages import Audience, TimerKind
from turnlog.runtime.clock import STEP_MS
from turnlog.store.command_queue import Position
from turnlog.store.outbox import Messages
from turnlog.store.players import Task
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Argument, Transaction
from turnlog.store.timers import timer_name
from turnlog.store.voids import Void
from turnlog_domain.kernel import Content

REFUSAL_MS = 10 * 60 * 1000
MAX_REFUSALS = 1000
TRACE_MS = 60_000
FEED_MS = 24 * 3600 * 1000
LAST_COUNT = 2**64 - 1
"""The greatest that the second part of an entry's id can be."""


class UnitOfWork:
    def __init__(self, database: Database, partition: int) -> None:
        self._database = database
        self.partition = partition
        self.keys = database.partitions[partition]
        self.stream = self.keys.commands
        self.messages = Messages(database.keys)
        self.lease = ""
        self.cursor = b""
        """The last entry that has been handled. The commit removes it and all before it."""
        self.sequence = 0
        self.transaction = Transaction()
        self._expected_heads: list[str] = []
        self._heads: list[Argument] = []
        self._changes: list[Argument] = []
        self._ended: list[Argument] = []
        self._voids: list[str] = []
        self._timers: dict[str, int | None] = {}
        self._to_wake: set[str] = set()

    def fence(self, lease: str, start: Position) -> None:
        """Make it hold only under this lease, and from this position. Appending needs this."""
        self.transaction.require(lease, "GET", self.keys.lease("worker"))
        self.transaction.require(start.cursor, "HGET", self.keys.state, "cursor")
        self.lease, self.cursor = lease, start.cursor
        # Sequence numbers follow the clock, so that none is used again after a failover.
        self.sequence = max(start.sequence, self._database.clock.now() * 1000)

    def append(self, match: str, lines: Sequence[bytes], previous: str, head: str) -> None:
        """Add to a match's log.

        A new match's first line is its header, and its `previous` is "".
        """
        self.sequence += 1
        self._expected_heads.append(previous)
        self._heads += (match, head)
        self._changes += (self.sequence, match)
        self.transaction.write("RPUSH", self.keys.log(match), *lines)

    def keep_pack(self, content: Content) -> None:
        self.transaction.write("HSETNX", self.keys.packs, content.hash, content.source)

    def save_snapshot(self, match: str, version: int, data: bytes) -> None:
        self.transaction.write("DEL", self.keys.snapshot(match))
        self.transaction.write("HSET", self.keys.snapshot(match), "version", version, "data", data)

    def end(self, match: str, at: int, result: bytes) -> None:
        """Publish a match's result, and put the match in line for the archive."""
        self.messages.results[match] = result
        self._ended += (at, match)

    def void(self, match: str, void: Void) -> None:
        """Projections hear of it as a change of its own, after the match's last."""
        self.transaction.write("HSET", self.keys.voids, match, msgspec.json.encode(void))
        self._voids.append(match)
        self.settle(match, void=True)

    def settle(self, match: str, *, void: bool = False) -> None:
        """Have the matchmaker tell a match's players of its ending, or of its void."""
        task = Task("void" if void else "end", match)
        self.transaction.write("ZADD", self.keys.tasks("settling"), 0, task.name)

    def set_name(self, stream: str, name: str | None) -> None:
        self.transaction.write("HSET", self.keys.names, stream, name or "")

    def note_erasure(self) -> None:
        """Have the servers' append-only files rewritten, since those still hold the name."""
        self.transaction.write("HSET", self.keys.state, "erased", self._database.clock.now())

    def replace_seeks(self, old: Set[bytes], new: Set[bytes]) -> None:
        self.transaction.write_all("ZREM", self.keys.seeks, sorted(old - new))
        for seek in sorted(new - old):
            self.sequence += 1
            self.transaction.write("ZADD", self.keys.seeks, self.sequence, seek)

    def hold(self, stream: str, entry: Entry) -> None:
        """Keep a command unanswered until `requeue_held`."""
        self.transaction.write("RPUSH", self.keys.held(stream), entry.body or b"")

    def requeue_held(self, stream: str) -> None:
        held = self.transaction.key(self.keys.held(stream))
        self.transaction.write("REQUEUE", self.keys.commands, held)

    def remember_refusal(self, match: str, refusal: bytes) -> None:
        key = self.keys.refused(match)
        self.transaction.write("RPUSH", key, refusal)
        self.transaction.write("LTRIM", key, -MAX_REFUSALS, -1)
        self.transaction.write("PEXPIRE", key, REFUSAL_MS)

    def set_timer(self, kind: TimerKind, match: str, due: int) -> None:
        """A timer that is due at 0 goes before all others."""
        self._timers[timer_name(kind, match)] = due
        if not due:
            self._to_wake.add("effects")

    def cancel_timer(self, kind: TimerKind, match: str) -> None:
        self._timers[timer_name(kind, match)] = None

    def await_bot(self, match: str, awaited: bool) -> None:
        self.transaction.write("SADD" if awaited else "SREM", self.keys.bot_turns, match)
        if awaited:
            self._to_wake.add("bots")

    def push(self, match: str, audience: Audience, update: bytes) -> None:
        """Send an update to those who are listening. It is not stored."""
        self.messages.updates.append((self.keys.updates(audience, match), update))

    def defer(self, entry: Entry) -> None:
        """Keep a command that leaves the stream unanswered, until it has been answered."""
        self.transaction.write("HSET", self.keys.deferred, entry.id, entry.body or b"")

    def set_aside(self, match: str, cause: str) -> None:
        self.transaction.write("HSET", self.keys.set_aside("worker"), match, cause)

    def note_trace(self, stream: str, head: str, traceparent: str) -> None:
        self.transaction.write(
            "SET", self.keys.trace(stream), f"{head} {traceparent}", "PX", TRACE_MS
        )

    def note_interruption(self, at: int) -> None:
        """Record that senders may have been held back until this time."""
        self.transaction.write("HSET", self.keys.state, "interrupted", at)

    def tidy(self, seek_ms: int) -> None:
        """Drop the feed's old entries, and the seeks that have lapsed."""
        now = (clock := self._database.clock).now()
        lapsed = 1000 * (now - seek_ms)
        self.transaction.write("ZREMRANGEBYSCORE", self.keys.seeks, 0, lapsed)
        self.transaction.write(
            "XTRIM", self.keys.feed, "MINID", now - max(0, clock.ahead) - FEED_MS
        )

    def close(self, feed_entries: int) -> None:
        """Add the writes that were gathered, so that each kind takes one command."""
        keys, transaction, self.messages.feed_limit = self.keys, self.transaction, feed_entries
        if self._heads:
            expected = ",".join(self._expected_heads)
            transaction.require(expected, "HMGET", keys.heads, *self._heads[::2])
            transaction.write("HSET", keys.heads, *self._heads)
            transaction.write("ZADD", keys.changes, *self._changes)
        transaction.write_all("ZADD", keys.ended, self._ended)
        for match in self._voids:
            self.sequence += 1
            transaction.write("ZADD", keys.changes, self.sequence, f"void/{match}")
        if self._timers:
            cancelled = [name for name, due in self._timers.items() if due is None]
            due_times = [(due, name) for name, due in self._timers.items() if due is not None]
            transaction.write_all("ZREM", keys.timers, cancelled)
            transaction.write_all("ZADD", keys.timers, [p for pair in due_times for p in pair])
        for role in sorted(self._to_wake):
            transaction.announce("PUBLISH", self._database.keys.wake(role), self.partition)
        if self.cursor:
            self._drop_handled_entries()
        transaction.write("HSET", keys.state, "cursor", self.cursor, "sequence", self.sequence)

    def _drop_handled_entries(self) -> None:
        """An id from the future would be passed on to every later entry, so then start afresh."""
        millis, count = map(int, self.cursor.split(b"-"))
        if millis > self._database.clock.now() + STEP_MS or count == LAST_COUNT:
            self.transaction.write("RENUMBER", self.keys.commands, self.cursor)
            self.sequence += 1
            self.cursor = b"0-%d" % self.sequence  # Before every entry, and like no earlier cursor.
        else:
            self.transaction.write("XTRIM", self.keys.commands, "MINID", f"{millis}-{count + 1}")
