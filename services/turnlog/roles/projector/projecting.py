"""The loops that keep read models up to date: one for ours, and one for each installed one."""

import contextlib
import functools
from collections.abc import Mapping, Sequence

from turnlog.roles.projector.subscription import PAGE, HandedOverError, Subscription
from turnlog.roles.role import Role, Wait
from turnlog.store.archive.read_models import Generation, State
from turnlog.store.operations.recorder import Recorder
from turnlog_projections import PROJECTIONS, Projection
from turnlog_projections.projection import BuiltIn

POLL_SECONDS = 0.05
MAX_PAUSE_SECONDS = 1.0
REVIEW_SECONDS = 1.0
QUIET_SECONDS = 0.5
"""After a commit, its result and its record in the archive may take this long to follow."""

Positions = Mapping[str, Mapping[int, int]]


class Projecting:
    """Keeps some projections up to date, in the shards of the partitions that the role holds."""

    def __init__(self, role: Role, projections: Sequence[Projection]) -> None:
        self._role = role
        self._store = role.store
        self._models = role.store.archive.models
        self._projections = projections
        self._generations: dict[Generation, Projection] = {}
        self._goals: dict[Generation, Mapping[int, int]] = {}
        self._subscriptions: dict[int, Subscription] = {}
        self._review_at = 0.0
        self._pause_until = 0.0
        self._last_changes: list[int] = []
        self._busy_at = 0.0

    def turn(self) -> Wait:
        """Under load it pauses between passes, so that many commits share one write."""
        clock = self._role.clock
        started = clock.elapsed()
        if not self._role.held or self._can_wait(started):
            return Wait(POLL_SECONDS)
        try:
            if started >= self._review_at:
                self._review()
                self._review_at = started + REVIEW_SECONDS
            behind = self._take_in_changes()
        except BaseException:
            self._subscriptions, self._review_at = {}, 0
            raise
        pause = 0 if behind else min(MAX_PAUSE_SECONDS, 8 * (clock.elapsed() - started))
        self._pause_until = clock.elapsed() + pause
        self._busy_at = clock.elapsed() if behind else self._busy_at
        return Wait(0 if behind else POLL_SECONDS)

    def _review(self) -> None:
        """Find each projection's generation, which a rebuild may have replaced.

        A new version takes over once it has caught up. One that has been replaced stops.
        """
        known, positions, self._generations = self._models.generations(), None, {}
        for each in self._projections:
            mine = [g for g in known if g.name == each.name and g.state != "rebuilding"]
            if any(g.version > each.version and g.state == "serving" for g in mine):
                continue
            generation = next((g for g in mine if g.version == each.version), None)
            state: State = "serving" if isinstance(each, BuiltIn) and not mine else "catching up"
            generation = generation or self._models.start(each.name, each.version, state)
            self._generations[generation] = each
            if generation.state == "catching up":
                positions = positions or self._models.positions()
                self._serve_if_caught_up(generation, positions)

    def _serve_if_caught_up(self, generation: Generation, positions: Positions) -> None:
        """It has caught up once it has all that there was when it was first seen."""
        if generation not in self._goals:
            Recorder(self._store).catch_up()
            self._goals[generation] = self._store.archive.changes.last()
        goal = self._goals[generation]
        if all(positions[generation.checkpoint].get(n, 0) >= last for n, last in goal.items()):
            self._models.serve(generation)

    def _can_wait(self, now: float) -> bool:
        """It can during a pause while commits go on, and until the next review if all is quiet."""
        earlier, self._last_changes = self._last_changes, self._store.changes.last()
        if self._last_changes != earlier:
            self._busy_at = now
            return now < self._pause_until
        return self._busy_at + QUIET_SECONDS < now < self._review_at

    def _take_in_changes(self) -> bool:
        """Project a page of each shard's changes, and say whether there are more."""
        positions, behind = self._models.positions(), False
        if any(each.checkpoint not in positions for each in self._generations):
            self._review_at = 0
            return True
        kept, self._subscriptions, steps = self._subscriptions, {}, []
        for shard, last in positions["changes"].items() if self._generations else ():
            if (partition := shard % len(self._store.partitions)) not in self._role.held:
                continue
            checkpoints = {each: positions[each.checkpoint][shard] for each in self._generations}
            if not (subscription := kept.get(shard)) or subscription.checkpoints != checkpoints:
                subscription = self._subscribe(
                    shard, partition, checkpoints, len(positions["changes"])
                )
            page = subscription.next_page() if subscription.checkpoint < last else []
            with contextlib.suppress(HandedOverError):
                steps += [subscription.project(page)] if page else []
                self._subscriptions[shard] = subscription
                behind |= len(page) >= PAGE
        if steps and not self._models.write(steps):
            self._subscriptions = {}
        return behind

    def _subscribe(
        self, shard: int, partition: int, checkpoints: Mapping[Generation, int], shards: int
    ) -> Subscription:
        return Subscription(
            self._store,
            shard,
            self._generations,
            checkpoints,
            cache_size=max(1, self._role.settings.cache_matches // shards),
            hand_over=functools.partial(self._role.share.hand_over, partition),
        )


class Recording(Projecting):
    """The built-in projections. Each pass first copies to the archive what has changed in Redis."""

    def __init__(self, role: Role) -> None:
        super().__init__(role, list(PROJECTIONS.values()))
        self._recorder = Recorder(role.store)

    def _review(self) -> None:
        link = self._store.archive.link
        link.compare_all(link.recorded)
        self._recorder.copy_keys()
        super()._review()

    def _take_in_changes(self) -> bool:
        behind = self._recorder.record(held := self._role.held)
        behind |= 0 in held and self._recorder.copy_results()
        return super()._take_in_changes() or behind
