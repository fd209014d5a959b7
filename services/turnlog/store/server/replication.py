"""Making sure that a commit will survive a failover before anyone is told of it.

By default that takes one replica, whenever the primary has any. `--replicas N` asks for N at all
times, and `--replicas 0` for none. Behind Sentinel it also takes every replica that is keeping up,
or else the sentinels' word that this primary is not being replaced.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from turnlog.store.errors import STORE_ERRORS, DeposedError, ReplicasAwayError
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import MARK, Call, Transaction
from turnlog.store.server.wire import Wire

WAIT_MS = 500
MAX_LAG_SECONDS = 1
SILENT_SECONDS = 3


class Replicas(NamedTuple):
    """How well the primaries are backed. Each count is that of the primary that has the fewest."""

    required: int
    """The number of replicas that `--replicas` asks for, or else 0."""
    connected: int
    keeping_up: int
    all_silent: bool
    """Whether some primary has replicas, and none of them answers."""
    persistent: bool
    """Whether every primary has an append-only file."""

    def shortage(self) -> str | None:
        """Why commands must wait for replicas, or None if they need not."""
        if self.connected < self.required:
            return _too_few(self.connected, self.required, "are connected")
        return "the replicas that are connected are silent" if self.all_silent else None

    def risks(self) -> Iterator[str]:
        if not self.connected:
            yield (
                "no replica is connected, so a failover would lose every command "
                "that no replica has copied"
            )
        if not self.persistent:
            yield "the server has no append-only file, so its restart would lose commands"


class Replication:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._pool: Any = getattr(database.redis, "connection_pool", None)
        self._sentinels = getattr(getattr(self._pool, "sentinel_manager", None), "sentinels", [])
        self._connected = 0
        self._keeping_up = 0
        self._waived = False

    def require(self, count: int) -> None:
        """Store a number of replicas for every role. With 0, this process never waits for one."""
        self._database.require_replicas(count)
        self._waived = not count

    @property
    def required(self) -> bool:
        """Whether a commit's messages must wait for `confirm` before they are sent."""
        by_default = not self._waived and (self._connected or self._sentinels)
        return bool(self._database.replicas or by_default)

    def guard(self, transaction: Transaction, partition: int) -> None:
        """Make a commit that sends its own messages fail if a replica has connected meanwhile."""
        if not self._waived:
            transaction.require(0, "REPLICAS", self._database.partitions[partition].state)

    def confirm(self, partitions: Iterable[int], calls: Sequence[Call] = ()) -> list[Any]:
        """Wait until these partitions' writes would survive a failover, and then make the calls.

        Raises a transient error if it is not safe. The calls go over the connection that was
        waited on, because in a failover a pool has connections to both primaries.
        """
        for node, number in self._database.primaries(partitions).items() if self._waits else ():
            with Wire(node) as wire:
                self._wait(wire, self._database.partitions[number].state)
                if not self._database.cluster:
                    wire.send(*calls)
                    return list(wire.answers())
        return self._database.run_all(calls)

    def confirm_results(self) -> None:
        """The same for the results stream of a Cluster, which is in no partition's slot."""
        if self._waits:
            marks = self._database.keys.results_marks
            with Wire(self._database.primary_of(marks)) as wire:
                self._wait(wire, marks)

    @property
    def _waits(self) -> bool:
        return bool(self._database.replicas) or not self._waived

    def _wait(self, wire: Wire, marks: str) -> None:
        wire.send(MARK([marks]))
        [self._connected] = wire.answers()
        needed, reached = self._database.replicas or min(1, self._connected), 0
        if needed > self._connected:
            raise ReplicasAwayError(_too_few(self._connected, needed, "are connected"))
        if needed:
            [reached] = wire.ask_all([("WAIT", max(needed, self._keeping_up), WAIT_MS)])
        if self._sentinels and reached < max(1, self._keeping_up):
            self._ask_sentinels(wire.address)
            self._keeping_up = reached
        if reached < needed:
            raise ReplicasAwayError(_too_few(reached, needed, "hold the latest commit"))

    def check(self, partitions: Iterable[int]) -> None:
        """Count the replicas, and raise if there are fewer than `--replicas` asks for."""
        replicas = self.survey(partitions)
        self._connected = replicas.connected
        if self._sentinels:
            self._keeping_up = max(self._keeping_up, replicas.keeping_up)
        if replicas.connected < replicas.required:
            raise ReplicasAwayError(replicas.shortage())

    def survey(self, partitions: Iterable[int] | None = None) -> Replicas:
        numbers = range(len(self._database.partitions)) if partitions is None else partitions
        reports = [
            node.info("replication", "persistence") for node in self._database.primaries(numbers)
        ]
        lags = [[each["lag"] for each in replicas_in(report)] for report in reports]
        return Replicas(
            self._database.replicas,
            connected=min(map(len, lags), default=self._database.replicas),
            keeping_up=min(
                (sum(lag <= MAX_LAG_SECONDS for lag in each) for each in lags), default=0
            ),
            all_silent=any(min(each, default=0) >= SILENT_SECONDS for each in lags),
            persistent=all(report.get("aof_enabled") for report in reports),
        )

    def _ask_sentinels(self, primary: tuple[str, int]) -> None:
        """Ask every sentinel about a failover, since at first only its leader knows of it."""
        states = []
        for sentinel in self._sentinels:
            with contextlib.suppress(*STORE_ERRORS):
                states.append(sentinel.sentinel_master(self._pool.service_name))
        for state in states:
            if "failover_in_progress" in state["flags"] or (state["ip"], state["port"]) != primary:
                raise DeposedError("the primary is being replaced")


def replicas_in(info: dict[str, Any]) -> list[dict[str, Any]]:
    """The replicas that a primary's INFO lists, but for those that are still loading their copy."""
    return [
        each for each in info.values() if isinstance(each, dict) and each.get("state") == "online"
    ]


def _too_few(count: int, needed: int, what: str) -> str:
    return f"only {count} of the {needed} replicas that are needed {what}"
