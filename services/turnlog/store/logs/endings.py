"""What becomes of an aggregate that has ended: its ending is public, and its log leaves Redis."""

import itertools
from collections.abc import Iterator, Sequence

from turnlog.store.logs.archive import Archive
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction
from turnlog_domain.kernel.log.records import head_of

STAY_MS = 60_000
"""The least that a log stays in Redis once it has been brought back."""


class Endings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def made_public(self, matches: Sequence[str]) -> set[str]:
        """Those of these matches whose ending has been made public, whatever their logs say now."""
        sets = (self._database.keys.published, self._database.keys.exposed) if matches else ()
        answers = self._database.ask_all([("SMISMEMBER", key, *matches) for key in sets])
        return {match for found in answers for match in itertools.compress(matches, found)}

    def note_public(self, matches: Sequence[str]) -> None:
        """Record that these matches' endings are public, although no result has been published."""
        (note := Transaction()).write_all("SADD", self._database.keys.exposed, matches)
        self._database.apply(note)

    def running(self, partition: int) -> Iterator[str]:
        """The matches that have not ended. Each of those has a timer."""
        timers = self._database.redis.zscan_iter(self._database.partitions[partition].timers)
        return (name.decode().partition("/")[2] for name, _ in timers)

    def server_identity(self, partition: int) -> str:
        """Changes whenever the partition's server restarts or is replaced."""
        redis, state = self._database.redis, self._database.partitions[partition].state
        if self._database.cluster:
            redis = redis.get_redis_connection(redis.get_node_from_key(state))
        return str(redis.info("server")["run_id"])

    def ended_before(self, partition: int, at: int, limit: int) -> list[str]:
        """Matches that are still in Redis, and had ended by this time."""
        key = self._database.partitions[partition].ended
        found = self._database.redis.zrangebyscore(key, "-inf", at, 0, limit)
        return [match.decode() for match in found]

    def put_off_archiving(self, match: str, until: int) -> None:
        later = Transaction()
        later.write("ZADD", self._database.keys_of(match).ended, "XX", until, match)
        self._database.apply(later)

    def register_archive(self, archive: Archive) -> None:
        """Tell the other roles where the archive is, so that they need no flag."""
        note = Transaction()
        note.write("ZADD", self._database.keys.archives, self._database.clock.now(), archive.url)
        self._database.apply(note)

    def replace_with_file(self, match: str, head: str, place: str) -> bool:
        """Remove a log from Redis, if it still ends with this head, and note its archived place."""
        keys, removal = self._database.keys_of(match), Transaction()
        removal.require(head, "HGET", keys.heads, match)
        removal.write("HSET", keys.archived, match, place)
        removal.write("UNLINK", keys.log(match))
        removal.write("UNLINK", keys.snapshot(match))
        removal.write("ZREM", keys.ended, match)
        removal.write("HDEL", keys.set_aside("archive"), match)
        return self._database.apply(removal)

    def bring_back(self, stream: str, lines: Sequence[bytes]) -> None:
        """Put an archived log back into Redis, unless it is there already."""
        keys, change = self._database.keys_of(stream), Transaction()
        change.require(1, "HEXISTS", keys.archived, stream)
        change.require(head_of(lines[-1]), "HGET", keys.heads, stream)
        change.write_all("RPUSH", keys.log(stream), lines)
        change.write("HDEL", keys.archived, stream)
        change.write("ZADD", keys.ended, self._database.clock.now() + STAY_MS, stream)
        self._database.apply(change)
