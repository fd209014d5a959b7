"""The projector's loops: one keeps the read models up to date, and the others answer queries."""

import functools
from collections.abc import Sequence
from random import Random

from turnlog.roles.projector import ratings
from turnlog.roles.projector.queries import Queries
from turnlog.roles.projector.query_server import QueryServer
from turnlog.roles.projector.subscription import PAGE, HandedOverError, Subscription
from turnlog.roles.role import Loop, Role, Wait
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.store import Store
from turnlog_projections import PROJECTIONS

POLL_SECONDS = 0.05
MAX_PAUSE_SECONDS = 1.0
REVIEW_SECONDS = 1.0
QUERY_SERVERS = 3
"""Several, so that a query which waits for the archive does not delay the others."""


class Projector(Role):
    name = "projector"

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        queries = Queries(store)
        self.query_servers = [QueryServer(self, queries) for _ in range(QUERY_SERVERS)]
        self._subscriptions: dict[int, Subscription] = {}
        self._review_at = 0.0
        self._pause_until = 0.0
        self._last_changes: list[int] | None = None

    def loops(self) -> Sequence[Loop]:
        return [self.project, self.query_servers[0].serve]

    def errands(self) -> Sequence[Loop]:
        return [server.serve for server in self.query_servers[1:]]

    def project(self) -> Wait:
        """Under load it pauses between passes, so that many commits share one write."""
        started = self.clock.elapsed()
        if started < self._pause_until and self._commits_continue():
            return Wait(POLL_SECONDS)
        try:
            behind = self._take_in_changes()
        except BaseException:
            self._subscriptions.clear()
            raise
        if 0 in self.held and ratings.advance(self.store.ratings) == ratings.PAGE:
            behind = True
        pause = 0 if behind else min(MAX_PAUSE_SECONDS, 8 * (self.clock.elapsed() - started))
        self._pause_until, self._last_changes = self.clock.elapsed() + pause, None
        return Wait(0 if behind else POLL_SECONDS)

    def close(self) -> None:
        for server in self.query_servers:
            server.close()
        super().close()

    def _commits_continue(self) -> bool:
        earlier, self._last_changes = self._last_changes, self.store.events.last_changes(self.held)
        return self._last_changes != earlier

    def _take_in_changes(self) -> bool:
        """Project a page of each partition's changes, and say whether there are more."""
        current = self._subscriptions
        if self.clock.elapsed() >= self._review_at:
            # A rebuild or a failover may have moved a checkpoint back while nothing else changed.
            current = {number: each for number, each in current.items() if each.in_step()}
            self._review_at = self.clock.elapsed() + REVIEW_SECONDS
        self._subscriptions = current = {n: current.get(n) or self._subscribe(n) for n in self.held}
        pages = self.store.events.changes({n: each.checkpoint for n, each in current.items()}, PAGE)
        for (number, subscription), page in zip(list(current.items()), pages, strict=True):
            try:
                if page and not subscription.project(page):
                    del current[number]
            except HandedOverError:
                del current[number]
        return any(len(page) >= PAGE for page in pages)

    def _subscribe(self, partition: int) -> Subscription:
        return Subscription(
            self.store,
            self.store.read_models.of(partition),
            PROJECTIONS,
            cache_size=max(1, self.settings.cache_matches // len(self.store.partitions)),
            hand_over=functools.partial(self.share.hand_over, partition),
        )
