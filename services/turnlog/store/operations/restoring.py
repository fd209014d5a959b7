"""The writes to Redis that a recovery needs, besides those for logs."""

import secrets
from collections.abc import Sequence

from turnlog import catalog
from turnlog.store.store import Store
from turnlog_domain.aggregates.effects import Effect


class Restoring:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database
        self._redis = store.database.redis

    def withhold_outboxes(self) -> list[str]:
        """Drop unsent replies, and return the matches whose results are unsent.

        A snapshot's last commits may never have reached a replica, and so have been undone since.
        """
        unsent: list[str] = []
        for number, keys in enumerate(self._database.partitions):
            self._store.leases.evict(number)
            self._redis.hdel(keys.state, "outbox", "feed")
            unsent += (match.decode() for match in self._redis.hkeys(keys.endings))
        return unsent

    def drop_unsent_results(self) -> None:
        for keys in self._database.partitions:
            self._redis.unlink(keys.endings)

    def keys_and_packs(self) -> None:
        keys, logs, seal_keys = self._database.keys, self._store.archive.logs, self._store.seal_keys
        ours = seal_keys.public()
        if listed := [*sorted(logs.facts("public key/").keys() - set(ours)), *ours]:
            fields = {"public_key": listed[-1], "public_keys": ",".join(listed)}
            self._redis.hset(keys.meta, mapping=fields)
        for key in logs.facts("gateway key").values():
            self._redis.set(keys.gateway("key"), key)
        for name, source in logs.facts("pack/").items():
            self._redis.hset(keys.packs, name, source)
        for digest, source in logs.packs():
            for partition in self._database.partitions:
                self._redis.hsetnx(partition.packs, digest, source)

    def forget_marks(self) -> None:
        """The archive alone says which ids have left Redis."""
        for keys in self._database.partitions:
            self._redis.unlink(*map(keys.used, catalog.KINDS))

    def carry_out(self, stream: str, effects: Sequence[Effect]) -> None:
        """Do what a worker would have done with a commit."""
        work = self._store.commits.begin(self._store.partition_of(stream))
        work.sequence = secrets.randbits(48)  # A `Restrict` needs a number that is new.
        for effect in effects:
            work.carry_out(stream, effect)
        self._store.commits.apply_unfenced(work)

    def record_afresh(self) -> None:
        """Have the recorder go through all that Redis holds. The time until now is an outage."""
        self._store.archive.changes.set_recorded({})
        for keys in self._database.partitions:
            self._redis.hset(
                keys.state, mapping={"recording": 0, "resumed": self._store.clock.now()}
            )

    def outdate_snapshots(self) -> None:
        """Go on from a number that no earlier snapshot has, so that restoring one is noticed."""
        store = self._store
        used = (*store.changes.last(), *store.archive.changes.last().values())
        mark = max(1000 * store.clock.now(), *used) + 1
        for keys in self._database.partitions:
            self._redis.hset(keys.state, mapping={"sequence": mark, "recording": mark})
        store.archive.changes.set_recorded(dict.fromkeys(store.partitions, mark))
