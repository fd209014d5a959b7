"""One turn of a worker, in which a batch from each partition goes through five phases.

They are read, load, decide, commit and tell. Each has a typed result, which the next one takes.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec import Struct

from turnlog.host.cache import Cache
from turnlog.host.handler import Handler
from turnlog.host.hosted import Broken, Hosted
from turnlog.host.loader import Loader
from turnlog.host.moment import BatchMoment
from turnlog.host.writer import Writer, find_listeners
from turnlog.protocol.envelopes import open_envelope
from turnlog.protocol.intake import Entry
from turnlog.protocol.messages import backlog_limit
from turnlog.roles.worker.partition import Partition
from turnlog.roles.worker.serving import Request, Serving
from turnlog.runtime import metrics, tracing
from turnlog.runtime.clock import STEP_MS
from turnlog.runtime.settings import Settings
from turnlog.store.logs.commits import Refused, Unheard
from turnlog.store.logs.unit_of_work import UnitOfWork
from turnlog.store.queues.command_queue import MAX_BATCH, Position
from turnlog.store.server.keys import partition_of
from turnlog.store.store import Store
from turnlog_domain.aggregates import Outages
from turnlog_domain.aggregates.streams import address_of
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.log.records import Sealer
from turnlog_domain.kernel.match.committing import Submission

HAND_OVER_SECONDS = 0.5
TIDY_SECONDS = 60
MAX_WAIT_MS = 2000
MAX_TIME_OUT_BATCHES = 2


class Batch(Struct):
    """What was read from one partition."""

    partition: Partition
    requests: list[Request]
    is_behind: bool
    """Whether a sender may have been held back, or left waiting for an answer."""


class Loaded(Struct):
    """The aggregates that a batch is for."""

    hosted: dict[str, Hosted]
    fresh: list[Hosted]
    """Those that were not in the cache."""
    reopened: list[Hosted]
    """Those whose ending was made public and then lost."""


class Decided(Struct):
    work: UnitOfWork
    resting: list[Hosted]
    outcomes: list[str]
    """For the metrics: `ok`, or each refusal's code."""
    spans: list[tracing.Span]


