"""Loading aggregates: from a snapshot and the commits after it, or from the whole log."""

import contextlib
from collections.abc import Iterable, Sequence

from turnlog import catalog
from turnlog.host import snapshots
from turnlog.host.hosted import Archived, Broken, Hosted, id_key
from turnlog.host.library import InstalledLibrary
from turnlog.runtime.faults import blame
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.settings import Settings
from turnlog.store.errors import is_items_fault
from turnlog.store.logs.event_store import StoredLog
from turnlog.store.store import Store
from turnlog_domain.aggregates import Aggregate, DamagedError, Recorded
from turnlog_domain.aggregates.streams import address_of
from turnlog_domain.kernel.log.records import head_of

_DEFAULTS = Settings()


class Loader:
    def __init__(self, store: Store, settings: Settings = _DEFAULTS) -> None:
        self._events = store.events
        self._archive = store.archive
        self.library = InstalledLibrary(store.packs, settings)

    def blank(self, stream: str) -> Aggregate:
        field, id = address_of(stream)
        return catalog.KINDS[field](id, self.library)

    def load(self, streams: Sequence[str]) -> list[Hosted]:
        """What Redis has of each. An archived aggregate is only marked as such."""
        return list(map(self._host, streams, self._events.load(streams)))

    def fetch(self, stream: str) -> Hosted:
        """An aggregate, wherever its log is. An archived one has all its commits in its `tail`."""
        [stored] = self._events.load([stream])
        if not stored.is_archived:
            return self._host(stream, stored)
        _, tip, header, lines = self._archive.logs.read(stream)
        whole = StoredLog(tip.head, False, stored.outcomes, header, None, lines, tip.note)
        hosted = self._host(stream, whole)
        hosted.tail = list(lines)
        return hosted

    def sound(self, stream: str) -> Aggregate:
        """The same, for a reader that can do nothing with a broken one."""
        if isinstance((hosted := self.fetch(stream)).state, Broken):
            raise DamagedError(hosted.state.cause)
        return hosted.aggregate

    def commits(self, hosted: Hosted, after: int, upto: int) -> list[bytes] | None:
        """The commits after one version, up to another, or None if they have left Redis."""
        in_redis = hosted.aggregate.version - len(hosted.tail)
        held = hosted.tail[max(0, after - in_redis) : max(0, upto - in_redis)]
        if after >= min(upto, in_redis):
            return held
        stored = self._events.lines(hosted.stream, after + 1, min(upto, in_redis))
        return stored + held if stored else None

    def roll_back(self, hosted: Hosted, fault: str | None = None) -> None:
        """Undo a decision that failed midway, by folding the log and the unsaved commits again.

        Given a `fault`, the aggregate's rules are not run again: it is only salvaged.
        """
        lines = [*self._events.lines(hosted.stream, 1), *hosted.tail]
        header = hosted.aggregate.header() if lines else None
        head = head_of(lines[-1]) if lines else ""
        stored = StoredLog(head, False, [], header, None, lines, hosted.note)
        if fault and lines:
            self._salvage(hosted, stored, fault)
        else:
            self._fold_or_salvage(hosted, stored)

    def audit(self, stream: str, lines: Sequence[bytes]) -> str | None:
        """What is wrong with a whole log, header first, if anything is."""
        with guarded(LOG_SECONDS):
            return self.blank(stream).audit(lines[0], lines[1:])

    def _host(self, stream: str, stored: StoredLog) -> Hosted:
        hosted = Hosted(stream, self.blank(stream), stored.note)
        hosted.recall(stored.outcomes)
        hosted.stored_head, hosted.held = stored.head, list(stored.held)
        if stored.is_archived:
            hosted.state = Archived()
        elif stored.head:
            self._fold_or_salvage(hosted, stored)
            hosted.timer = hosted.aggregate.timer()
        hosted.audiences = None if hosted.aggregate.audiences() else ()
        return hosted

    def _fold_or_salvage(self, hosted: Hosted, stored: StoredLog) -> None:
        hosted.aggregate, hosted.accepted = self.blank(hosted.stream), {}
        try:
            if stored.head:
                _fold(hosted, stored)
        except Exception as error:
            if not is_items_fault(error):
                raise
            if stored.snapshot:
                self._fold_or_salvage(hosted, *self._events.load([hosted.stream], snapshots=False))
            else:
                self._salvage(hosted, stored, blame(error))

    def _salvage(self, hosted: Hosted, stored: StoredLog, cause: str) -> None:
        aggregate = hosted.aggregate = self.blank(hosted.stream)
        hosted.state, hosted.accepted = Broken(cause), {}
        with contextlib.suppress(Exception):
            aggregate.salvage(stored.header or b"", stored.lines, stored.head)
            aggregate.take_note(stored.note)
        for line in stored.lines if aggregate.version else ():
            with contextlib.suppress(ValueError):
                _accept(hosted, [aggregate.commit_in(line)])


def _fold(hosted: Hosted, stored: StoredLog) -> None:
    aggregate, lines = hosted.aggregate, stored.lines
    with guarded(LOG_SECONDS):
        aggregate.open(stored.header or b"")
        if stored.snapshot:
            snapshots.restore(hosted, stored.snapshot, lines[0])
            lines = lines[1:]
        aggregate.fold(commits := list(map(aggregate.commit_in, lines)))
        aggregate.take_note(stored.note)
    if aggregate.head != stored.head:
        raise DamagedError(f"the log does not end with the {aggregate.field}'s head")
    _accept(hosted, commits)


def _accept(hosted: Hosted, commits: Iterable[Recorded]) -> None:
    hosted.accepted.update((id_key(each.seat, each.id), each.version) for each in commits)
