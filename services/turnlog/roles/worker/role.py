"""The worker's loops, and the parts that they share."""

from collections.abc import Sequence
from random import Random

from turnlog.host.cache import Cache
from turnlog.host.loader import Loader
from turnlog.roles.role import Loop, Role, Wait
from turnlog.roles.worker.lane import Lane
from turnlog.roles.worker.partition import Partition
from turnlog.roles.worker.sealing import WorkerKey
from turnlog.roles.worker.turn import Turns
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.store import Store

PROBE_SECONDS = 0.2
MAX_PASSED_ON = 1000
"""The commands that may wait in each of the query side's queues."""
MAX_AGE_MS = 24 * 3600 * 1000
"""A worker that takes a partition over believes no entry's id that is older than this."""


class Worker(Role):
    name = "worker"
    absence_is_outage = True

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        self.seal_key = WorkerKey(store.seal_keys, settings, random)
        self.turns = Turns(
            store=store,
            settings=settings,
            random=random,
            sealer=self.seal_key,
            loader=Loader(store, settings),
            cache=Cache(settings.cache_matches, clock.elapsed),
            hand_over=self.share.hand_over,
            last_failure=lambda: self.health.interrupted,
        )
        self.lanes = [
            Lane(numbers, self.share, self.turns, self.take_over)
            for numbers in store.commands.lanes()
        ]

    def loops(self) -> Sequence[Loop]:
        return [self.probe, *(lane.serve for lane in self.lanes)]

    def take_over(self, number: int, lease: str) -> Partition | None:
        """Go on where the last owner stopped, and send again what it may not have sent.

        None if the server does not have this lease, which may only be late.
        """
        position = self.store.commands.position(number)
        # The server may have been restored. If that happens after this, the position is refused.
        self.store.archive.link.verify(number)
        self.seal_key.publish()
        if not self.store.outbox.resend(number, lease, self.settings.feed_entries):
            return None
        return Partition(number, lease, position, self.clock.now() - MAX_AGE_MS)

    def probe(self) -> Wait:
        """Check that Redis accepts new commands.

        When it is full our own commits still succeed, so we would not otherwise notice.
        """
        self.store.commands.probe(self.held)
        self.store.replication.check(self.held)
        self.seal_key.compare()
        queues = self.store.passed_on.items()
        self.turns.full_queues = {name for name, each in queues if each.length() >= MAX_PASSED_ON}
        return Wait(PROBE_SECONDS)
