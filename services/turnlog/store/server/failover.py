"""Following a failover that happens behind one address.

A primary that has become a replica keeps its connections open, and refuses their writes for ever.
So once one connection is refused, each of its pool connects again before its next use.
"""

from typing import Any

import redis.asyncio
from redis import ReadOnlyError


def leave_replicas(pool: Any) -> None:
    mixin = _Async if isinstance(pool, redis.asyncio.ConnectionPool) else _Blocking
    pool.connection_class = type("Connection", (mixin, pool.connection_class), {})


class _Counting:
    refusals = 0
    """How many writes this pool has had refused. Each pool has a class of its own to count on."""
    _refusals_at_connect = 0

    def _is_suspect(self) -> bool:
        seen, self._refusals_at_connect = self._refusals_at_connect, self.refusals
        return seen != self.refusals


class _Blocking(_Counting):
    def connect(self: Any) -> None:
        if self._is_suspect():
            self.disconnect()
        super().connect()  # type: ignore[misc]

    def read_response(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().read_response(*arguments, **options)  # type: ignore[misc]
        except ReadOnlyError:
            type(self).refusals += 1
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
            type(self).refusals += 1
            raise
