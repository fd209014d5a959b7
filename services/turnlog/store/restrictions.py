"""Bans and revocations as the gateways read them. The players' logs are the record."""

import asyncio
from typing import Any

from turnlog.store.server.cluster import SILENT_SECONDS
from turnlog.store.server.keys import PartitionKeys
from turnlog.store.server.scripts import Transaction
from turnlog_domain.aggregates.effects import Restrict

OVERLAP_MS = 60_000
"""Revocations are read again from this far back, since two workers' clocks differ a little."""


def restrict(
    change: Transaction, keys: PartitionKeys, stream: str, restriction: Restrict, mark: int
) -> None:
    """`mark` is any number that the partition has not used for this before."""
    times = {keys.bans: restriction.banned_until, keys.revocations: restriction.revoked_at}
    for key, time in times.items():
        if time:
            change.write("ZADD", key, time, stream)
        else:
            change.write("ZREM", key, stream)
    change.write("SET", keys.restricted, mark)


class Restrictions:
    """One partition's, in a gateway's memory. Each is a time, under the player's stream."""

    def __init__(self, redis: Any, keys: PartitionKeys) -> None:
        self._redis = redis
        self._keys = keys
        self._mark: bytes | None = b"unread"
        self._newest = 0.0
        self.bans: dict[bytes, float] = {}
        self.revocations: dict[bytes, float] = {}

    async def refresh(self) -> bool:
        """Say whether anything has changed. While nothing does, this costs one GET."""
        keys = self._keys
        async with asyncio.timeout(SILENT_SECONDS):
            mark = await self._redis.get(keys.restricted)
        if mark == self._mark:
            return False
        async with asyncio.timeout(10 * SILENT_SECONDS):
            self.bans = await self._since(keys.bans, 0)
            # Revocations are kept for good, so only the new ones are read unless the count is off.
            recent = await self._since(keys.revocations, self._newest - OVERLAP_MS)
            self.revocations |= recent
            if len(self.revocations) < await self._redis.zcard(keys.revocations):
                self.revocations |= await self._since(keys.revocations, 0)
        self._mark, self._newest = mark, max(recent.values(), default=self._newest)
        return True

    async def _since(self, key: str, time: float) -> dict[bytes, float]:
        return dict(await self._redis.zrange(key, time, "+inf", byscore=True, withscores=True))
