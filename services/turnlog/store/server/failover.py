"""Following a failover.

A primary that has been replaced keeps its connections open. Behind one address it refuses their
writes for ever, and behind Sentinel it takes them for some seconds. So once one write is refused,
or the sentinels name another primary, each connection of the pool connects again before its next
use.
"""

from typing import Any

import redis.asyncio
from redis import ReadOnlyError, SentinelManagedConnection


def leave_replicas(pool: Any) -> None:
    mixin = _Async if isinstance(pool, redis.asyncio.ConnectionPool) else _Blocking
    pool.connection_class = type("Connection", (mixin, pool.connection_class), {})


def follow_sentinels(client: Any) -> None:
    if _has_sentinels(client):
        pool = client.connection_pool
        _note_primary(
            pool.connection_class, pool.sentinel_manager.discover_master(pool.service_name)
        )


async def follow_sentinels_async(client: Any) -> bool:
    """Whether the primary has changed since the last call."""
    if not _has_sentinels(client):
        return False
    pool = client.connection_pool
    address = await pool.sentinel_manager.discover_master(pool.service_name)
    return _note_primary(pool.connection_class, address)


def _has_sentinels(client: Any) -> bool:
    return hasattr(getattr(client, "connection_pool", None), "sentinel_manager")


def _note_primary(kind: Any, address: tuple[str, int]) -> bool:
    earlier, kind.primary = kind.primary, address
    kind.causes += (moved := earlier not in (None, address))
    return moved


class _Counting:
    primary = None
    causes = 0
    """How often the pool has had cause to connect again. Each pool has a class of its own."""
    _causes_at_connect = 0

    def _is_suspect(self) -> bool:
        seen, self._causes_at_connect = self._causes_at_connect, self.causes
        return seen != self.causes


class _Blocking(_Counting):
    def connect(self: Any) -> None:
        if self._is_suspect():
            self.disconnect()
        super().connect()  # type: ignore[misc]
        if isinstance(self, SentinelManagedConnection):
            _note_primary(type(self), (self.host, self.port))

    def read_response(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().read_response(*arguments, **options)  # type: ignore[misc]
        except ReadOnlyError:
            type(self).causes += 1
            raise


class _Async(_Counting):
    async def connect(self: Any) -> None:
        if self._is_suspect():
            await self.disconnect()
        await super().connect()  # type: ignore[misc]

    async def read_response(self, *arguments: Any, **options: Any) -> Any:
        try:
            return await super().read_response(*arguments, **options)  # type: ignore[misc]
        except ReadOnlyError:
            type(self).causes += 1
            raise
