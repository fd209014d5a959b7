"""Aggregates at rest, which leave Redis for the archive and may come back."""

from collections.abc import Sequence

from turnlog.store.archive import Archive
from turnlog.store.archive.logs import Tip
from turnlog.store.server.database import Database
from turnlog.store.server.keys import PartitionKeys, mark_of
from turnlog.store.server.scripts import Transaction
from turnlog.store.set_aside import PARTITIONED_ROLES
from turnlog_domain.aggregates.streams import address_of

STAY_MS = 60_000
"""The least that a log stays in Redis once it has been brought back."""


class Resting:
    def __init__(self, database: Database, archive: Archive) -> None:
        self._database = database
        self._archive = archive

    def since_before(self, partition: int, at: int, limit: int) -> list[str]:
        """Aggregates that are still in Redis, and had come to rest by this time."""
        key = self._database.partitions[partition].resting
        found = self._database.redis.zrangebyscore(key, "-inf", at, 0, limit)
        return [stream.decode() for stream in found]

    def put_off(self, stream: str, until: int) -> None:
        later = Transaction()
        later.write("ZADD", self._database.keys_of(stream).resting, "XX", until, stream)
        self._database.apply(later)

    def let_go(self, stream: str, tip: Tip) -> bool:
        """Remove an aggregate from Redis, if it is still as the archive has it."""
        keys, removal = self._database.keys_of(stream), Transaction()
        if self._database.redis.hexists(keys.endings, stream):
            return False  # Its result may be sent again, and must then be known as published.
        self._database.redis.srem(self._database.keys.published, stream)
        removal.require(tip.head, "HGET", keys.heads, stream)
        removal.require(tip.note or "", "HGET", keys.notes(stream), stream)
        removal.require(0, "EXISTS", keys.held(stream))
        _remove(removal, keys, stream)
        return self._database.apply(removal)

    def bring_back(self, stream: str) -> None:
        """Put an archived log back into Redis, unless it is there already."""
        database, mark = self._database, mark_of(stream)
        keys = database.keys_of(stream)
        used = keys.used(address_of(stream)[0])
        while database.redis.sismember(used, mark):
            # The count shows that the log has not come back, grown and left since we read it.
            change, returns = Transaction(), database.redis.hget(keys.state, "returns")
            copy = self._archive.logs.read(stream)
            change.require(returns or "", "HGET", keys.state, "returns")
            change.require(1, "SISMEMBER", used, mark)
            change.write("HINCRBY", keys.state, "returns", 1)
            change.write("SREM", used, mark)
            change.write_all("RPUSH", keys.log(stream), [copy.header, *copy.lines])
            change.write("HSET", keys.heads, stream, copy.tip.head)
            if copy.tip.note is not None:
                change.write("HSET", keys.notes(stream), stream, copy.tip.note)
            change.write("ZADD", keys.resting, database.clock.now() + STAY_MS, stream)
            database.apply(change)

    def replace_with_marks(self, streams: Sequence[str]) -> None:
        """Count these aggregates as archived, whatever Redis has of them."""
        removals: dict[PartitionKeys, Transaction] = {}
        for stream in streams:
            keys = self._database.keys_of(stream)
            _remove(removal := removals.setdefault(keys, Transaction()), keys, stream)
            removal.write(
                "ZREM", keys.timers, *(f"{k}/{stream}" for k in ("effect", "clock", "idle"))
            )
            removal.write("SREM", keys.bot_turns, stream)
        (unpublished := Transaction()).write_all("SREM", self._database.keys.published, streams)
        self._database.run_all([each.call() for each in (*removals.values(), unpublished)])

    def note_erasure(self, stream: str) -> None:
        """Have the server's files rewritten, and forget the outcomes of a stream's ids."""
        keys, change = self._database.keys_of(stream), Transaction()
        change.write("HSET", keys.state, "erased", self._database.clock.now())
        change.write("UNLINK", keys.outcomes(stream))
        for role in PARTITIONED_ROLES:
            change.write("HDEL", keys.set_aside(role), stream)
        self._database.apply(change)


def _remove(removal: Transaction, keys: PartitionKeys, stream: str) -> None:
    removal.write("SADD", keys.used(address_of(stream)[0]), mark_of(stream))
    removal.write("UNLINK", keys.log(stream), removal.key(keys.snapshot(stream)))
    removal.write("ZREM", keys.resting, stream)
    removal.write("ZREM", keys.changes, stream, f"void/{stream}")
    for key in (keys.heads, keys.notes(stream), keys.set_aside("archive")):
        removal.write("HDEL", key, stream)