@dataclass(kw_only=True)
class Turns:
    store: Store
    settings: Settings
    random: Random
    sealer: Sealer
    loader: Loader
    cache: Cache
    hand_over: Callable[[int, str], bool]
    last_failure: Callable[[], int]
    """When one of the worker's loops last failed."""
    full_queues: set[str] = field(default_factory=set)
    """The query side's queues that must be given no more commands for now."""

    def take(self, arrived: Mapping[Partition, Sequence[Entry]], read_at: int) -> list[Partition]:
        """Serve some entries. Returns the partitions whose commits were refused.

        Those must be opened again, and so must all of them if this raises, since the worker's
        memory may be ahead of the store.
        """
        now = self.store.clock.now()
        batches = _most_urgent([self.read(each, entries, now) for each, entries in arrived.items()])
        aggregates, refused = self.load(batches), []
        sent: dict[UnitOfWork, tuple[Batch, Loaded, Decided]] = {}

        def units() -> Iterator[UnitOfWork]:
            for batch, loaded in zip(batches, aggregates, strict=True):
                decided = self.decide(batch, loaded)
                sent[decided.work] = batch, loaded, decided
                yield decided.work

        for work, outcome in self.store.commits.commit(units()):
            batch, loaded, decided = sent.pop(work)
            if outcome is Refused.DISPLACED:
                refused.append(batch.partition)
            elif outcome is Refused.STALE:  # The batch is read again, and loaded afresh.
                self.cache.drop(loaded.hosted)
                batch.partition.kept_packs.clear()
            else:
                self.tell(batch, loaded, decided, outcome, read_at)
        for batch in batches:
            if batch.requests:
                metrics.QUEUE_WAIT.observe(max(0, now - batch.requests[0].queued) / 1000)
        return refused

    def read(self, partition: Partition, entries: Sequence[Entry], now: int) -> Batch:
        """Decode each entry, and judge when it was queued."""
        requests, oldest, store = [], now, self.store
        partitions = len(store.partitions)
        for entry in entries:
            queued = earliest = entry.stamp
            if not partition.drained_at - STEP_MS <= queued <= now + STEP_MS:
                queued, earliest = now, partition.drained_at
            opened = open_envelope(entry.body)
            stream, envelope = ("", opened) if isinstance(opened, Refusal) else opened
            if stream and (home := partition_of(stream, partitions)) != partition.number:
                whom, right = address_of(stream)[0], store.commands.stream(home)
                cause = f"Commands for this {whom} go to {right}."
                stream, envelope = "", Refusal("wrong_partition", cause)
            if earliest < oldest and not getattr(envelope, "timer", None):
                oldest = earliest
            requests.append(Request(entry, queued, stream, envelope))
        is_congested = len(entries) >= min(MAX_BATCH, backlog_limit(partitions) // 2)
        return Batch(partition, requests, is_congested or now - oldest > MAX_WAIT_MS)

    def load(self, batches: Sequence[Batch]) -> list[Loaded]:
        """Find every batch's aggregates. Each kind of read takes one round trip for all of them."""
        loaded: list[Loaded] = []
        missing: list[tuple[Loaded, str]] = []
        unasked: list[Hosted] = []
        for batch in batches:
            streams = {each.stream: None for each in batch.requests if each.stream}
            found = Loaded(self._cached(batch.partition, list(streams)), [], [])
            missing += ((found, stream) for stream in streams if stream not in found.hosted)
            unasked += (each for each in found.hosted.values() if each.audiences is None)
            loaded.append(found)
        if missing:
            fresh = self.loader.load([stream for _, stream in missing])
            for (found, stream), hosted in zip(missing, fresh, strict=True):
                found.hosted[stream] = hosted
                found.fresh.append(hosted)
            unasked += (each for each in fresh if each.audiences is None)
        if unasked:
            find_listeners(self.store.listeners, unasked)
        self._find_reopened(loaded)
        return loaded

    def decide(self, batch: Batch, loaded: Loaded) -> Decided:
        """Answer a batch in memory, and gather all that follows from it in a unit of work."""
        partition, clock = batch.partition, self.store.clock
        work = self.store.commits.begin(partition.number, partition.kept_packs)
        work.fence(partition.lease, partition.position)
        now = clock.now()
        if batch.is_behind:
            partition.interrupted = now
            work.note_interruption(now)
        moment = self._moment(partition, now, loaded)
        writer = Writer(work, moment)
        handler = Handler(moment, writer, lambda need: self.hand_over(partition.number, need))
        for hosted in loaded.fresh:
            if isinstance(hosted.state, Broken):
                writer.set_aside(hosted, hosted.state.cause)
        for hosted in loaded.reopened:
            assert hosted.aggregate.abort is not None
            handler.decide(hosted, Submission("@reopened", None, hosted.aggregate.abort, now, now))
        serving = Serving(handler, writer, work, self.full_queues)
        for request in batch.requests:
            if not serving.take(loaded.hosted.get(request.stream), request):
                partition.paused_until = clock.elapsed() + HAND_OVER_SECONDS
                break
            work.cursor, work.handled = request.entry.id, work.handled + 1
        if clock.elapsed() >= partition.tidy_at:
            partition.tidy_at = clock.elapsed() + TIDY_SECONDS
            work.tidy(self.loader.library.periods.seek)
        writer.close()
        work.close(self.settings.feed_entries)
        return Decided(work, writer.resting, serving.outcomes, serving.spans)

    def tell(
        self, batch: Batch, loaded: Loaded, decided: Decided, unheard: Unheard, read_at: int
    ) -> None:
        """The commit has sent the replies and updates. Tell the worker's own memory and metrics."""
        partition = batch.partition
        partition.position = Position(decided.work.cursor, decided.work.sequence)
        if decided.work.handled == len(batch.requests) < MAX_BATCH:
            partition.drained_at = read_at
        for stream, audience in unheard:
            if (hosted := loaded.hosted[stream]).audiences:
                hosted.audiences = tuple(each for each in hosted.audiences if each != audience)
        if moved := loaded.fresh + decided.resting:
            self.cache.put(partition, moved)
        for outcome, count in Counter(decided.outcomes).items():
            metrics.COMMANDS.labels(outcome).inc(count)
        for span in decided.spans:
            span.end()

    def _cached(self, partition: Partition, streams: Sequence[str]) -> dict[str, Hosted]:
        """One that is broken counts as cached only until the operator asks for a retry."""
        found = self.cache.get(partition, streams)
        if broken := [stream for stream, each in found.items() if isinstance(each.state, Broken)]:
            for stream in set(broken) - self.store.set_aside.among("worker", broken):
                del found[stream]
        return found

    def _find_reopened(self, loaded: Sequence[Loaded]) -> None:
        """On a Cluster, a failover can undo an ending and leave its entry in the results stream."""
        running = {
            each.stream: found
            for found in loaded
            for each in found.fresh
            if each.aggregate.abort and each.aggregate.version and not each.aggregate.ended
        }
        for stream in sorted(self.store.results.published(list(running))) if running else ():
            running[stream].reopened.append(running[stream].hosted[stream])

    def _moment(self, partition: Partition, now: int, loaded: Loaded) -> BatchMoment:
        start, end = self.store.clock.leap
        noticed = Outages(end, max(partition.interrupted, self.last_failure()), 2 * end - start)
        parts = (self.store, self.loader, self.random)
        return BatchMoment(*parts, partition.number, now, loaded.hosted, self.sealer, noticed)


def _timer_of(request: Request) -> str | None:
    return getattr(request.envelope, "timer", None)


def _most_urgent(batches: list[Batch]) -> list[Batch]:
    """Of the batches that hold only time-outs, a turn takes the few that have waited longest.

    They come last in the turn. So in a burst of time-outs, no move or timed effect waits long.
    """
    if len(batches) == 1:
        return batches
    urgent, can_wait = list[Batch](), list[Batch]()
    for batch in batches:
        is_urgent = any(_timer_of(each) in (None, "effect") for each in batch.requests)
        (urgent if is_urgent or not batch.requests else can_wait).append(batch)
    can_wait.sort(key=lambda batch: batch.requests[0].queued)
    return urgent + can_wait[:MAX_TIME_OUT_BATCHES]
