"""The worker's loops: read a batch of commands, decide them, and commit them with their replies."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from turnlog.protocol.intake import Entry, is_time_out
from turnlog.roles.role import Loop, Role, Wait
from turnlog.roles.worker.batch import Batch
from turnlog.roles.worker.cache import Cache, Cached, CachedMatch
from turnlog.roles.worker.command_handler import CommandHandler
from turnlog.roles.worker.partition import Partition
from turnlog.roles.worker.player_handler import PlayerHandler
from turnlog.roles.worker.preparing import prepare
from turnlog.roles.worker.sealing import WorkerKey
from turnlog.roles.worker.slow_commands import SlowCommands
from turnlog.runtime import metrics
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.command_queue import MAX_BATCH, Cursors
from turnlog.store.store import Store
from turnlog.store.unit_of_work import UnitOfWork

IDLE_SECONDS = 0.1
PROBE_SECONDS = 0.2
ARCHIVE_READERS = 3
MAX_TIME_OUT_BATCHES = 2


class Worker(Role):
    name = "worker"
    absence_is_outage = True

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        self.seal_key = WorkerKey(store.seal_keys, settings, random)
        self.handler = CommandHandler(store, random, self.seal_key)
        self.player_handler = PlayerHandler(self.handler.loader, settings)
        self.cache = Cache[Cached](settings.cache_matches)
        self.archived_commands = SlowCommands(self)
        self.history_commands = SlowCommands(self)
        self.lanes = [Lane(self, partitions) for partitions in store.commands.lanes()]

    def loops(self) -> Sequence[Loop]:
        return [self.probe, *(lane.serve for lane in self.lanes)]

    def errands(self) -> Sequence[Loop]:
        return [self.history_commands.serve, *[self.archived_commands.serve] * ARCHIVE_READERS]

    def slow_commands_for(self, cached: CachedMatch) -> SlowCommands:
        """Ended matches queue apart, so that a slow archive delays no running match's history."""
        running = cached.bare and not cached.bare.lifecycle.outcome
        return self.history_commands if running else self.archived_commands

    def probe(self) -> Wait:
        """Fails while senders' commands are refused. A full server still takes our own commits."""
        self.store.commands.probe(self.held)
        self.store.replication.check(self.held)
        self.seal_key.compare()
        return Wait(PROBE_SECONDS)


class Lane:
    """Serves the partitions that one read of the queue can cover: on one server, all of them."""

    def __init__(self, worker: Worker, numbers: Sequence[int]) -> None:
        self._worker = worker
        self._store = worker.store
        self._numbers = numbers
        self._open: dict[int, Partition] = {}
        self._leases: Mapping[int, str] | None = None
        """Those that `_open` was made for, or None if it must be made again."""
        self._cursors: Cursors = {}
        self._read_at = 0
        self._arrived: dict[int, list[Entry]] | None = None
        """What came in after `_cursors` during the last wait, which saves reading it again."""

    def serve(self) -> Wait:
        arrived, self._arrived = self._arrived, None
        try:
            if arrived is None or self._worker.held != self._leases:
                self._cursors = self._ready()
                arrived = self._read(0) if self._cursors else {}
            if arrived:
                with metrics.COMMIT_TIME.time():
                    self._commit(self._decide(_most_urgent(arrived)))
            else:
                self._commit(self._tidy())
            self._note_drained(arrived)
            self._cursors = self._ready()
        except BaseException:
            self._open, self._leases = {}, None  # Memory may be ahead of what was committed.
            raise
        return Wait(IDLE_SECONDS, self._wait) if self._cursors else Wait(IDLE_SECONDS / 5)

    def _wait(self, seconds: float) -> None:
        self._arrived = self._read(seconds)

    def _read(self, seconds: float) -> dict[int, list[Entry]]:
        self._read_at = self._worker.clock.now()
        return self._store.commands.read(self._cursors, seconds)

    def _note_drained(self, arrived: Mapping[int, Sequence[Entry]]) -> None:
        for number in self._cursors.keys() & self._open.keys():
            partition, entries = self._open[number], arrived.get(number)
            if not entries or (partition.handled is entries[-1] and len(entries) < MAX_BATCH):
                partition.drained_at = self._read_at

    def _ready(self) -> Cursors:
        """Where each partition that may be read has got to."""
        if (leases := self._worker.held) != self._leases:
            self._open_partitions(leases)
        now = self._worker.clock.elapsed()
        return {
            n: each.position.cursor for n, each in self._open.items() if each.paused_until <= now
        }

    def _open_partitions(self, leases: Mapping[int, str]) -> None:
        for number in self._numbers:
            lease = leases.get(number)
            if lease is None:
                self._open.pop(number, None)
            elif number not in self._open or self._open[number].lease != lease:
                self._open[number] = Partition(self._worker, number, lease)
        self._leases = leases

    def _decide(self, arrived: Mapping[int, Sequence[Entry]]) -> Iterator[Batch]:
        batches = [self._open[number].admit(entries) for number, entries in arrived.items()]
        oldest = min(entries[0].queued for entries in arrived.values())
        metrics.QUEUE_WAIT.observe(max(0, batches[0].now - oldest) / 1000)
        prepare(self._store, self._worker.handler.loader, batches)
        return (self._open[batch.partition].handle(batch) for batch in batches)

    def _tidy(self) -> Iterator[Batch]:
        return (each.handle(each.admit(())) for each in self._open.values() if each.is_untidy())

    def _commit(self, batches: Iterator[Batch]) -> None:
        decided: list[Batch] = []

        def work() -> Iterator[UnitOfWork]:
            for batch in batches:
                decided.append(batch)
                yield batch.work

        outcomes: list[str] = []
        answers = self._store.events.commit(work())
        for batch, unheard in zip(decided, answers, strict=True):
            if unheard is None:  # The lease has gone, or the server is not as we left it.
                del self._open[batch.partition]
                self._leases = None
            else:
                self._open[batch.partition].committed(batch, unheard)
                outcomes += batch.outcomes
        for outcome in set(outcomes):
            metrics.COMMANDS.labels(outcome).inc(outcomes.count(outcome))


def _most_urgent(arrived: Mapping[int, Sequence[Entry]]) -> Mapping[int, Sequence[Entry]]:
    """Of the partitions that have only time-outs, a turn takes the few that have waited longest.

    They come last in it. So in a burst of them, neither a move nor a timed effect waits long.
    """
    if len(arrived) == 1:
        return arrived
    urgent = {n: entries for n, entries in arrived.items() if not all(map(is_time_out, entries))}
    can_wait = sorted((n for n in arrived if n not in urgent), key=lambda n: arrived[n][0].stamp)
    return urgent | {n: arrived[n] for n in can_wait[:MAX_TIME_OUT_BATCHES]}
