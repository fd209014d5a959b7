"""One installation on one server: its connection, its keys and its partitions."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from turnlog.errors import UnsupportedError
from turnlog.runtime.clock import ServerClock
from turnlog.store.errors import HaltedError, Mending, NotSetUpError, OutdatedError, ReplacedError
from turnlog.store.server.cluster import apart
from turnlog.store.server.connection import connect, is_cluster
from turnlog.store.server.failover import follow_sentinels
from turnlog.store.server.keys import LEASED_ROLES, Keys, PartitionKeys, partition_of
from turnlog.store.server.scripts import CLOCK, Call, Transaction
from turnlog.store.server.wire import Read, Wire

FORMAT = 1
"""The version of the queue's protocol, which clients read in `turnlog:meta`."""
LAYOUT = 2
"""The version of the layout of keys, which `turnlog:meta` records too."""
FENCE = "this data has layout 2, which this release of turnlog would damage"


class Database:
    def __init__(
        self,
        url: str,
        namespace: str,
        clock: ServerClock,
        partitions: int | None,
        mending: Mending | None,
    ) -> None:
        """Given a number of partitions, this sets up a new installation if it finds none."""
        self.keys = Keys(namespace)
        self.clock = clock
        self.replicas = 0
        self._mending = mending
        self.redis = connect(url)
        self.cluster = is_cluster(self.redis)
        try:
            self.partitions = [self.keys.partition(n) for n in range(self._count(partitions))]
            self.keep_time(stopwatch=False)
        except BaseException:
            self.redis.close()
            raise

    def keep_time(self, *, stopwatch: bool = True) -> None:
        """Set the clock. Its stopwatch is what tells a step of the server's clock from an outage.

        A process that is only starting has no stopwatch to go by, and so believes the server.
        """
        clock = self.clock
        for is_sure in (0, 1):
            asked, expected = clock.elapsed(), clock.now() if stopwatch else ""
            if told := self.run(CLOCK([self.keys.meta], clock.dictated(), expected, is_sure)):
                now, clock.ahead = told
                clock.set(now, asked)
                return

    def confirm(self) -> None:
        """Check that the installation is laid out as it was. If it has gone, set it up again."""
        ours = len(self.partitions)
        follow_sentinels(self.redis)
        try:
            found = self._count(ours)
        except UnsupportedError as error:
            raise ReplacedError(str(error)) from None
        if found != ours:
            raise ReplacedError(
                f"the server's data was replaced: it now has {found} partitions and this process "
                f"serves {ours}; start it again"
            )

    def _count(self, partitions: int | None) -> int:
        meta = self.redis.hgetall(self.keys.meta)
        if partitions and not meta:
            first = Transaction()
            first.require(0, "EXISTS", self.keys.meta)
            fields = ("format", FORMAT, "layout", LAYOUT, "min_replicas", self.replicas)
            first.write("HSET", self.keys.meta, "partitions", partitions, *fields)
            if self.apply(first):
                self.fence()
            meta = self.redis.hgetall(self.keys.meta)
        self.replicas = int(meta.get(b"min_replicas", 0))
        if self._mending == "repartition" and b"span" in meta and b"layout" in meta:
            return int(meta[b"partitions"])
        count, layout = partitions_in(meta, self.keys.namespace), int(meta.get(b"layout", 1))
        if layout > LAYOUT:
            raise UnsupportedError(f"the data has layout {layout}; this version reads {LAYOUT}")
        if layout < LAYOUT and self._mending != "upgrade":
            raise OutdatedError
        if b"halted" in meta and self._mending != "recover":
            raise HaltedError(meta[b"halted"].decode())
        return count

    def fence(self) -> None:
        """Keep the roles of releases that know only layout 1 from running on this data.

        They check nothing but `format`, which must stay as it is for clients. But they cannot start
        unless `replicas` is a number, or take a lease unless their members' keys are sorted sets.
        """
        self.redis.hset(self.keys.meta, "replicas", FENCE)
        members = Transaction()
        for role in LEASED_ROLES:
            members.write("SET", f"{self.keys.namespace}:{{members}}:{role}", FENCE)
        self.apply(members)

    def halt(self, cause: str) -> None:
        """Stop every role, and let none start, until `resume`."""
        (change := Transaction()).require(1, "HEXISTS", self.keys.meta, "format")
        change.write("HSETNX", self.keys.meta, "halted", cause)
        self.apply(change)

    def resume(self) -> None:
        self.redis.hdel(self.keys.meta, "halted")

    def require_replicas(self, count: int) -> None:
        (change := Transaction()).write("HSET", self.keys.meta, "min_replicas", count)
        self.apply(change)
        self.replicas = count

    def keys_of(self, match: str) -> PartitionKeys:
        return self.partitions[partition_of(match, len(self.partitions))]

    def primaries(self, partitions: Iterable[int]) -> dict[Any, int]:
        """A client for each primary that these partitions are on, with one of its partitions."""
        if not self.cluster:
            return {self.redis: min(partitions, default=0)}
        return {self.primary_of(self.partitions[number].state): number for number in partitions}

    def primary_of(self, key: str) -> Any:
        """A client for the node of a Cluster that has this key."""
        return self.redis.get_redis_connection(self.redis.get_node_from_key(key))

    def apply(self, transaction: Transaction) -> bool:
        """Whether its guards held, and so its writes were made."""
        return not self.run(transaction.call())

    def run(self, call: Call) -> Any:
        return self.run_all([call])[0]

    def run_all(self, calls: Sequence[Call]) -> list[Any]:
        """Run scripts, in one round trip where that is possible."""
        if not calls:
            return []
        with Wire(self.redis) as wire:
            wire.send(*calls)
            return list(wire.answers())

    def run_apart(self, calls: Sequence[Call]) -> list[Any]:
        """Like `run_all`, but on a Cluster no call waits for another's node: see `apart`."""
        if not self.cluster:
            return self.run_all(calls)
        return apart([functools.partial(self.run, call) for call in calls])

    def do_apart(self, *jobs: Callable[[], Any]) -> list[Any]:
        return apart(jobs) if self.cluster else [job() for job in jobs]

    def ask_all(self, commands: Sequence[Read]) -> list[Any]:
        """Send plain commands in one round trip. One whose key has the wrong type answers None."""
        if not commands:
            return []
        with Wire(self.redis) as wire:
            return wire.ask_all(commands)


def partitions_in(meta: Mapping[bytes, bytes], namespace: str) -> int:
    if not meta:
        raise NotSetUpError(f"no turnlog service has run in the namespace {namespace!r} here")
    if b"span" in meta:
        raise UnsupportedError("the store is half moved: run `turnlog repartition` to its end")
    if meta.get(b"format") != b"%d" % FORMAT:
        found = meta.get(b"format", b"none").decode(errors="replace")
        raise UnsupportedError(f"the stored data has format {found}; this version reads {FORMAT}")
    return int(meta[b"partitions"])
