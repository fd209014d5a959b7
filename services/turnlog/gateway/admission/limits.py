"""Limits on each caller's rate and sockets. Each copy of the gateway counts for itself."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextvars import ContextVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from turnlog.gateway.denial import DeniedError
from turnlog.gateway.settings import GatewaySettings
from turnlog.runtime import metrics

BURST_SECONDS = 10
DAY_SECONDS = 24 * 3600
MAX_CALLERS = 100_000

# Costs are counted in plain requests, such as a move.
POSTING_COSTS = {"matches": 3, "join": 3, "rematch": 4, "check": 4, "guests": 3, "replays": 4}
"""By the last part of the route's path."""
ROWS_PER_REQUEST = 200
SEARCH_COST = 3
"""What a list adds if no one index serves its filters, so that matches must be searched."""
MALFORMED_COST = 10
"""What a 400 adds, since finding a list's faults takes longer than accepting it."""
FILE_COST = 0.4
BYTES_PER_REQUEST = 1024
LOG_BYTES_PER_REQUEST = 64 * 1024
COMMITS_PER_REQUEST = 50

bearer: ContextVar[str | None] = ContextVar("bearer", default=None)
"""The token that the current request or socket presents. It need not be verified to be counted
by: nobody can guess another's, and a made-up one still spends its address's allowance."""


class Allowance:
    """Each caller earns `rate` units a second, and may save up `seconds` of them."""

    def __init__(self, rate: float, seconds: float, refusal: str) -> None:
        self._rate = rate
        self._seconds = seconds
        self._refusal = refusal
        self._paid_until: LRUCache[Hashable, float] = LRUCache(MAX_CALLERS)

    def check(self, caller: Hashable) -> None:
        if (wait := self._paid_until.get(caller, 0) - time.monotonic() - self._seconds) > 0:
            raise DeniedError("rate_limited", self._refusal, seconds=wait)

    def charge(self, caller: Hashable, units: float) -> None:
        """A caller may go into debt, and is then refused until it has paid."""
        paid_until = max(self._paid_until.get(caller, 0), time.monotonic())
        self._paid_until[caller] = paid_until + units / self._rate


class Limits:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        rate = settings.requests_per_second

        def allowance(rate: float, of_what: str) -> Allowance:
            return Allowance(rate, BURST_SECONDS, f"The limit is {rate:g} {of_what}.")

        requests = "requests a second {}, and costly ones count for more"
        self._addresses = allowance(rate, requests.format("from one address"))
        self._tokens = allowance(rate / 2, requests.format("with one token"))
        self._files = allowance(rate / FILE_COST, "files a second to one address")
        writes = settings.writes_per_address
        self.writes = Allowance(
            writes / DAY_SECONDS,
            DAY_SECONDS * (1 - 1 / writes),
            f"The limit is {writes} new seeks and changes of name or deck a day from one address.",
        )
        """By address. Players' logs are kept for ever, and an address can hoard players."""
        self._readers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._sockets: Counter[str] = Counter()
        self._all_sockets = 0

    def spend(self, address: str, requests: float = 1) -> None:
        """Admit a request and charge for it. One token cannot use up its whole address's share."""
        self._addresses.check(address)
        if token := bearer.get():
            self._tokens.check(hash(token))
        self.charge(address, requests)

    def charge(self, address: str, requests: float) -> None:
        """Add a cost that shows only once the request has been admitted."""
        self._addresses.charge(address, requests)
        if token := bearer.get():
            self._tokens.charge(hash(token), requests)

    def spend_on_file(self, address: str) -> None:
        """The web app's files are counted apart, so that loading it never holds up a move."""
        self._files.check(address)
        self._files.charge(address, 1)

    @contextlib.asynccontextmanager
    async def reading(self, address: str) -> AsyncIterator[Callable[[int], None]]:
        """Admit a read whose cost shows only afterwards. Call what it gives with the commits read.

        An address has few of these at a time, so that each is paid for before the next begins.
        """
        if (readers := self._readers.get(address)) is None:
            at_once = max(2, self._settings.requests_per_second // 50)
            readers = self._readers[address] = asyncio.Semaphore(at_once)
        async with readers:
            self.spend(address, 0)
            yield lambda commits: self.charge(address, commits / COMMITS_PER_REQUEST)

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
