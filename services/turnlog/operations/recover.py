"""Bringing a Redis that is empty, or older than the archive, back into step with it.

Every step can be done again, and no role starts until the last has been done.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from turnlog import catalog
from turnlog.operations.erase import forget
from turnlog.operations.resuming import Resuming
from turnlog.runtime.settings import Settings
from turnlog.store.archive.changes import LatestChange
from turnlog.store.archive.logs import Tip
from turnlog.store.archive.results import Listed
from turnlog.store.operations.paging import PAGE, pages
from turnlog.store.operations.recorder import Recorder
from turnlog.store.operations.repartition import Repartition
from turnlog.store.operations.restoring import Restoring
from turnlog.store.queues.results import ordinal
from turnlog.store.store import Store
from turnlog_domain.aggregates import Aggregate
from turnlog_domain.aggregates.streams import address_of, stream_of
from turnlog_domain.kernel.log.records import head_of

RECENT_MS = 24 * 3600 * 1000
"""What changed this shortly before the archive's last change may have left work undone."""


@dataclass
class Recovered:
    kept: Counter[str] = field(default_factory=Counter)
    """By kind, how many the archive has. Of the matches, it has only those that have ended."""
    lost: list[str] = field(default_factory=list)
    """Running matches that Redis has nothing of."""
    rolled_back: list[str] = field(default_factory=list)
    """Running matches that go on from an earlier commit than their last."""


def recover(store: Store, settings: Settings, advance: Callable[[int], object]) -> Recovered:
    store.leases.refuse_if_running()
    store.archive.link.adopt()
    restoring, report, archive = Restoring(store), Recovered(), store.archive
    partitions = int(archive.logs.facts("partitions").get("", len(store.partitions)))
    unsent = restoring.withhold_outboxes()
    restoring.keys_and_packs()
    restoring.forget_marks()
    since = max(archive.changes.last().values()) - 1000 * RECENT_MS
    recent_matches: list[str] = []
    unfinished: dict[str, None] = {}  # Those that may have left work undone.
    for page in archive.changes.pages():
        kept = _reconcile(store, [each for each in page if each.kind != "void"], report)
        for stream, tip in kept.items():
            restoring.carry_out(stream, _kind_of(stream).effects_of(tip.note) if tip.note else ())
        for each in page:
            is_recent = each.sequence >= since
            recent_matches += [each.id] * (is_recent and not each.kind)
            is_kept = each.stream in kept or each.kind == "void"
            if is_kept and (is_recent or not _kind_of(each.stream).is_numerous):
                unfinished[each.stream] = None
        advance(len(page))
    store.resting.replace_with_marks(list(archive.changes.erased()))
    restoring.record_afresh()
    for summary in chain(*map(archive.match_index.summaries, pages(report.lost))):
        unfinished |= dict.fromkeys(stream_of("player", each) for each in summary.players if each)
    _restore_results(store, settings, [*unsent, *recent_matches])
    restoring.drop_unsent_results()
    restoring.outdate_snapshots()
    resuming = Resuming(store, settings, since // 1000)
    for stream in unfinished:
        resuming.resume(stream)
    for match in report.lost:
        forget(store, match)
    store.database.resume()
    if partitions != len(store.partitions):
        Repartition(store, partitions).run(advance)
    return report


def _kind_of(stream: str) -> type[Aggregate]:
    return catalog.KINDS[address_of(stream)[0]]


def _reconcile(store: Store, changes: Sequence[LatestChange], report: Recovered) -> dict[str, Tip]:
    """Of each log, keep Redis's copy only if it holds all that the archive's does.

    Returns the logs that the archive has, each as it now stands.
    """
    streams = [each.stream for each in changes]
    in_redis, archived = store.changes.standings(streams), store.archive.logs.tips(streams)
    ended = archived.keys() | store.archive.results.of(streams).keys()
    marks, kept = [], {}
    for change in changes:
        stream, ours = change.stream, in_redis[change.stream].tip
        holds_it = bool(ours.head) and _holds(store, change, ours)
        if stream in ended:
            report.kept[address_of(stream)[0]] += 1
            theirs = archived.get(stream, Tip())
            lacks_void = not change.kind and theirs.note and not ours.note
            is_replaced = bool(lacks_void or not holds_it)
            marks += [stream] * is_replaced
            kept[stream] = theirs if is_replaced else ours
        elif not holds_it:
            (report.rolled_back if ours.head else report.lost).append(stream)
    store.resting.replace_with_marks(marks)
    return kept


def _holds(store: Store, change: LatestChange, ours: Tip) -> bool:
    if ours.version <= change.version:
        return ours.head == change.head
    return (
        head_of(store.events.lines(change.stream, change.version, change.version)[0]) == change.head
    )


def _restore_results(store: Store, settings: Settings, recent: Sequence[str]) -> None:
    """Give the archive the results that it lacks, and then the stream those that it lacks."""
    recorder, results = Recorder(store), store.archive.results
    results.add([], "0-0")
    recorder.catch_up()
    recorder.copy_all_results()
    had = last = ordinal(store.results.last())
    for tips in map(store.archive.logs.tips, pages(recent)):
        recorder.complete_results([match for match, tip in tips.items() if tip.head], had[0] + 1)
    oldest = store.clock.now() - int(1000 * settings.results_seconds)
    for each in _all_results(store):
        if (entry := ordinal(each.entry)) > max(had, (oldest, 0)):
            last = max(entry, (last[0], last[1] + 1))
            store.results.restore("-".join(map(str, last)), each.body)
    results.add([], store.results.last())


def _all_results(store: Store) -> Iterator[Listed]:
    after = 0
    while page := store.archive.results.page(after, PAGE):
        yield from page
        after = page[-1].position
