"""Making sure that a commit will survive a failover before anyone is told of it.

With `--replicas N`, that takes N replicas. Without it, behind Sentinel, it takes every replica that
is keeping up, or else the sentinels' word that this primary is not being replaced.
"""

import contextlib
from collections.abc import Iterable, Sequence
from typing import Any

from turnlog.store.errors import STORE_ERRORS, DeposedError, ReplicasAwayError
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Call, Transaction
from turnlog.store.server.wire import Wire

WAIT_MS = 500
MAX_LAG_SECONDS = 1


class Replication:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._pool: Any = getattr(database.redis, "connection_pool", None)
        self._sentinels = getattr(getattr(self._pool, "sentinel_manager", None), "sentinels", [])
        self._keeping_up = 0

    @property
    def required(self) -> bool:
        """Whether what a commit has to send must wait for `confirm`."""
        return bool(self._database.replicas or self._sentinels)

    def confirm(self, partitions: Iterable[int], calls: Sequence[Call] = ()) -> list[Any]:
        """Wait until all that these partitions hold is safe, and then make some calls.

        Raises a transient error if it is not safe. The calls go over the connection that was
        waited on, because in a failover a pool has connections to both primaries.
        """
        for node, number in self._nodes(partitions).items() if self.required else ():
            with Wire(node) as wire:
                self._wait(wire, number)
                if not self._database.cluster:
                    wire.send(*calls)
                    return wire.answers()
        return self._database.run_all(calls)

    def _wait(self, wire: Wire, partition: int) -> None:
        # WAIT counts the replicas that have this connection's last write, so make one.
        mark = Transaction()
        mark.write("HINCRBY", self._database.partitions[partition].state, "marks", 1)
        wire.send(mark.call())
        wire.answers()
        [reached] = wire.ask_all([("WAIT", self._database.replicas or self._keeping_up, WAIT_MS)])
        self._judge(reached, "hold the latest commit")
        if self._sentinels and reached < max(1, self._keeping_up):
            self._ask_sentinels(wire.address)
            self._keeping_up = reached

    def check(self, partitions: Iterable[int]) -> None:
        """Count the replicas, and raise if there are too few."""
        for node in self._nodes(partitions) if self.required else ():
            info = node.info("replication")
            replicas = [each for each in info.values() if isinstance(each, dict)]
            online = [each for each in replicas if each.get("state") == "online"]
            self._judge(len(online), "are connected")
            if self._sentinels:
                keeping_up = sum(each["lag"] <= MAX_LAG_SECONDS for each in online)
                self._keeping_up = max(self._keeping_up, keeping_up)

    def _judge(self, count: int, what: str) -> None:
        if count < (needed := self._database.replicas):
            raise ReplicasAwayError(f"only {count} of the {needed} replicas that are needed {what}")

    def _nodes(self, partitions: Iterable[int]) -> dict[Any, int]:
        """The primaries that these partitions are on, each with one of them."""
        redis = self._database.redis
        if not self._database.cluster:
            return {redis: min(partitions, default=0)}
        nodes = {redis.get_node_from_key(self._database.partitions[n].state): n for n in partitions}
        return {redis.get_redis_connection(node): number for node, number in nodes.items()}

    def _ask_sentinels(self, primary: tuple[str, int]) -> None:
        """Only the sentinel that leads a failover knows of it at first, so all are asked."""
        states = []
        for sentinel in self._sentinels:
            with contextlib.suppress(*STORE_ERRORS):
                states.append(sentinel.sentinel_master(self._pool.service_name))
        for state in states:
            if "failover_in_progress" in state["flags"] or (state["ip"], state["port"]) != primary:
                raise DeposedError("the primary is being replaced")
