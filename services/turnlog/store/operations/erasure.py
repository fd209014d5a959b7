"""Getting erased names out of the servers' files.

An append-only file holds every write since it was last rewritten. So after an erasure each primary
and each replica is told to rewrite its file, and again until the replies with that name have gone.
"""

from collections.abc import Iterator
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnlog.store.errors import STORE_ERRORS, cause_of
from turnlog.store.logs.outbox import REPLY_MS
from turnlog.store.server.database import Database
from turnlog.store.server.replication import replicas_in
from turnlog.store.server.scripts import Transaction

REWRITE_MS = 3600 * 1000
"""The least time between two rewrites of one server's file."""
LINGER_MS = 2 * REPLY_MS
"""How long a reply can last: it may be an hour old when its stream is last written to."""


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._key = database.keys.rewritten

    def rewrite_files(self) -> None:
        """Start each rewrite that is due. A server that we have not met is always due for one."""
        database, now = self._database, self._database.clock.now()
        marks = database.ask_all([("HGET", keys.state, "erased") for keys in database.partitions])
        erased, stored = max(int(mark or 0) for mark in marks), database.redis.hgetall(self._key)
        (record := Transaction()).write("DEL", self._key)
        for server in self._servers():
            try:
                state = server.info("server", "persistence")
                last = int(stored.get(state["run_id"].encode(), 0))
                if _is_due(state, last, erased, now):
                    server.bgrewriteaof()
                    last = now
                record.write("HSET", self._key, state["run_id"], last)
            except STORE_ERRORS as error:
                record.write_all("HSET", self._key, ["failure", cause_of(error)] * bool(erased))
        database.apply(record)

    def failure(self) -> str | None:
        """Why some server's file could not be rewritten, if a name has ever been erased."""
        cause: bytes | None = self._database.redis.hget(self._key, "failure")
        return cause.decode() if cause else None

    def _servers(self) -> Iterator[Any]:
        for primary in self._database.primaries(range(len(self._database.partitions))):
            yield primary
            for each in replicas_in(primary.info("replication")):
                with _connect_like(primary, each["ip"], each["port"]) as replica:
                    yield replica


def _is_due(state: dict[str, Any], last: int, erased: int, now: int) -> bool:
    is_behind = last < erased + LINGER_MS or state.get("aof_last_bgrewrite_status") == "err"
    is_able = state.get("aof_enabled") and not state.get("aof_rewrite_in_progress")
    return bool(is_behind and is_able and now - last >= REWRITE_MS)


def _connect_like(primary: Any, host: str, port: int) -> redis.Redis:
    """A client for another server, which logs in as the primary's does."""
    pool = primary.connection_pool
    same = ("username", "password", "protocol", "socket_connect_timeout", "socket_timeout", "ssl_")
    options = {k: v for k, v in pool.connection_kwargs.items() if k.startswith(same)}
    is_tls = issubclass(pool.connection_class, redis.SSLConnection)
    return redis.Redis(host, port, ssl=is_tls, retry=Retry(NoBackoff(), 0), **options)
