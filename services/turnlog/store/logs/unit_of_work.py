"""All that one batch of commands changes in its partition, to be committed as one transaction."""

from collections.abc import Sequence

from turnlog.runtime.clock import STEP_MS
from turnlog.store.logs.outbox import Messages
from turnlog.store.players import Task
from turnlog.store.queues.command_queue import Position
from turnlog.store.queues.timers import timer_name
from turnlog.store.restrictions import restrict
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Argument, Transaction
from turnlog_domain.aggregates import Audience, TimerKind, effects
from turnlog_domain.aggregates.streams import address_of

OUTCOME_MS = 10 * 60 * 1000
MAX_OUTCOMES = 1000
"""For one aggregate, of the ids that made no commit."""
TRACE_MS = 60_000
FEED_MS = 24 * 3600 * 1000
HEADS_GUARD = 3
"""The guard that follows the two of `fence`."""
LAST_COUNT = 2**64 - 1
"""The greatest that the second part of an entry's id can be."""


class UnitOfWork:
    def __init__(self, database: Database, partition: int, kept_packs: set[str]) -> None:
        self._database = database
        self._kept_packs = kept_packs
        self.partition = partition
        self.keys = database.partitions[partition]
        self.stream = self.keys.commands
        self.messages = Messages(database.keys)
        self.lease = ""
        self.cursor = b""
        """The last entry that has been handled. The commit removes it and all before it."""
        self.handled = 0
        """How many entries that covers. Any others of the batch are left for another worker."""
        self.sequence = 0
        self.transaction = Transaction()
        self.expects: dict[str, str] = {}
        """It holds only if these logs still end with these heads, and so have not been archived."""
        self._heads: list[Argument] = []
        self._changes: list[Argument] = []
        self._resting: list[Argument] = []
        self._amended: list[str] = []
        self._timers: dict[str, int | None] = {}
        self._to_wake: set[str] = set()

    def fence(self, lease: str, start: Position) -> None:
        """Make it hold only under this lease, and from this position. Appending needs this."""
        self.transaction.require(lease, "GET", self.keys.lease("worker"))
        self.transaction.require(start.cursor, "HGET", self.keys.state, "cursor")
        self.lease, self.cursor = lease, start.cursor
        # Sequence numbers follow the clock, so that none is used again after a failover.
        self.sequence = max(start.sequence, self._database.clock.now() * 1000)

    def append(self, stream: str, lines: Sequence[bytes], head: str) -> None:
        """Add to a log. A new log's first line is its header."""
        self.sequence += 1
        self._heads += (stream, head)
        self._changes += (self.sequence, stream)
        self.transaction.write("RPUSH", self.keys.log(stream), *lines)

    def save_snapshot(self, stream: str, version: int, data: bytes) -> None:
        self.transaction.write("DEL", self.keys.snapshot(stream))
        self.transaction.write("HSET", self.keys.snapshot(stream), "version", version, "data", data)

    def rest(self, stream: str, since: int) -> None:
        """Put an aggregate in line for the archive."""
        self._resting += (since, stream)

    def carry_out(self, stream: str, effect: effects.Effect) -> None:
        keys, write = self.keys, self.transaction.write
        match effect:
            case effects.Announce():
                self.messages.feed.append(effect.entry)
            case effects.AwaitBot():
                write("SADD" if effect.awaited else "SREM", keys.bot_turns, stream)
                self._to_wake.update(["bots"] * effect.awaited)
            case effects.PublishResult():
                self.messages.results[stream] = effect.result
            case effects.KeepPack(content):
                if content.hash not in self._kept_packs:
                    self._kept_packs.add(content.hash)
                    write("HSETNX", keys.packs, content.hash, content.source)
            case effects.StartTask():
                task = Task(effect.task, address_of(stream)[1])
                write("ZADD", keys.tasks(effect.queue), 0, task.name)
            case effects.KeepNote():
                write("HSET", keys.notes(stream), stream, effect.note)
            case effects.Erase():
                write("HSET", keys.state, "erased", self._database.clock.now())
            case effects.Amend():
                self._amended.append(f"{effect.what}/{stream}")
            case effects.ListSeeks(old, new):
                self.transaction.write_all("ZREM", keys.seeks, sorted(old - new))
                for seek in sorted(new - old):
                    self.sequence += 1
                    write("ZADD", keys.seeks, self.sequence, seek)
            case effects.Restrict():
                self.sequence += 1
                restrict(self.transaction, keys, stream, effect, self.sequence)
            case _:
                raise TypeError(f"{type(effect).__name__} is no effect that the store knows")

    def hold(self, stream: str, commands: Sequence[bytes]) -> None:
        """Store all of an aggregate's commands that have yet to be answered."""
        self.transaction.write("DEL", key := self.keys.held(stream))
        self.transaction.write_all("RPUSH", key, commands)
        self.transaction.write("PEXPIRE", key, OUTCOME_MS)

    def remember_outcome(self, stream: str, outcome: bytes) -> None:
        key = self.keys.outcomes(stream)
        self.transaction.write("RPUSH", key, outcome)
        self.transaction.write("LTRIM", key, -MAX_OUTCOMES, -1)
        self.transaction.write("PEXPIRE", key, OUTCOME_MS)

    def set_timer(self, kind: TimerKind, stream: str, due: int) -> None:
        """A timer that is due at 0 goes before all others."""
        self._timers[timer_name(kind, stream)] = due
        if not due:
            self._to_wake.add("effects")

    def cancel_timer(self, kind: TimerKind, stream: str) -> None:
        self._timers[timer_name(kind, stream)] = None

    def push(self, stream: str, audience: Audience, update: bytes) -> None:
        """Send an update to those who are listening. It is not stored."""
        self.messages.updates.append((self.keys.updates(audience, stream), update))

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
        """Drop the feed's old entries, and the seeks and bans that have lapsed."""
        now = (clock := self._database.clock).now()
        lapsed = 1000 * (now - seek_ms)
        self.transaction.write("ZREMRANGEBYSCORE", self.keys.seeks, 0, lapsed)
        self.transaction.write("ZREMRANGEBYSCORE", self.keys.bans, 0, now)
        self.transaction.write(
            "XTRIM", self.keys.feed, "MINID", now - max(0, clock.ahead) - FEED_MS
        )

    def close(self, feed_entries: int) -> None:
        """Add the writes that were gathered, so that each kind takes one command."""
        keys, transaction, self.messages.feed_limit = self.keys, self.transaction, feed_entries
        if expected := self.expects:
            transaction.require(",".join(expected.values()), "HMGET", keys.heads, *expected)
        if self._heads:
            transaction.write("HSET", keys.heads, *self._heads)
            transaction.write("ZADD", keys.changes, *self._changes)
        transaction.write_all("ZADD", keys.resting, self._resting)
        for amendment in self._amended:
            self.sequence += 1
            transaction.write("ZADD", keys.changes, self.sequence, amendment)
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
