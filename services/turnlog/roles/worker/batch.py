"""All that one batch of commands changes, written as one transaction."""

from collections import defaultdict

import msgspec

from turnlog.protocol.messages import FeedEntry, TimerKind
from turnlog.roles.worker import snapshots
from turnlog.roles.worker.hosted import MAX_REFUSALS, REFUSAL_MS, Hosted, Refused
from turnlog.roles.worker.timers import due_at, timer_kind
from turnlog.runtime.set_aside import set_aside
from turnlog.runtime.settings import Settings
from turnlog.store.mail import Mail
from turnlog.store.scripts import Argument, Transaction
from turnlog.store.store import Store
from turnlog_domain.kernel import known
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import BareMatch, seen
from turnlog_domain.kernel.match.decider import Accepted
from turnlog_domain.kernel.match.lifecycle import Lifecycle, Status
from turnlog_projections.results import result_of

RETRY_MS = 10_000

encode = msgspec.json.Encoder().encode


class Before(msgspec.Struct, gc=False):
    """Where a match stood when the batch first came to it."""

    version: int
    head: str
    status: Status
    rung: bool = False
    failed: bool = False
    """Whether the rules raised on a timer's command."""


class Batch:
    def __init__(self, store: Store, settings: Settings, number: int) -> None:
        self._names = store.keys
        self._number = number
        self._keys = store.partitions[number]
        self._settings = settings
        self.now = store.now()
        self._touched: dict[Hosted, Before] = {}
        self._feed: list[bytes] = []
        self.transaction = Transaction()
        self.mail: Mail = defaultdict(list)
        self.endings: dict[str, bytes] = {}
        self.outcomes: list[str] = []
        self.failed: set[str] = set()
        """The matches that this batch sets aside."""

    def touch(self, hosted: Hosted, lifecycle: Lifecycle) -> Before:
        """Call before deciding anything."""
        before = self._touched.get(hosted)
        if before is None:
            before = Before(lifecycle.version, lifecycle.head, lifecycle.status)
            self._touched[hosted] = before
        return before

    def record(self, hosted: Hosted, bare: BareMatch, accepted: Accepted) -> None:
        lifecycle = bare.lifecycle
        entry = FeedEntry(
            hosted.name,
            bare.header.game,
            lifecycle.version,
            lifecycle.at,
            lifecycle.head,
            accepted.previous,
            lifecycle.status,
            lifecycle.waiting,
            lifecycle.deadlines,
            lifecycle.result,
            seen(accepted.events, None),
        )
        told = encode(entry)
        if lifecycle.outcome:
            self.endings[hosted.name] = encode(result_of(bare))
        self._feed.append(told)
        hosted.tail.append(accepted.line)

    def set_aside(self, hosted: Hosted, error: Exception | str) -> None:
        self.failed.add(hosted.name)
        set_aside(self.transaction, self._keys, "worker", hosted.name, error)

    def refuse(self, hosted: Hosted, refused: Refused) -> None:
        hosted.remember(refused)
        key = self._keys.refused(hosted.name)
        self.transaction.write("RPUSH", key, encode(refused))
        self.transaction.write("LTRIM", key, -MAX_REFUSALS, -1)
        self.transaction.write("PEXPIRE", key, REFUSAL_MS)

    def forget_timer(self, kind: TimerKind, match: str) -> None:
        self.transaction.write("ZREM", self._keys.timers, f"{kind}/{match}")

    def seal(self, sequence: int, stored_packs: set[str]) -> int:
        """Add every touched match's writes. Each changed one takes the next sequence number."""
        keys, transaction = self._keys, self.transaction
        heads: list[Argument] = []
        changes: list[Argument] = []
        expected: list[str] = []
        for hosted, before in self._touched.items():
            bare = hosted.bare
            if bare is None:
                continue
            if hosted.tail or before.rung:
                self._write_timer(hosted.name, bare.lifecycle, before)
            if hosted.tail:
                sequence += 1
                expected.append(before.head)
                heads += (hosted.name, bare.lifecycle.head)
                changes += (sequence, hosted.name)
                self._write_log(hosted, bare, before, stored_packs)
                hosted.tail = []
        if heads:
            transaction.require(",".join(expected), "HMGET", keys.heads, *heads[::2])
            transaction.write("HSET", keys.heads, *heads)
            transaction.write("ZADD", keys.changes, *changes)
            transaction.write("POST", keys.feed, self._settings.feed_entries, 0, *self._feed)
        return sequence

    def _write_log(
        self, hosted: Hosted, bare: BareMatch, before: Before, stored_packs: set[str]
    ) -> None:
        keys, write, name = self._keys, self.transaction.write, hosted.name
        lifecycle, lines = bare.lifecycle, hosted.tail
        if not before.version:
            lines = [canonical(bare.header), *lines]
            if bare.header.pack not in stored_packs:
                stored_packs.add(bare.header.pack)
                write("HSETNX", keys.packs, bare.header.pack, known(hosted.match).content.source)
        write("RPUSH", keys.log(name), *lines)
        if lifecycle.outcome:
            write("HSET", keys.endings, name, self.endings[name])
            write("ZADD", keys.ended, lifecycle.at, name)
        due = lifecycle.version // snapshots.EVERY > before.version // snapshots.EVERY
        if due and hosted.match and (data := snapshots.take(hosted.match, hosted.accepted)):
            write("DEL", keys.snapshot(name))
            write("HSET", keys.snapshot(name), "version", lifecycle.version, "data", data)
        if not lifecycle.bots.isdisjoint(lifecycle.waiting):
            write("SADD", keys.bot_turns, name)
            self.transaction.announce(self._names.wake("bots"), self._number)
        elif lifecycle.bots:
            write("SREM", keys.bot_turns, name)

    def _write_timer(self, name: str, lifecycle: Lifecycle, before: Before) -> None:
        status = lifecycle.status
        kind = timer_kind(status, lifecycle.clock)
        # An idle timer is not pushed back at every move: it rings early, and is then set again.
        if kind == "idle" and status == before.status and before.version and not before.rung:
            return
        former = timer_kind(before.status, lifecycle.clock)
        if before.version and former and former != kind:
            self.forget_timer(former, name)
        if kind is None:
            return
        due = self.now + RETRY_MS if before.failed else due_at(kind, lifecycle, self._settings)
        self.transaction.write("ZADD", self._keys.timers, due, f"{kind}/{name}")
        if kind == "effect" and not before.failed:
            self.transaction.announce(self._names.wake("effects"), self._number)
