"""Limits on each caller's rate and sockets. Each copy of the gateway counts for itself."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from contextvars import ContextVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from turnlog.gateway.denial import DeniedError
from turnlog.gateway.settings import GatewaySettings
from turnlog.runtime import metrics

BURST_SECONDS = 10
FILE_BURST_SECONDS = 20
"""Enough for a class of thirty behind one address to load the whole web app at once."""
DAY_SECONDS = 24 * 3600
MAX_CALLERS = 100_000

# Costs are counted in plain requests, such as a move.
POSTING_COSTS = {
    "matches": 3,
    "join": 3,
    "rematch": 4,
    "decline": 4,
    "check": 4,
    "guests": 3,
    "replays": 4,
    "invitation": 4,
}
"""What a POST costs, by the last part of its path."""
ROWS_PER_REQUEST = 200
NAMES_PER_REQUEST = 20
"""Names cost more than rows, because each is stored together with its player's lists."""
SEARCH_COST = 3
"""What a list adds if no one index serves its filters, so that matches must be searched."""
MALFORMED_COST = 10
"""What a 400 adds, since finding a list's faults takes longer than accepting it."""
FILE_COST = 0.4
BYTES_PER_REQUEST = 1024
LOG_BYTES_PER_REQUEST = 64 * 1024
VIEW_BYTES_PER_REQUEST = 16 * 1024
"""A tournament's view is charged by its size, because it grows with the players."""
COMMITS_PER_REQUEST = 50
LABELS_PER_REQUEST = 100
PREVIEWS_PER_REQUEST = 5
SEQUEL_COST = 3

bearer: ContextVar[str | None] = ContextVar("bearer", default=None)
"""The token that the current request or socket presents. It need not be verified to be counted
by: nobody can guess another's, and a made-up one still spends its address's allowance."""


class Allowance:
    """Each caller earns `rate` units a second, and may save up `seconds` of them."""

    def __init__(self, rate: float, seconds: float, refusal: str) -> None:
        self.rate = rate
        self.seconds = seconds
        self.refusal = refusal
        self._balances: LRUCache[Hashable, Balance] = LRUCache(MAX_CALLERS)

    def of(self, caller: Hashable) -> "Balance":
        if (balance := self._balances.get(caller)) is None:
            balance = self._balances[caller] = Balance(self)
        return balance


class Balance:
    __slots__ = ("_allowance", "_paid_until")

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._paid_until = 0.0

    def wait(self) -> float:
        """The seconds until it is out of debt."""
        return self._paid_until - time.monotonic() - self._allowance.seconds

    def check(self) -> None:
        if (wait := self.wait()) > 0:
            raise DeniedError("rate_limited", self._allowance.refusal, seconds=wait)

    def charge(self, units: float) -> None:
        """A caller may go into debt, and is then refused until it has paid."""
        self._paid_until = max(self._paid_until, time.monotonic()) + units / self._allowance.rate


class Account(tuple[Balance, ...]):
    """The balances that one caller's requests are charged to."""

    __slots__ = ()

    def spend(self, requests: float = 1) -> None:
        """Admit a request and charge for it."""
        for balance in self:
            balance.check()
        self.charge(requests)

    def wait(self) -> float:
        return max(balance.wait() for balance in self)

    def charge(self, requests: float) -> None:
        """Add a cost that shows only once the request has been admitted."""
        for balance in self:
            balance.charge(requests)


class Limits:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        rate = settings.requests_per_second

        def allowance(rate: float, of_what: str, seconds: float = BURST_SECONDS) -> Allowance:
            return Allowance(rate, seconds, f"The limit is {rate:g} {of_what}.")

        requests = "requests a second {}, and costly ones count for more"
        self._addresses = allowance(rate, requests.format("from one address"))
        self._tokens = allowance(rate / 2, requests.format("with one token"))
        self._files = allowance(
            rate / FILE_COST, "files a second to one address", FILE_BURST_SECONDS
        )
        writes = settings.writes_per_address
        self.writes = Allowance(
            writes / DAY_SECONDS,
            DAY_SECONDS * (1 - 1 / writes),
            f"The limit is {writes} seeks, entries and saved changes a day per address.",
        )
        """By address. Players' logs are kept for ever, and an address can hoard players."""
        self._readers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._sockets: Counter[str] = Counter()
        self.all_sockets = 0

    def account(self, address: str, token: str | None) -> Account:
        """One token cannot use up its whole address's share."""
        tokens = [self._tokens.of(hash(token))] if token else []
        return Account([self._addresses.of(address), *tokens])

    def spend(self, address: str, requests: float = 1) -> None:
        self.account(address, bearer.get()).spend(requests)

    def charge(self, address: str, requests: float) -> None:
        self.account(address, bearer.get()).charge(requests)

    def spend_on_file(self, address: str) -> None:
        """The web app's files are counted apart, so that loading it never holds up a move."""
        Account([self._files.of(address)]).spend()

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

    def open_socket(self, address: str) -> None:
        if self.all_sockets >= self._settings.sockets:
            raise DeniedError("unavailable", f"All {self._settings.sockets} sockets are in use.")
        if self._sockets[address] >= (most := self._settings.sockets_per_address):
            raise DeniedError("rate_limited", f"The limit is {most} sockets from one address.")
        self._count(address, 1)

    def close_socket(self, address: str) -> None:
        self._count(address, -1)

    def _count(self, address: str, change: int) -> None:
        self.all_sockets += change
        self._sockets[address] += change
        if not self._sockets[address]:
            del self._sockets[address]
        metrics.SOCKETS.set(self.all_sockets)
