"""The projector's loops: some keep the read models up to date, and the others answer queries."""

from collections.abc import Sequence
from random import Random

from turnlog import catalog
from turnlog.host.loader import Loader
from turnlog.host.reader import Reader
from turnlog.roles.projector import ratings
from turnlog.roles.projector.projecting import Projecting, Recording
from turnlog.roles.projector.queries import Queries
from turnlog.roles.projector.query_server import QueryServer
from turnlog.roles.projector.webhooks import Webhooks
from turnlog.roles.role import Loop, Role, Wait
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.store import Store

RATE_SECONDS = 0.1
SWEEP_SECONDS = 5
QUERY_SERVERS = 3
"""Several, so that a query which waits for the archive does not delay the others."""


class Projector(Role):
    name = "projector"
    niceness = 10

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        loader = Loader(store, settings)
        self.queries = Queries(store, loader)
        work = [(store.queries, self.queries.serve)] * QUERY_SERVERS
        for why in ("history", "archived", "archived"):
            work.append((store.passed_on[why], Reader(store, loader, random).answer))
        work.append((store.passed_on["waking"], Reader(store, loader, random).wake))
        self.query_servers = [QueryServer(store, *each, random) for each in work]
        self.project = Recording(self).turn
        self.installed = [Projecting(self, [each]).turn for each in catalog.projections().values()]
        self.webhooks = Webhooks(self) if settings.webhook else None

    def errands(self) -> Sequence[Loop]:
        servers = (server.serve for server in self.query_servers)
        return [
            self.project,
            self.rate,
            self.sweep,
            self.queries.desk.rebuild,
            *self.installed,
            *(self.webhooks.loops() if self.webhooks else ()),
            *servers,
        ]

    def rate(self) -> Wait:
        """Ratings span partitions, so whoever holds the first keeps them."""
        rated = ratings.advance(self.store) if 0 in self.held else 0
        return Wait(ratings.BREATHER_SECONDS if rated >= ratings.PAGE else RATE_SECONDS)

    def sweep(self) -> Wait:
        """Free what rebuilds and new versions have replaced."""
        has_more = 0 in self.held and self.store.archive.models.sweep()
        return Wait(RATE_SECONDS if has_more else SWEEP_SECONDS)

    def close(self) -> None:
        for server in self.query_servers:
            server.close()
        super().close()
        if self.webhooks:
            self.webhooks.close()
