"""The worker's loops: read a batch, commit it, and only then reply."""

import functools
import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from turnlog.protocol.intake import Entry
from turnlog.roles.worker.batch import Batch
from turnlog.roles.worker.desk import Desk
from turnlog.roles.worker.parked import Annex
from turnlog.roles.worker.partition import Partition
from turnlog.runtime import metrics
from turnlog.runtime.role import Turn
from turnlog.runtime.settings import Settings
from turnlog.runtime.shares import SharedRole
from turnlog.store.mail import Mail, deliver, publish
from turnlog.store.scripts import PROBE
from turnlog.store.store import Store
from turnlog.store.wire import Wire

BATCH = 256
BLOCK_MS = 100
PROBE_SECONDS = 0.2


class Worker(SharedRole):
    name = "worker"
    absence_is_outage = True

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._desk = Desk(store)
        self._annex = Annex(store, settings)

    def loops(self) -> Sequence[Turn]:
        """One read covers every partition, except on a Cluster, where it cannot span slots."""
        numbers = range(len(self.store.partitions))
        lanes = [[number] for number in numbers] if self.store.cluster else [numbers]
        serving = (functools.partial(self.serve, lane, {}) for lane in lanes)
        return [self.keep_leases, self.probe, *serving]

    def errands(self) -> Sequence[Turn]:
        return [self._annex.turn] * 4

    def probe(self) -> None:
        """Fails while senders' commands are refused. A full server still takes our own commits."""
        self.store.run_all([PROBE([self.store.partitions[n].commands]) for n in self._probed()])
        self.stopping.wait(PROBE_SECONDS)

    def _probed(self) -> list[int]:
        return list(self.held) if self.store.cluster else [0]

    def serve(self, lane: Sequence[int], opened: dict[int, Partition]) -> None:
        try:
            self._serve(self._ready(lane, opened), opened)
        except BaseException:
            opened.clear()  # What is in memory may be ahead of what was committed.
            raise

    def _ready(self, lane: Sequence[int], opened: dict[int, Partition]) -> dict[str, Partition]:
        held, now = self.held, time.monotonic()
        for number in lane:
            token = held.get(number)
            if token is None:
                opened.pop(number, None)
            elif number not in opened or opened[number].token != token:
                opened[number] = Partition(
                    self.store,
                    self.settings,
                    self._desk,
                    self._annex,
                    self,
                    number,
                    token,
                )
        return {each.keys.commands: each for each in opened.values() if each.paused_until <= now}

    def _serve(self, ready: dict[str, Partition], opened: dict[int, Partition]) -> None:
        if not ready:
            self.stopping.wait(0.02)
            return
        with Wire(self.store.redis) as wire:
            cursors = {stream: each.cursor or b"0-0" for stream, each in ready.items()}
            found = wire.read(cursors, BATCH, BLOCK_MS)
            batches = self._decide({ready[stream]: each for stream, each in found.items()}, wire)
            refused = wire.answers()
        if not found:
            self._tidy(list(ready.values()), opened)
            return
        oldest = min(entries[0].queued for entries in found.values())
        metrics.QUEUE_WAIT.observe(max(0, self.store.now() - oldest) / 1000)
        done = []
        for (partition, batch), guard in zip(batches, refused, strict=True):
            if guard:
                del opened[partition.number]
            else:
                partition.committed(self.settings.cache_matches // max(1, len(self.held)))
                done.append((partition, batch))
        self._announce(done)

    def _decide(
        self, found: Mapping[Partition, Sequence[Entry]], wire: Wire
    ) -> list[tuple[Partition, Batch]]:
        """Each partition's commit is on its way while the next partition is decided."""
        admitted = {partition: partition.admit(entries) for partition, entries in found.items()}
        missing = {partition: partition.missing(each) for partition, each in admitted.items()}
        loaded = iter(self._desk.loader.load([name for each in missing.values() for name in each]))
        batches = []
        for partition, commands in admitted.items():
            batch = partition.handle(commands, itertools.islice(loaded, len(missing[partition])))
            wire.send(batch.transaction.call())
            batches.append((partition, batch))
        return batches

    def _announce(self, done: Sequence[tuple[Partition, Batch]]) -> None:
        mail: Mail = defaultdict(list)
        outcomes: Counter[str] = Counter()
        for _, batch in done:
            outcomes.update(batch.outcomes)
            for stream, bodies in batch.mail.items():
                mail[stream] += bodies
        deliver(self.store, mail)
        publish(self.store, [(partition.keys, batch.endings) for partition, batch in done])
        for outcome, count in outcomes.items():
            metrics.COMMANDS.labels(outcome).inc(count)

    def _tidy(self, idle: Sequence[Partition], opened: dict[int, Partition]) -> None:
        chores = [(each, chore) for each in idle if (chore := each.tidy())]
        refused = self.store.run_all([chore.call() for _, chore in chores])
        for (partition, _), guard in zip(chores, refused, strict=True):
            if guard:
                del opened[partition.number]
