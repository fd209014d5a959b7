"""A subscription to one partition's changes, which keeps its projections up to date."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from cachetools import LRUCache

from turnlog import catalog
from turnlog.errors import UnsupportedError
from turnlog.host.loader import Loader
from turnlog.runtime import metrics, tracing
from turnlog.runtime.faults import blame, report
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.store.errors import is_items_fault
from turnlog.store.logs.archive import ArchiveError
from turnlog.store.logs.changes import LatestChange
from turnlog.store.reads.read_models import PartitionModels
from turnlog.store.store import Store
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_domain.matches.hosted import opened
from turnlog_projections.projection import Change, Projection, Writes

PAGE = 200


class Folded(NamedTuple):
    """A running match as it was last projected, so that only its new commits need be read."""

    match: BareMatch
    version: int
    status: Status


class HandedOverError(Exception):
    """The partition has a match that another process can fold and this one cannot."""


class Subscription:
    """Each write moves the checkpoints too, and holds only if they are still as they were read."""

    def __init__(
        self,
        store: Store,
        models: PartitionModels,
        projections: Iterable[Projection],
        *,
        cache_size: int = 1,
        hand_over: Callable[[str], bool] = lambda need: False,
        needs_archive: bool = False,
    ) -> None:
        self._events = store.events
        self._changes = store.changes
        self._library = Loader(store).library
        self._models = models
        self._projections = {each.id: each for each in projections}
        self._cache = LRUCache[str, Folded](cache_size)
        self._hand_over = hand_over
        self._needs_archive = needs_archive
        self.set_aside: dict[str, str] = {}
        """The matches of the last page that could not be projected, each with the cause."""
        self.checkpoints = models.checkpoints(list(self._projections))

    @property
    def checkpoint(self) -> int:
        return min(self.checkpoints.values())

    def in_step(self) -> bool:
        return self.checkpoints == self._models.checkpoints(list(self._projections))

    def project(self, page: Sequence[LatestChange]) -> bool:
        """Take in the changes after the checkpoint. If this is False, throw the object away."""
        writes, self.set_aside = Writes(), {}
        changes = [change for change in page if change.kind in ("", "void")]
        traced = self._changes.traces([each.match for each in changes]) if tracing.is_on() else {}
        spans = [tracing.Span("projection", parent, stream=m) for m, parent in traced.items()]
        earlier = {change.match: self._cache.pop(change.match, None) for change in changes}
        starts = {match: each.version if each else 0 for match, each in earlier.items()}
        tails = dict(zip(starts, self._events.tails(starts), strict=True))
        progress = {
            name: self._models.progress(each.table("progress"), list(earlier))
            for name, each in self._projections.items()
            if "progress" in each.tables
        }
        for change in changes:
            last = earlier.pop(change.match, None)  # A void may follow its match in one page.
            if match := self._fold(change, last, tails.pop(change.match, [])):
                self._apply(change, match, last, progress, writes)
        before, reached = self.checkpoints, page[-1].sequence
        self.checkpoints = {name: max(at, reached) for name, at in before.items()}
        metrics.PROJECTED.inc(len(changes))
        written = self._models.write(writes, before, self.checkpoints, self.set_aside)
        for span in spans:
            span.end()
        return written

    def _apply(
        self,
        change: LatestChange,
        match: BareMatch,
        earlier: Folded | None,
        progress: Mapping[str, Mapping[str, int]],
        writes: Writes,
    ) -> None:
        lifecycle, status = match.lifecycle, earlier.status if earlier else None
        lines = functools.partial(self._commits, change.match, lifecycle.version)
        for name, projection in self._projections.items():
            if change.sequence <= self.checkpoints[name]:
                continue
            after = 0 if change.kind else progress.get(name, {}).get(change.match, 0)
            take_in, own = (
                projection.void if change.kind else projection.apply,
                Writes(change.match),
            )
            try:
                with guarded():
                    take_in(Change(match, status, after, lines), own)
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self._report(change.match, error, name)
                continue
            if name in progress:
                own.rows["progress"][change.match] = (
                    None if lifecycle.outcome else b"%d" % lifecycle.version
                )
            writes.include(own, projection.table)
        if lifecycle.outcome is None and isinstance(match, Match):
            self._cache[change.match] = Folded(match, lifecycle.version, lifecycle.status)

    def _commits(self, match: str, upto: int, after: int) -> Sequence[bytes]:
        if after >= upto:
            return []
        return self._events.lines(match, after + 1, upto) or self._events.log(match).commits[after:]

    def _fold(
        self, change: LatestChange, earlier: Folded | None, lines: list[bytes]
    ) -> BareMatch | None:
        """The match as it was at this change.

        `lines` start with the last that was folded before.
        """
        try:
            if earlier and lines and head_of(lines[0]) == earlier.match.lifecycle.head:
                match = earlier.match
            else:
                if earlier or not lines:
                    lines = self._events.archived_lines(change.match)
                match = opened(lines[0], self._library)
            with guarded(LOG_SECONDS):
                match.read(lines[1:] if change.kind else _up_to(change.head, lines[1:], match))
        except Exception as error:
            if not is_items_fault(error) or (self._needs_archive and type(error) is ArchiveError):
                raise
            return self._salvage(change.match, error)
        return match

    def _salvage(self, name: str, error: Exception) -> BareMatch | None:
        """What can be made out of a match without its rules, so that it is still listed."""
        try:
            bare = self._events.log(name).bare_match()
        except Exception as again:
            if not is_items_fault(again):
                raise
            bare = None
        need = bare and catalog.capability(bare.header.game, bare.header.rules)
        if need and isinstance(error, UnsupportedError) and self._hand_over(need):
            raise HandedOverError
        self._report(name, error)
        return bare

    def _report(self, match: str, error: Exception, projection: str | None = None) -> None:
        cause = f"{projection}: {blame(error)}" if projection else error
        self.set_aside[match] = report("projector", match, cause)


def _up_to(head: str, lines: list[bytes], match: BareMatch) -> list[bytes]:
    """The commits that bring a match to this head. Later ones belong to a later change."""
    if match.lifecycle.head == head:
        return []
    for count in range(len(lines), 0, -1):
        if head_of(lines[count - 1]) == head:
            return lines[:count]
    raise ValueError("the log does not hold the match's head")
