"""All that one batch of commands changes, written as one transaction."""

from collections import defaultdict

import msgspec

from turnlog.protocol import FeedEntry, TimerKind
from turnlog.settings import Settings
from turnlog.store.keys import Keys, PartitionKeys
from turnlog.store.mail import Mail
from turnlog.store.scripts import Argument, Transaction
from turnlog.worker import snapshots
from turnlog.worker.hosted import MOST_REFUSALS, REFUSAL_MS, Hosted, Refused
from turnlog.worker.timers import Timers, timers_of
from turnlog_domain.kernel import known
from turnlog_domain.kernel.canonical import canonical
from turnlog_domain.kernel.match import Ledger, seen
from turnlog_domain.kernel.progress import Progress
from turnlog_domain.kernel.referee import Accepted
from turnlog_projections.results import result_of

RETRY_MS = 10_000

encode = msgspec.json.Encoder().encode


class Before(msgspec.Struct):
    """Where a match stood when the batch first came to it."""

    version: int
    head: str
    started: bool
    timers: Timers
    bot_waiting: bool
    rung: bool = False
    failed: bool = False
    """Whether the rules raised on a timer's command."""


class Batch:
    def __init__(self, names: Keys, number: int, keys: PartitionKeys, settings: Settings) -> None:
        self._names = names
        self._number = number
        self._keys = keys
        self._settings = settings
        self._touched: dict[Hosted, Before] = {}
        self._feed: list[bytes] = []
        self.transaction = Transaction()
        self.mail: Mail = defaultdict(list)
        self.endings: dict[str, bytes] = {}
        self.outcomes: list[str] = []

    def touch(self, hosted: Hosted, progress: Progress) -> Before:
        """Call before deciding anything."""
        before = self._touched.get(hosted)
        if before is None:
            head = progress.head if progress.version else ""
            timers = self.timers(progress)
            before = Before(progress.version, head, progress.started, timers, _bot_waits(progress))
            self._touched[hosted] = before
        return before

    def timers(self, progress: Progress) -> Timers:
        return timers_of(progress, self._settings)

    def record(self, hosted: Hosted, accepted: Accepted, previous_head: str) -> None:
        ledger = known(hosted.ledger)
        progress = ledger.progress
        entry = FeedEntry(
            hosted.name,
            ledger.header.game,
            progress.version,
            progress.at,
            progress.head,
            previous_head,
            progress.status,
            progress.waiting,
            tuple(progress.deadlines),
            progress.result,
            seen(accepted.events, None),
        )
        self._feed.append(encode(entry))
        hosted.tail.append(accepted.line)
        if progress.outcome:
            self.endings[hosted.name] = encode(result_of(ledger))

    def refuse(self, hosted: Hosted, refused: Refused) -> None:
        hosted.remember(refused)
        key = self._keys.refused(hosted.name)
        self.transaction.write("RPUSH", key, encode(refused))
        self.transaction.write("LTRIM", key, -MOST_REFUSALS, -1)
        self.transaction.write("PEXPIRE", key, REFUSAL_MS)

    def forget_timer(self, kind: TimerKind, match: str) -> None:
        self.transaction.write("ZREM", self._keys.timers, f"{kind}/{match}")

    def seal(self, sequence: int, stored_packs: set[str], now: int) -> int:
        """Add every touched match's writes. Each changed one takes the next sequence number."""
        keys, transaction = self._keys, self.transaction
        heads: list[Argument] = []
        changes: list[Argument] = []
        expected: list[str] = []
        for hosted, before in self._touched.items():
            if hosted.ledger is None:
                continue
            self._write_timers(hosted.name, hosted.ledger.progress, before, now)
            if hosted.tail:
                sequence += 1
                expected.append(before.head)
                heads += (hosted.name, hosted.ledger.progress.head)
                changes += (sequence, hosted.name)
                self._write_log(hosted, hosted.ledger, before, stored_packs)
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
        progress, match = ledger.progress, hosted.match
        if not before.version:
            write("RPUSH", keys.log(name), canonical(ledger.header))
            if ledger.header.pack not in stored_packs:
                stored_packs.add(ledger.header.pack)
                write("HSETNX", keys.packs, ledger.header.pack, known(match).content.source)
        write("RPUSH", keys.log(name), *hosted.tail)
        if progress.outcome:
            write("HSET", keys.endings, name, self.endings[name])
            write("ZADD", keys.ended, progress.at, name)
        due = progress.version // snapshots.EVERY > before.version // snapshots.EVERY
        if due and match and (data := snapshots.take(match, hosted.accepted)):
            write("DEL", keys.snapshot(name))
            write("HSET", keys.snapshot(name), "version", progress.version, "data", data)
        if _bot_waits(progress):
            write("SADD", keys.bot_turns, name)
            self.transaction.announce(self._names.wake("bots"), self._number)
        elif before.bot_waiting:
            write("SREM", keys.bot_turns, name)

    def _write_timers(self, name: str, progress: Progress, before: Before, now: int) -> None:
        timers = self.timers(progress)
        moved = before.rung or progress.version != before.version
        for kind in before.timers:
            if kind not in timers:
                self.forget_timer(kind, name)
        for kind, due in timers.items():
            # An idle timer is not pushed back at every move: it rings early, and is then set again.
            lazy = kind == "idle" and kind in before.timers and before.started == progress.started
            if before.failed:
                self.transaction.write("ZADD", self._keys.timers, now + RETRY_MS, f"{kind}/{name}")
            elif before.rung or (moved and not lazy):
                self.transaction.write("ZADD", self._keys.timers, due, f"{kind}/{name}")
                if kind == "effect":
                    self.transaction.announce(self._names.wake("effects"), self._number)


def _bot_waits(progress: Progress) -> bool:
    return any(progress.places[seat].bot for seat in progress.waiting)
