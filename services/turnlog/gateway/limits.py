"""Limits on each address's rate and sockets. Each copy of the gateway counts for itself."""

import contextlib
import time
from collections import Counter, OrderedDict
from collections.abc import Iterator

from turnlog.gateway.denial import DeniedError
from turnlog.gateway.settings import GatewaySettings
from turnlog.runtime import metrics

BURST_SECONDS = 4
MAX_ADDRESSES = 100_000


class Limits:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._paid_until: OrderedDict[str, float] = OrderedDict()
        self._sockets: Counter[str] = Counter()
        self._all_sockets = 0

    def spend(self, address: str) -> None:
        """Each request uses up a slice of time, and an address may run only so far ahead."""
        rate, now = self._settings.requests_per_second, time.monotonic()
        until = max(self._paid_until.get(address, now), now) + 1 / rate
        if until - now > BURST_SECONDS:
            raise DeniedError("rate_limited", f"The limit is {rate} requests a second.")
        self._paid_until[address] = until
        self._paid_until.move_to_end(address)
        if len(self._paid_until) > MAX_ADDRESSES:
            self._paid_until.popitem(last=False)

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
