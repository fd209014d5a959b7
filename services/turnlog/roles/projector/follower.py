"""Bringing one partition's projections up to date with its match logs."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from turnlog.errors import UnsupportedError
from turnlog.roles.projector.models import Model
from turnlog.runtime import catalog, metrics
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.set_aside import set_aside
from turnlog.store.archive import ArchiveError
from turnlog.store.errors import is_items_fault
from turnlog.store.keys import PartitionKeys, ProjectionKeys
from turnlog.store.logs import Logs, bare_match_of
from turnlog.store.scripts import CHANGES, Argument, Call, Transaction
from turnlog.store.store import Store
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_projections.matches import Summary, summary_of

PAGE = 200


class Change(NamedTuple):
    match: str
    sequence: int
    head: str


class Folded(NamedTuple):
    bare: BareMatch
    summary: Summary


class HandedOverError(Exception):
    """The partition has a match that another process can fold and this one cannot."""


class Follower:
    """Each write moves the checkpoints too, and holds only if they are still as they were read."""

    def __init__(
        self,
        store: Store,
        keys: PartitionKeys,
        generation: ProjectionKeys,
        models: Sequence[type[Model]],
        hand_over: Callable[[str], bool] = lambda need: False,
        *,
        needs_archive: bool = False,
    ) -> None:
        self._store = store
        self._logs = Logs(store)
        self._keys = keys
        self._generation = generation
        self._models = models
        self._hand_over = hand_over
        self._needs_archive = needs_archive
        self._cache: OrderedDict[str, Folded] = OrderedDict()
        self._names = [model.name for model in models]
        self.checkpoints = self._stored_checkpoints()

    def in_step(self) -> bool:
        return self.checkpoints == self._stored_checkpoints()

    def changes(self) -> Call:
        after = min(self.checkpoints)
        return CHANGES([self._keys.changes, self._keys.heads], after, PAGE)

    def project(self, found: Sequence[Sequence[bytes]], room: int) -> Transaction:
        """Fold the answer to `changes`. If the transaction fails, throw this object away."""
        changes = [
            Change(name.decode(), int(float(at)), (head or b"").decode())
            for name, at, head in found
        ]
        transaction, models = Transaction(), [model() for model in self._models]
        expected = ",".join(str(each or "") for each in self.checkpoints)
        transaction.require(expected, "HMGET", self._generation.checkpoints, *self._names)
        for change, lines in zip(changes, self._fetch(changes), strict=True):
            earlier = self._cache.pop(change.match, None)
            bare = self._fold(change, earlier, lines, transaction)
            if bare is None:
                continue
            for model, checkpoint in zip(models, self.checkpoints, strict=True):
                if change.sequence > checkpoint:
                    try:
                        with guarded():
                            model.add(bare, earlier.summary if earlier else None)
                    except Exception as error:
                        self._report(change.match, error, transaction)
            if bare.lifecycle.outcome is None and type(bare) is not BareMatch:
                self._cache[change.match] = Folded(bare, summary_of(bare))
        for model in models:
            model.write(transaction, self._generation)
        self.checkpoints = [max(each, changes[-1].sequence) for each in self.checkpoints]
        for name, checkpoint in zip(self._names, self.checkpoints, strict=True):
            transaction.write("HSET", self._generation.checkpoints, name, checkpoint)
        while len(self._cache) > room:
            self._cache.popitem(last=False)
        metrics.PROJECTED.inc(len(changes))
        return transaction

    def _stored_checkpoints(self) -> list[int]:
        stored = self._store.redis.hmget(self._generation.checkpoints, self._names)
        return [int(each or 0) for each in stored]

    def _fetch(self, changes: Sequence[Change]) -> list[list[bytes]]:
        """Each log from the last line that was folded, or from its header."""
        reads: list[tuple[Argument, ...]] = []
        for change in changes:
            folded = self._cache.get(change.match)
            first = folded.summary.version if folded else 0
            reads.append(("LRANGE", self._keys.log(change.match), first, -1))
        answers = self._store.ask_all(reads)
        for answer in answers:
            if isinstance(answer, Exception) and not is_items_fault(answer):
                raise answer
        return [[] if isinstance(answer, Exception) else answer for answer in answers]

    def _fold(
        self, change: Change, earlier: Folded | None, lines: list[bytes], transaction: Transaction
    ) -> BareMatch | None:
        """The match as it was at this change. A broken one is reported, and salvaged."""
        try:
            if earlier and lines and head_of(lines[0]) == earlier.bare.lifecycle.head:
                bare = earlier.bare
            else:
                if earlier or not lines:
                    whole = self._logs.read(change.match)
                    lines = [canonical(whole.header), *whole.commits]
                bare = self._logs.blank(lines[0])
            with guarded(LOG_SECONDS):
                bare.read(_up_to(lines[1:], change.head, bare))
        except Exception as error:
            if not is_items_fault(error) or (self._needs_archive and type(error) is ArchiveError):
                raise
            return self._salvage(change, error, transaction)
        return bare

    def _salvage(
        self, change: Change, error: Exception, transaction: Transaction
    ) -> BareMatch | None:
        lacking = isinstance(error, UnsupportedError)
        try:
            bare = bare_match_of(self._logs.read(change.match))
        except Exception as again:
            if not is_items_fault(again):
                raise
            bare = None
        if lacking and bare:
            need = catalog.ability(bare.header.game, bare.header.rules)
            if self._hand_over(need):
                raise HandedOverError
        self._report(change.match, error, transaction)
        return bare

    def _report(self, match: str, error: Exception, transaction: Transaction) -> None:
        metrics.UNFOLDED.inc()
        set_aside(transaction, self._keys, "projector", match, error)


def _up_to(lines: list[bytes], head: str, bare: BareMatch) -> list[bytes]:
    """Later commits belong to a later change."""
    if bare.lifecycle.head == head:
        return []
    for count in range(len(lines), 0, -1):
        if head_of(lines[count - 1]) == head:
            return lines[:count]
    raise ValueError("the log does not hold the match's head")
