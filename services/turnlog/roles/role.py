"""What every role is: a few loops over the partitions that it holds.

One turn of a loop does a bounded piece of work, never blocks, and says how long to wait before the
next. `launch.runner` gives each loop a thread and does the waiting; a test can call turns by hand.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import ClassVar, NamedTuple

from turnlog.roles.health import Health
from turnlog.roles.share import TICK_SECONDS, Share
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.leases import Presence
from turnlog.store.store import Store


class Wait(NamedTuple):
    """How long a loop has nothing to do."""

    seconds: float = 0
    for_work: Callable[[float], object] | None = None
    """Blocks for at most so many seconds, and returns early if work arrives."""


Loop = Callable[[], Wait]


class Role:
    name: ClassVar[str]
    absence_is_outage: ClassVar[bool] = False
    """Whether move clocks must start afresh after this role has been away."""
    niceness: ClassVar[int] = 0
    """Above 0 if no move waits for this role, so that it gives way on a busy machine."""

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        self.store = store
        self.clock = clock
        self.random = random
        self.settings = settings
        self.health = Health(self.name, clock)
        self.share = Share(self.name, store, clock, random)

    @property
    def held(self) -> Mapping[int, str]:
        """The partitions that this process owns, each with its lease's token."""
        return self.share.held

    def loops(self) -> Sequence[Loop]:
        """The role's work. It is unhealthy if one of these stops turning."""
        return ()

    def errands(self) -> Sequence[Loop]:
        """More loops, which may have to wait for the archive, and so may be slow to turn."""
        return ()

    def keep_leases(self) -> Wait:
        """A stalled process lets its leases lapse, so that others take over."""
        if not self.health.stalled():
            self.share.tick(self._presence() if self.absence_is_outage else None)
        return Wait(TICK_SECONDS)

    def _presence(self) -> Presence:
        """Gateways that have been away for longer than we wait are taken to have gone for good."""
        settings, health, away = self.settings, self.health, self.share.gateway_away
        counted = away if away <= 1000 * settings.gateway_wait_seconds else 0
        outage_ms = int(1000 * settings.outage_seconds)
        return Presence(outage_ms, health.working(), health.interrupted, counted)

    def turn(self, loop: Loop) -> Wait:
        """One turn of a loop. An error goes into the role's health, and is not raised."""
        try:
            wait = loop()
        except Exception as error:
            return Wait(self.health.failed(loop, error))
        self.health.turned(loop)
        return wait

    def close(self) -> None:
        """Give the partitions up. Call this only after every loop has stopped."""
        self.share.leave()
