"""The projector's loops: some keep the read models up to date, and the others answer queries."""

from collections.abc import Sequence
from random import Random

from turnlog import catalog
from turnlog.host.loader import Loader
from turnlog.host.reader import Reader
from turnlog.roles.projector import ratings
from turnlog.roles.projector.projecting import POLL_SECONDS, Installed, Projecting
from turnlog.roles.projector.queries import Queries
from turnlog.roles.projector.query_server import QueryServer
from turnlog.roles.role import Loop, Role, Wait
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.store import Store
from turnlog_projections import PROJECTIONS

VOID_POLL_SECONDS = 0.2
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
        self.query_servers = [QueryServer(store, *each, random) for each in work]
        self.project = Projecting(self, list(PROJECTIONS.values())).turn
        self.installed = [Installed(self, each).turn for each in catalog.projections().values()]

    def loops(self) -> Sequence[Loop]:
        return [self.project, self.rate, self.rate_again, self.query_servers[0].serve]

    def errands(self) -> Sequence[Loop]:
        return [*(server.serve for server in self.query_servers[1:]), *self.installed]

    def rate(self) -> Wait:
        """Ratings span partitions, so whoever holds the first keeps them."""
        rated = ratings.advance(self.store, self.store.ratings) if 0 in self.held else 0
        return Wait(0 if rated == ratings.PAGE else POLL_SECONDS)

    def rate_again(self) -> Wait:
        return Wait(0 if 0 in self.held and ratings.recompute(self.store) else VOID_POLL_SECONDS)

    def close(self) -> None:
        for server in self.query_servers:
            server.close()
        super().close()
