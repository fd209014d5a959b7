"""The circumstances in which one batch of a partition's commands is decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from turnlog.host.hosted import Archived, Broken, Hosted
from turnlog.host.loader import Loader
from turnlog.runtime.guard import unguarded
from turnlog.store.store import Store
from turnlog_domain.aggregates import Aggregate, DamagedError, Outages
from turnlog_domain.kernel.log.records import Sealer


class AsleepError(Exception):
    """A command needs aggregates that must first come back from the archive."""

    def __init__(self, streams: Sequence[str]) -> None:
        self.streams = streams


@dataclass(slots=True)
class BatchMoment:
    """It reads from the store only when an aggregate asks, which few commands make one do."""

    store: Store
    loader: Loader
    random: Random
    partition: int
    now: int
    hosted: Mapping[str, Hosted]
    """The batch's aggregates, which may be ahead of the store."""
    sealer: Sealer | None = None
    noticed: Outages = field(default_factory=Outages)
    """The outages that this process knows of, and may not have stored yet."""
    set_aside: set[str] = field(default_factory=set)
    _outages: Outages | None = None

    def secret(self, size: int) -> bytes:
        return self.random.randbytes(size)

    def peers(self, streams: Sequence[str]) -> list[Aggregate]:
        with unguarded():
            loaded = self.loader.load([each for each in streams if each not in self.hosted])
        found = [self.hosted[each] for each in streams if each in self.hosted] + loaded
        for hosted in found:
            if isinstance(hosted.state, Broken):
                raise DamagedError(f"{hosted.stream} cannot be loaded: {hosted.state.cause}")
        if asleep := [each.stream for each in found if isinstance(each.state, Archived)]:
            raise AsleepError(asleep)
        return [each.aggregate for each in found]

    def outages(self, stream: str) -> Outages:
        """For an aggregate that is set aside, the outage is still going on."""
        if self._outages is None:
            with unguarded():
                stored = self.store.leases.outages(self.partition)
                self.set_aside |= self.store.set_aside.among("worker", self.hosted)
            self._outages = Outages(*map(max, stored, self.noticed))
        return Outages(self.now, self.now) if stream in self.set_aside else self._outages
