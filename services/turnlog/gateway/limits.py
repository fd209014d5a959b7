"""Limits on each address's rate and sockets. Each copy of the gateway counts for itself."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from weakref import WeakValueDictionary

from cachetools import LRUCache

from turnlog.gateway.denial import DeniedError
from turnlog.gateway.settings import GatewaySettings
from turnlog.runtime import metrics

BURST_SECONDS = 4
COMMITS_PER_REQUEST = 50
"""Reading this many commits of history counts as one more request."""
MAX_ADDRESSES = 100_000


class Limits:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._paid_until: LRUCache[str, float] = LRUCache(MAX_ADDRESSES)
        self._readers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._sockets: Counter[str] = Counter()
        self._all_sockets = 0

    def spend(self, address: str, requests: float = 1) -> None:
        """Each request uses up a slice of time, and an address may run only so far ahead."""
        rate, now = self._settings.requests_per_second, time.monotonic()
        until = max(self._paid_until.get(address, now), now) + requests / rate
        if (wait := until - now - BURST_SECONDS) > 0:
            message = f"The limit is {rate} requests a second, and long histories count for more."
            raise DeniedError("rate_limited", message, seconds=wait)
        self._paid_until[address] = until

    @contextlib.asynccontextmanager
    async def reading(self, address: str) -> AsyncIterator[Callable[[int], None]]:
        """Admit a read whose cost shows only afterwards. Call what it gives with the commits read.

        An address has few of these at a time, so that each is paid for before the next begins.
        """
        rate = self._settings.requests_per_second

        def charge(commits: int) -> None:
            paid_until = max(self._paid_until.get(address, 0), time.monotonic())
            self._paid_until[address] = paid_until + commits / COMMITS_PER_REQUEST / rate

        if (readers := self._readers.get(address)) is None:
            readers = self._readers[address] = asyncio.Semaphore(max(2, rate // 25))
        async with readers:
            self.spend(address, 0)
            yield charge

    @contextlib.contextmanager
    def socket(self, address: str) -> Iterator[None]:
        if self._all_sockets >= self._settings.sockets:
            raise DeniedError("unavailable", f"All {self._settings.sockets} sockets are in use.")
        if self._sockets[address] >= (most := self._settings.sockets_per_address):
            raise DeniedError("rate_limited", f"The limit is {most} sockets from one address.")
        self._count(address, 1)
        try:
            yield
        finally:
            self._count(address, -1)

    def _count(self, address: str, change: int) -> None:
        self._all_sockets += change
        self._sockets[address] += change
        if not self._sockets[address]:
            del self._sockets[address]
        metrics.SOCKETS.set(self._all_sockets)
