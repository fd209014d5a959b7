"""The loops that keep read models up to date: one for ours, and one for each installed one."""

import functools
from collections.abc import Sequence

from turnlog.roles.projector.subscription import PAGE, HandedOverError, Subscription
from turnlog.roles.role import Role, Wait
from turnlog_projections import Projection

POLL_SECONDS = 0.05
MAX_PAUSE_SECONDS = 1.0
REVIEW_SECONDS = 1.0


class Projecting:
    """Keeps some projections up to date, in every partition that the role holds."""

    def __init__(self, role: Role, projections: Sequence[Projection]) -> None:
        self._role = role
        self._store = role.store
        self._projections = projections
        self._subscriptions: dict[int, Subscription] = {}
        self._review_at = 0.0
        self._pause_until = 0.0
        self._last_changes: list[int] | None = None

    def turn(self) -> Wait:
        """Under load it pauses between passes, so that many commits share one write."""
        clock = self._role.clock
        started = clock.elapsed()
        if started < self._pause_until and self._commits_continue():
            return Wait(POLL_SECONDS)
        try:
            if started >= self._review_at:
                self._review()
                self._review_at = started + REVIEW_SECONDS
            behind = self._take_in_changes()
        except BaseException:
            self._subscriptions.clear()
            raise
        pause = 0 if behind else min(MAX_PAUSE_SECONDS, 8 * (clock.elapsed() - started))
        self._pause_until, self._last_changes = clock.elapsed() + pause, None
        return Wait(0 if behind else POLL_SECONDS)

    def _partitions(self) -> list[int]:
        return list(self._role.held)

    def _review(self) -> None:
        """A rebuild or a failover may have moved a checkpoint back while nothing else changed."""
        self._subscriptions = {n: each for n, each in self._subscriptions.items() if each.in_step()}

    def _commits_continue(self) -> bool:
        earlier = self._last_changes
        self._last_changes = self._store.changes.last(self._role.held)
        return self._last_changes != earlier

    def _take_in_changes(self) -> bool:
        """Project a page of each partition's changes, and say whether there are more."""
        current = {n: self._subscriptions.get(n) or self._subscribe(n) for n in self._partitions()}
        self._subscriptions = current
        pages = self._store.changes.after({n: s.checkpoint for n, s in current.items()}, PAGE)
        for (number, subscription), page in zip(list(current.items()), pages, strict=True):
            try:
                if page and not subscription.project(page):
                    del current[number]
            except HandedOverError:
                del current[number]
        return any(len(page) >= PAGE for page in pages)

    def _subscribe(self, partition: int) -> Subscription:
        return Subscription(
            self._store,
            self._store.read_models.of(partition),
            self._projections,
            cache_size=max(1, self._role.settings.cache_matches // len(self._store.partitions)),
            hand_over=functools.partial(self._role.share.hand_over, partition),
        )


class Installed(Projecting):
    """One projection from another package. A new version takes over once it has caught up."""

    def __init__(self, role: Role, projection: Projection) -> None:
        super().__init__(role, [projection])
        self._projection = projection
        self._goal: list[int] = []
        self._outdated = False

    def _partitions(self) -> list[int]:
        return [] if self._outdated else super()._partitions()

    def _review(self) -> None:
        super()._review()
        store, ours = self._store, self._projection
        serving = store.read_models.serving(ours.name)
        self._outdated = serving > ours.version
        if serving < ours.version:
            self._goal = self._goal or store.changes.last(store.partitions)
            reached = (store.read_models.of(n).checkpoints([ours.id]) for n in store.partitions)
            if all(at[ours.id] >= goal for at, goal in zip(reached, self._goal, strict=True)):
                store.read_models.serve(ours)
