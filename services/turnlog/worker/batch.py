"""All that one batch of commands changes, written as one transaction."""

from collections import defaultdict

import msgspec

from turnlog.protocol import FeedEntry, TimerKind
from turnlog.runtime.set_aside import set_aside
from turnlog.settings import Settings
from turnlog.store.mail import Mail
from turnlog.store.scripts import Argument, Transaction
from turnlog.store.store import Store
from turnlog.worker import snapshots
from turnlog.worker.hosted import MOST_REFUSALS, REFUSAL_MS, Hosted, Refused
from turnlog.worker.timers import due_at, timer_kind
from turnlog_domain.kernel import known
from turnlog_domain.kernel.canonical import canonical
from turnlog_domain.kernel.match import Ledger, seen
from turnlog_domain.kernel.progress import Progress, Status
from turnlog_domain.kernel.referee import Accepted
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

    def touch(self, hosted: Hosted, progress: Progress) -> Before:
        """Call before deciding anything."""
        before = self._touched.get(hosted)
        if before is None:
            before = Before(progress.version, progress.head, progress.status)
            self._touched[hosted] = before
        return before

    def record(self, hosted: Hosted, ledger: Ledger, accepted: Accepted) -> None:
        progress = ledger.progress
        entry = FeedEntry(
            hosted.name,
            ledger.header.game,
            progress.version,
            progress.at,
            progress.head,
            accepted.previous,
            progress.status,
            progress.waiting,
            progress.deadlines,
            progress.result,
            seen(accepted.events, None),
        )
        told = encode(entry)
        if progress.outcome:
            self.endings[hosted.name] = encode(result_of(ledger))
        self._feed.append(told)
        hosted.tail.append(accepted.line)

    def set_aside(self, hosted: Hosted, error: Exception | str) -> None:
        self.failed.add(hosted.name)
        set_aside(self.transaction, self._keys, "worker", hosted.name, error)

    def refuse(self, hosted: Hosted, refused: Refused) -> None:
        hosted.remember(refused)
        key = self._keys.refused(hosted.name)
        self.transaction.write("RPUSH", key, encode(refused))
        self.transaction.write("LTRIM", key, -MOST_REFUSALS, -1)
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
            ledger = hosted.ledger
            if ledger is None:
                continue
            if hosted.tail or before.rung:
                self._write_timer(hosted.name, ledger.progress, before)
            if hosted.tail:
                sequence += 1
                expected.append(before.head)
                heads += (hosted.name, ledger.progress.head)
                changes += (sequence, hosted.name)
                self._write_log(hosted, ledger, before, stored_packs)
                hosted.tail = []
        if heads:
            transaction.require(",".join(expected), "HMGET", keys.heads, *heads[::2])
            transaction.write("HSET", keys.heads, *heads)
            transaction.write("ZADD", keys.changes, *changes)
            transaction.write("POST", keys.feed, self._settings.feed_entries, 0, *self._feed)
        return sequence

    def _write_log(
        self, hosted: Hosted, ledger: Ledger, before: Before, stored_packs: set[str]
    ) -> None:
        keys, write, name = self._keys, self.transaction.write, hosted.name
        progress, lines = ledger.progress, hosted.tail
        if not before.version:
            lines = [canonical(ledger.header), *lines]
            if ledger.header.pack not in stored_packs:
                stored_packs.add(ledger.header.pack)
                write("HSETNX", keys.packs, ledger.header.pack, known(hosted.match).content.source)
        write("RPUSH", keys.log(name), *lines)
        if progress.outcome:
            write("HSET", keys.endings, name, self.endings[name])
            write("ZADD", keys.ended, progress.at, name)
        due = progress.version // snapshots.EVERY > before.version // snapshots.EVERY
        if due and hosted.match and (data := snapshots.take(hosted.match, hosted.accepted)):
            write("DEL", keys.snapshot(name))
            write("HSET", keys.snapshot(name), "version", progress.version, "data", data)
        if not progress.bots.isdisjoint(progress.waiting):
            write("SADD", keys.bot_turns, name)
            self.transaction.announce(self._names.wake("bots"), self._number)
        elif progress.bots:
            write("SREM", keys.bot_turns, name)

    def _write_timer(self, name: str, progress: Progress, before: Before) -> None:
        status = progress.status
        kind = timer_kind(status, progress.clock)
        # An idle timer is not pushed back at every move: it rings early, and is then set again.
        if kind == "idle" and status == before.status and before.version and not before.rung:
            return
        former = timer_kind(before.status, progress.clock)
        if before.version and former and former != kind:
            self.forget_timer(former, name)
        if kind is None:
            return
        due = self.now + RETRY_MS if before.failed else due_at(kind, progress, self._settings)
        self.transaction.write("ZADD", self._keys.timers, due, f"{kind}/{name}")
        if kind == "effect" and not before.failed:
            self.transaction.announce(self._names.wake("effects"), self._number)
