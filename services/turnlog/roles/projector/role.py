"""The projector's loops."""

import functools
import time
from collections.abc import Sequence

from prometheus_client import REGISTRY

from turnlog.roles.projector import ratings
from turnlog.roles.projector.follower import PAGE, Follower, HandedOverError
from turnlog.roles.projector.models import MODELS
from turnlog.roles.projector.serving import QueryServer
from turnlog.runtime.role import Turn
from turnlog.runtime.settings import Settings
from turnlog.runtime.shares import SharedRole
from turnlog.store.status import StatusGauges
from turnlog.store.store import Store

POLL_SECONDS = 0.05
MAX_PAUSE_SECONDS = 1.0
REVIEW_SECONDS = 1.0


class Projector(SharedRole):
    name = "projector"

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._followers: dict[int, Follower] = {}
        self._reviewed = 0.0
        if settings.metrics:
            REGISTRY.register(StatusGauges(store))

    def loops(self) -> Sequence[Turn]:
        return [self.keep_leases, self.follow, QueryServer(self.store).turn]

    def errands(self) -> Sequence[Turn]:
        """More hands for queries, since an export may have to wait for the archive."""
        return [QueryServer(self.store).turn for _ in range(2)]

    def follow(self) -> None:
        started = time.monotonic()
        try:
            behind = self._follow()
        except BaseException:
            self._followers.clear()
            raise
        if 0 in self.held and ratings.advance(self.store, self.store.keys.ratings) == ratings.PAGE:
            behind = True
        if not behind:
            self._pause(min(MAX_PAUSE_SECONDS, 8 * (time.monotonic() - started)))

    def _pause(self, seconds: float) -> None:
        """The longer the pause, the more commits share one write. Once they stop, so does it."""
        until, committed = time.monotonic() + seconds, None
        reads = [("HGET", self.store.partitions[n].state, "cursor") for n in self.held]
        while not self.stopping.wait(POLL_SECONDS) and time.monotonic() < until:
            earlier, committed = committed, self.store.ask_all(reads)
            if committed == earlier:
                return

    def _follow(self) -> bool:
        store, held = self.store, self.held
        if time.monotonic() - self._reviewed > REVIEW_SECONDS:
            # A rebuild or a failover may have moved a checkpoint back while nothing else changed.
            self._followers = {n: each for n, each in self._followers.items() if each.in_step()}
            self._reviewed = time.monotonic()
        self._followers = {n: self._followers.get(n) or self._follower(n) for n in held}
        pages = store.run_all([each.changes() for each in self._followers.values()])
        room = self.settings.cache_matches // max(1, len(held))
        for (number, follower), page in zip(list(self._followers.items()), pages, strict=True):
            try:
                if page and store.run(follower.project(page, room).call()):
                    del self._followers[number]
            except HandedOverError:
                del self._followers[number]
        return any(len(page) == PAGE for page in pages)

    def _follower(self, number: int) -> Follower:
        keys = self.store.partitions[number]
        hand_over = functools.partial(self.hand_over, number)
        return Follower(self.store, keys, keys.projections, MODELS, hand_over)
