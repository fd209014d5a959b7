"""What all gateways share: the signing key, the time, the bans, and what each caller has made."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Iterable
from typing import Any, Self

from turnlog.store.queues.timers import timer_name
from turnlog.store.restrictions import Restrictions
from turnlog.store.server.cluster import SILENT_SECONDS
from turnlog.store.server.connection import connect_async
from turnlog.store.server.database import Database, partitions_in
from turnlog.store.server.keys import Keys, partition_of

COUNTED_SECONDS = 24 * 3600
TIME_READINGS = 10


class GatewayState:
    """A call that the server does not answer within SILENT_SECONDS raises TimeoutError."""

    def __init__(self, url: str, namespace: str) -> None:
        self._url = url
        self._keys = Keys(namespace)
        self._last_time: bytes | None = None
        self._offsets: deque[float] = deque(maxlen=TIME_READINGS)
        self._offset: float | None = None

    async def __aenter__(self) -> Self:
        self._redis: Any = await connect_async(self._url)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._redis.aclose()

    def now(self) -> int:
        """The installation's time in epoch milliseconds, as `keep_time` has heard it."""
        if self._offset is None:  # No role has run yet.
            return round(1000 * time.time())
        return round(1000 * time.monotonic() + self._offset)

    async def keep_time(self) -> None:
        """Read the time that the roles store. While it stands still, our stopwatch goes on."""
        stored = await _promptly(self._redis.hget(self._keys.meta, "time"))
        if stored and stored != self._last_time:
            self._last_time = stored
            self._offsets.append(int(stored) - 1000 * time.monotonic())
            # Each reading is a little old, so the one that was freshest is the furthest ahead.
            self._offset = max(self._offsets)

    async def report_in(self) -> None:
        """Say that players can reach the service. Clocks are held while no gateway says so."""
        await _promptly(self._redis.set(self._keys.gateway_seen, self.now()))

    async def signing_key(self, proposed: str) -> str:
        """The stored key. If there is none, the proposed one becomes it."""
        name = self._keys.gateway("key")
        stored = await _promptly(self._redis.get(name))
        stored = stored or await _promptly(self._redis.set(name, proposed, nx=True, get=True))
        return stored.decode() if stored else proposed

    async def partitions(self) -> int:
        meta = await _promptly(self._redis.hgetall(self._keys.meta))
        return partitions_in(meta, self._keys.namespace)

    async def restrictions(self) -> list[Restrictions]:
        """Each partition's bans and revocations, as they stand."""
        numbers = range(await self.partitions())
        found = [Restrictions(self._redis, self._keys.partition(number)) for number in numbers]
        for each in found:
            await each.refresh()
        return found

    async def expiry(self, match: str) -> int | None:
        """When a match that nobody acts in is due to be aborted."""
        keys = self._keys.partition(partition_of(match, await self.partitions()))
        due = await _promptly(self._redis.zscore(keys.timers, timer_name("idle", match)))
        return None if due is None else int(due)

    async def public_keys(self) -> list[str]:
        """Those that have sealed matches here. The last is the one in use."""
        listed = await _promptly(self._redis.hget(self._keys.meta, "public_keys"))
        return listed.decode().split(",") if listed else []

    async def count_match(self, holder: str, match: str, now: float) -> int:
        """Count a match against an address or a player, and return how many that holder has."""
        await _promptly(self._redis.zadd(self._matches(holder), {match: now}))
        await _promptly(self._redis.expire(self._matches(holder), COUNTED_SECONDS))
        return int(await _promptly(self._redis.zcard(self._matches(holder))))

    async def count_guest(self, address: str, now: float) -> int:
        """Count a guest against an address, and return how many it has asked for today."""
        key = self._keys.gateway(f"guests:{int(now // COUNTED_SECONDS)}:{address}")
        count = int(await _promptly(self._redis.incr(key)))
        await _promptly(self._redis.expire(key, COUNTED_SECONDS))
        return count

    async def counted_matches(self, holder: str) -> dict[str, float]:
        """Each with the time at which it was counted."""
        found = await _promptly(self._redis.zrange(self._matches(holder), 0, -1, withscores=True))
        return {match.decode(): at for match, at in found}

    async def discount(self, holder: str, *matches: str) -> None:
        if matches:
            await _promptly(self._redis.zrem(self._matches(holder), *matches))

    async def note_origin(self, match: str, address: str) -> None:
        await _promptly(self._redis.set(_origin(self._keys, match), address, ex=COUNTED_SECONDS))

    async def forget(self, match: str, holders: Iterable[str]) -> None:
        """Take back all that was noted of a match that was not created after all."""
        for holder in holders:
            await self.discount(holder, match)
        await _promptly(self._redis.expire(_origin(self._keys, match), 0))

    def _matches(self, holder: str) -> str:
        return self._keys.gateway(f"matches:{holder}")


class Origins:
    """Where each match with bots was created, so that addresses can take turns at the bots."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, match: str) -> bytes | None:
        """None unless a gateway created the match in the last day."""
        found: bytes | None = self._database.redis.get(_origin(self._database.keys, match))
        return found


async def _promptly(call: Awaitable[Any]) -> Any:
    async with asyncio.timeout(SILENT_SECONDS):
        return await call


def _origin(keys: Keys, match: str) -> str:
    return keys.gateway(f"origin:{match}")
