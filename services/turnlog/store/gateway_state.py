"""What all copies of the gateway share: the signing key, and what each address has made."""

from typing import Any, Self

from turnlog.store.server.connection import connect_async
from turnlog.store.server.keys import Keys

COUNTED_SECONDS = 24 * 3600


class GatewayState:
    def __init__(self, url: str, namespace: str) -> None:
        self._url = url
        self._keys = Keys(namespace)

    async def __aenter__(self) -> Self:
        self._redis: Any = await connect_async(self._url)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._redis.aclose()

    async def signing_key(self, proposed: str) -> str:
        """The stored key. If there is none, the proposed one becomes it."""
        name = self._keys.gateway("key")
        stored = await self._redis.get(name)
        stored = stored or await self._redis.set(name, proposed, nx=True, get=True)
        return stored.decode() if stored else proposed

    async def public_keys(self) -> list[str]:
        """Those that have sealed matches here. The last is the one in use."""
        listed = await self._redis.hget(self._keys.meta, "public_keys")
        return listed.decode().split(",") if listed else []

    async def count_match(self, address: str, match: str, now: float) -> int:
        """Count a match against an address, and return how many the address now has."""
        await self._redis.zadd(self._matches(address), {match: now})
        await self._redis.expire(self._matches(address), COUNTED_SECONDS)
        return int(await self._redis.zcard(self._matches(address)))

    async def count_guest(self, address: str, now: float) -> int:
        """Count a guest against an address, and return how many it has asked for today."""
        key = self._keys.gateway(f"guests:{int(now // COUNTED_SECONDS)}:{address}")
        count = int(await self._redis.incr(key))
        await self._redis.expire(key, COUNTED_SECONDS)
        return count

    async def counted_matches(self, address: str) -> dict[str, float]:
        """Each with the time at which it was counted."""
        found = await self._redis.zrange(self._matches(address), 0, -1, withscores=True)
        return {match.decode(): at for match, at in found}

    async def discount(self, address: str, *matches: str) -> None:
        if matches:
            await self._redis.zrem(self._matches(address), *matches)

    def _matches(self, address: str) -> str:
        return self._keys.gateway(f"matches:{address}")
