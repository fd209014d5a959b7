"""A subscription to one shard of the archive's changes, which keeps projections up to date."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cachetools import LRUCache

from turnlog import catalog
from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.host.loader import Loader
from turnlog.runtime import metrics, tracing
from turnlog.runtime.faults import blame, report
from turnlog.runtime.guard import LOG_SECONDS, guarded, unguarded
from turnlog.store.archive.changes import LatestChange
from turnlog.store.archive.read_models import Generation, Step
from turnlog.store.errors import ErasedError, is_items_fault
from turnlog.store.store import Store
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_domain.matches.hosted import opened
from turnlog_projections.projection import BuiltIn, Change, OfKind, Projection, Tag, Writes

PAGE = 200
MAX_TAGGED = 16


class Folded(NamedTuple):
    """A running match as it was last projected, so that only its new commits need be read."""

    match: BareMatch
    version: int
    status: Status


class HandedOverError(Exception):
    """The shard has a match that another process can fold and this one cannot."""


class Subscription:
    """Each write moves the checkpoints too, and holds only if they are still as they were read."""

    def __init__(
        self,
        store: Store,
        shard: int,
        projections: Mapping[Generation, Projection],
        checkpoints: Mapping[Generation, int],
        *,
        cache_size: int = 1,
        hand_over: Callable[[str], bool] = lambda need: False,
    ) -> None:
        self._store = store
        self._shard = shard
        self._loader = Loader(store)
        self._projections = projections
        self._cache = LRUCache[str, Folded](cache_size)
        self._tagged = LRUCache[tuple[Generation, str], dict[str, list[Tag]]](MAX_TAGGED)
        """The index entries last written for other kinds, most of whose changes leave them so."""
        self._hand_over = hand_over
        self.checkpoints = checkpoints
        self.set_aside: set[str] = set()
        """The matches of the last page that could not be projected."""
        self.unreadable: set[str] = set()
        """Those of them whose logs could not be read at all."""

    @property
    def checkpoint(self) -> int:
        return min(self.checkpoints.values())

    def next_page(self) -> list[LatestChange]:
        return self._store.archive.changes.after(self._shard, self.checkpoint, PAGE)

    def project(self, page: Sequence[LatestChange]) -> Step:
        """Take in the changes after the checkpoint. Unless the step is stored, discard this."""
        store, models = self._store, self._store.archive.models
        self.set_aside, self.unreadable = set(), set()
        writes = {generation: Writes() for generation in self._projections}
        changes = [change for change in page if change.kind in ("", "void")]
        traced = store.changes.traces([each.id for each in changes]) if tracing.is_on() else {}
        spans = [tracing.Span("projection", parent, stream=m) for m, parent in traced.items()]
        earlier = {change.id: self._cache.pop(change.id, None) for change in changes}
        starts = {match: each.version if each else 0 for match, each in earlier.items()}
        tails = store.events.spans({c.id: (starts[c.id], c.version) for c in changes})
        progress = {
            generation: models.rows(generation, "progress", list(earlier))
            for generation, each in self._projections.items()
            if not isinstance(each, BuiltIn)
        }
        for change in changes:
            last = earlier.pop(change.id, None)  # A void may follow its match in one page.
            if match := self._fold(change, last, tails.pop(change.id, [])):
                self._apply(change, match, last, progress, writes)
        for generation, projection in self._projections.items():
            if isinstance(projection, OfKind):
                for stream in (each.stream for each in page if each.kind == projection.kind):
                    writes[generation].include(self._take(stream, generation, projection))
        before, reached = self.checkpoints, page[-1].sequence
        self.checkpoints = {generation: max(at, reached) for generation, at in before.items()}
        metrics.PROJECTED.inc(len(changes))
        for span in spans:
            span.end()
        return Step(self._shard, writes, before, reached)

    def _apply(
        self,
        change: LatestChange,
        match: BareMatch,
        earlier: Folded | None,
        progress: Mapping[Generation, Mapping[str, bytes]],
        writes: Mapping[Generation, Writes],
    ) -> None:
        lifecycle, status = match.lifecycle, earlier.status if earlier else None
        lines = functools.partial(self._commits, change.id, lifecycle.version)
        for generation, projection in self._projections.items():
            if change.sequence <= self.checkpoints[generation] or isinstance(projection, OfKind):
                continue
            after = 0 if change.kind else int(progress.get(generation, {}).get(change.id, 0))
            take_in, own = projection.void if change.kind else projection.apply, Writes(change.id)
            try:
                with guarded():
                    take_in(Change(match, status, after, lines), own)
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self._report(change.id, f"{projection.name}@{projection.version}: {blame(error)}")
                continue
            if generation in progress:
                reached = None if lifecycle.outcome else b"%d" % max(after, lifecycle.version)
                own.rows["progress"][change.id] = reached
            writes[generation].include(own)
        if lifecycle.outcome is None and isinstance(match, Match):
            self._cache[change.id] = Folded(match, lifecycle.version, lifecycle.status)

    def _take(self, stream: str, generation: Generation, projection: OfKind) -> Writes:
        own = Writes(stream)
        try:
            aggregate = self._loader.sound(stream)
            projection.take(aggregate, aggregate.commit_in(self._commits(stream, 1, 0)[0]).at, own)
        except ErasedError:
            return Writes()
        except Exception as error:
            if not is_items_fault(error):
                raise
            self._store.archive.link.verify()  # The cause may be a Redis that has been restored.
            self.unreadable.add(stream)
            self._report(stream, error)
            return Writes()
        if self._tagged.get((generation, stream)) == own.tags:
            own.tags = {}
        else:
            self._tagged[generation, stream] = own.tags
        return own

    def _commits(self, match: str, upto: int, after: int) -> Sequence[bytes]:
        if after >= upto:
            return []
        with unguarded():
            found = self._store.events.lines(match, after + 1, upto)
            return found or self._store.events.whole(match)[after + 1 : upto + 1]

    def _fold(
        self, change: LatestChange, earlier: Folded | None, lines: list[bytes]
    ) -> BareMatch | None:
        """The match as it was at this change. `lines` start with the last that was folded."""
        try:
            if earlier and lines and head_of(lines[0]) == earlier.match.lifecycle.head:
                match = earlier.match
            else:
                if earlier or not lines:
                    lines = self._store.events.whole(change.id)[: change.version + 1]
                match = opened(lines[0], self._loader.library)
            with guarded(LOG_SECONDS):
                match.read(lines[1:])
            if match.lifecycle.head != change.head:
                raise TurnlogError("its log does not hold its head")
        except ErasedError:
            return None
        except Exception as error:
            if not is_items_fault(error):
                raise
            return self._salvage(change.id, error)
        return match

    def _salvage(self, name: str, error: Exception) -> BareMatch | None:
        """What can be made out of a match without its rules, so that it is still listed."""
        self._store.archive.link.verify()  # The cause may be a Redis that has been restored.
        try:
            bare = self._store.events.log(name).bare_match()
        except Exception as again:
            if not is_items_fault(again):
                raise
            bare = None
            self.unreadable.add(name)
        need = bare and catalog.capability(bare.header.game, bare.header.rules)
        if need and isinstance(error, UnsupportedError) and self._hand_over(need):
            raise HandedOverError
        self._report(name, error)
        return bare

    def _report(self, match: str, cause: Exception | str) -> None:
        self.set_aside.add(match)
        self._store.set_aside.add("projector", match, report("projector", match, cause))
