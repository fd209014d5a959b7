"""Changing the number of partitions, while no role runs.

The store is first marked, so that no role starts on it. Each thing is then copied to its new
partition before it is removed from the old one, so the move can be killed and run again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from turnlog import catalog
from turnlog.protocol.intake import sender_of
from turnlog.runtime.settings import Settings
from turnlog.store.logs.unit_of_work import LAST_COUNT
from turnlog.store.operations.paging import PAGE, pages
from turnlog.store.operations.recorder import Recorder
from turnlog.store.players import TASK_QUEUES, waiting_in
from turnlog.store.server.database import FORMAT
from turnlog.store.server.keys import PartitionKeys, partition_of
from turnlog.store.server.scripts import Transaction
from turnlog.store.set_aside import PARTITIONED_ROLES
from turnlog.store.store import Store
from turnlog_domain.players.aggregate import stream_of

LAST_ID = b"%d-%d" % (LAST_COUNT, LAST_COUNT)

KeyOf = Callable[[PartitionKeys], str]
Home = Callable[[bytes], PartitionKeys]
Item = tuple[bytes, Any]
"""A member of a collection, with its value or its score."""


class Repartition:
    def __init__(self, store: Store, count: int) -> None:
        self._store = store
        self._database = database = store.database
        self._redis = database.redis
        self._count = count
        # An earlier try may have moved matches to partitions that neither count has.
        tried = int(self._redis.hget(database.keys.meta, "span") or 0)
        span = max(count, tried, len(database.partitions))
        self._partitions = [database.keys.partition(number) for number in range(span)]

    def run(self, advance: Callable[[int], object]) -> None:
        """Raises if a role is running."""
        meta = self._database.keys.meta
        if not self._redis.hexists(meta, "moving"):
            self._store.archive.link.verify()
        self._store.leases.refuse_if_running()
        half_moved = f"{FORMAT}, half moved to {self._count} partitions"
        self._redis.hset(meta, mapping={"format": half_moved, "span": len(self._partitions)})
        self._store.leases.refuse_if_running()
        if not self._redis.hexists(meta, "moving"):
            settle(self._store)
            if self._store.archive.link.exists():
                Recorder(self._store).catch_up()
            self._redis.hset(meta, "moving", max(self._store.changes.last()))
        for source in self._partitions:
            self._copy_packs(source)
            for page in pages(self._redis.hscan_iter(source.heads, count=PAGE)):
                self._move_logs(source, page)
                advance(len(page))
            self._move_collections(source)
            self._renumber_if_used_up(source)
        for source in self._partitions:
            self._move_commands(source)
        self._level(int(self._redis.hget(meta, "moving")))
        for gone in self._partitions[self._count :]:
            self._redis.unlink(gone.state, gone.packs, gone.feed, gone.restricted)
        (end := Transaction()).write("HDEL", meta, "span", "moving")
        end.write("HSET", meta, "partitions", self._count, "format", FORMAT)
        self._database.apply(end)

    def _home(self, match: bytes) -> PartitionKeys:
        return self._partitions[partition_of(match.decode(), self._count)]

    def _copy_packs(self, source: PartitionKeys) -> None:
        packs = self._redis.hgetall(source.packs)
        for keys in self._partitions[: self._count]:
            if missing := packs.keys() - set(self._redis.hkeys(keys.packs)):
                self._redis.hset(keys.packs, mapping={digest: packs[digest] for digest in missing})

    def _move_logs(self, source: PartitionKeys, heads: Sequence[Item]) -> None:
        """A head goes last, with its lists. A snapshot is only a cache, and is dropped."""
        leaving = [(name.decode(), head) for name, head in heads if self._home(name) is not source]
        lists = (PartitionKeys.log, PartitionKeys.outcomes, PartitionKeys.held)
        keys = [key(source, stream) for stream, _ in leaving for key in lists]
        found = iter(self._database.ask_all([("LRANGE", key, 0, -1) for key in keys]))
        lifetimes = iter(self._database.ask_all([("PTTL", key) for key in keys]))
        copies: dict[PartitionKeys, Transaction] = defaultdict(Transaction)
        removal = Transaction()
        for stream, head in leaving:
            copy = copies[home := self._home(stream.encode())]
            for key in lists:
                copy.write("DEL", key(home, stream))
                copy.write_all("RPUSH", key(home, stream), next(found) or ())
                if (millis := next(lifetimes)) > 0:
                    copy.write("PEXPIRE", key(home, stream), millis)
                removal.write("UNLINK", key(source, stream))
            copy.write("HSET", home.heads, stream, head)
            removal.write("UNLINK", source.snapshot(stream))
            removal.write("HDEL", source.heads, stream)
        self._copy_then_remove(copies.values(), removal)

    def _move_collections(self, source: PartitionKeys) -> None:
        hashes: list[KeyOf] = [
            lambda k: k.voids,
            lambda k: k.names,
            lambda k: k.other_notes,
            lambda k: k.pairings,
        ]
        hashes += (lambda k, role=role: k.set_aside(role) for role in PARTITIONED_ROLES)
        for key_of in hashes:
            self._move(source, key_of, "H", self._redis.hscan_iter(key_of(source)), self._home)
        sorted_sets: list[tuple[KeyOf, Home]] = [
            (lambda k: k.changes, self._home),
            (lambda k: k.resting, self._home),
            (lambda k: k.bans, self._home),
            (lambda k: k.revocations, self._home),
            (lambda k: k.seeks, lambda s: self._home(stream_of(waiting_in(s).player).encode())),
            (lambda k: k.timers, lambda timer: self._home(timer.partition(b"/")[2])),
        ]
        sorted_sets += ((lambda k, queue=q: k.tasks(queue), self._home) for q in TASK_QUEUES)
        for key_of, home_of in sorted_sets:
            scored = self._redis.zscan_iter(key_of(source), score_cast_func=lambda s: int(float(s)))
            self._move(source, key_of, "Z", scored, home_of)
        sets: list[tuple[KeyOf, Home]] = [(lambda k: k.bot_turns, self._home)]
        sets += ((lambda k, kind=kind: k.used(kind), self._home_of_mark) for kind in catalog.KINDS)
        for key_of, home_of in sets:
            members = ((each, None) for each in self._redis.sscan_iter(key_of(source), count=PAGE))
            self._move(source, key_of, "S", members, home_of)

    def _home_of_mark(self, mark: bytes) -> PartitionKeys:
        return self._partitions[int.from_bytes(mark[:4]) % self._count]

    def _move(
        self,
        source: PartitionKeys,
        key_of: KeyOf,
        kind: str,
        items: Iterable[Item],
        home_of: Home,
    ) -> None:
        """Move a hash's, a sorted set's or a set's members, each to the home of its name."""
        for page in pages(items):
            copies: dict[PartitionKeys, Transaction] = defaultdict(Transaction)
            removal = Transaction()
            for member, value in page:
                home = home_of(member)
                if home is not source:
                    fields = {"H": (member, value), "Z": (value, member), "S": (member,)}[kind]
                    copies[home].write(
                        "HSET" if kind == "H" else f"{kind}ADD", key_of(home), *fields
                    )
                    removal.write("HDEL" if kind == "H" else f"{kind}REM", key_of(source), member)
            self._copy_then_remove(copies.values(), removal)

    def _renumber_if_used_up(self, keys: PartitionKeys) -> None:
        """A sender may have taken a queue's last id. Nothing can be read or added after that."""
        if self._redis.xrange(keys.commands, LAST_ID, LAST_ID):
            cursor, change = self._redis.hget(keys.state, "cursor"), Transaction()
            change.write("RENUMBER", keys.commands, cursor or b"0-0")
            change.write("HDEL", keys.state, "cursor")
            self._database.apply(change)

    def _move_commands(self, source: PartitionKeys) -> None:
        """A command that is copied twice still applies once."""
        for page in pages(self._queued(source.commands)):
            copies: dict[PartitionKeys, Transaction] = defaultdict(Transaction)
            removal = Transaction()
            for entry_id, fields in page:
                body = fields.get(b"body", b"")
                if (home := self._home(sender_of(body).stream.encode())) is not source:
                    copies[home].write("XADD", home.commands, "*", "body", body)
                    removal.write("XDEL", source.commands, entry_id)
            self._copy_then_remove(copies.values(), removal)

    def _queued(self, stream: str) -> Iterator[Item]:
        after = b"-"
        while page := self._redis.xrange(stream, after, "+", PAGE):
            yield from page
            after = b"(" + page[-1][0]

    def _copy_then_remove(self, copies: Iterable[Transaction], removal: Transaction) -> None:
        if calls := [copy.call() for copy in copies]:
            self._database.run_all(calls)
            self._database.apply(removal)

    def _level(self, last: int) -> None:
        """The archive has every change, so each partition goes on from the newest of them all."""
        erased = max(int(self._redis.hget(k.state, "erased") or 0) for k in self._partitions)
        marks = {"erased": erased, "sequence": last, "recording": last}
        for keys in self._partitions[: self._count]:
            self._redis.hset(keys.state, mapping=marks | {"resumed": self._database.clock.now()})
            self._redis.set(keys.restricted, self._database.clock.now())
        if self._store.archive.link.exists():
            self._store.archive.changes.set_recorded(dict.fromkeys(range(self._count), last))


def settle(store: Store) -> None:
    """Send what the stopped workers committed and may not have sent."""
    for partition in store.partitions:
        store.leases.evict(partition)
        store.outbox.resend(partition, "", Settings.feed_entries)
