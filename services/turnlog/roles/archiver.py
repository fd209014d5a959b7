"""The archiver: it frees Redis of what the archive holds."""

from collections.abc import Sequence
from random import Random

from turnlog.errors import TurnlogError
from turnlog.host.loader import Loader
from turnlog.roles.role import Loop, Role, Wait
from turnlog.runtime import metrics
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.logs import log
from turnlog.runtime.settings import Settings
from turnlog.store.archive.logs import Copy, Tip
from turnlog.store.errors import is_items_fault
from turnlog.store.operations.erasure import Erasure
from turnlog.store.operations.recorder import Recorder
from turnlog.store.operations.status import UNNAMED
from turnlog.store.store import Store
from turnlog_domain.aggregates.streams import address_of
from turnlog_domain.kernel.log.records import head_of

PAGE = 20
POLL_SECONDS = 0.5
ERASURE_POLL_SECONDS = 5
SCRUB_SECONDS = 3600
RETRY_MS = 60_000


class Archiver(Role):
    name = "archive"
    niceness = 10

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        self._loader = Loader(store, settings)
        self._recorder = Recorder(store)
        self._erasure = Erasure(store.database)
        self.failures = 0
        if not (settings.archive_place.is_named or store.archive.link.registration().named):
            log.warning(UNNAMED)

    def errands(self) -> Sequence[Loop]:
        return [self.archive, self.forget_erased_names, self.scrub]

    def forget_erased_names(self) -> Wait:
        if 0 in self.held:
            self._erasure.rewrite_files()
        return Wait(ERASURE_POLL_SECONDS if 0 in self.held else POLL_SECONDS)

    def scrub(self) -> Wait:
        """Get erased names and matches out of the archive's files too."""
        if 0 not in self.held or not self.store.archive.link.exists():
            return Wait(ERASURE_POLL_SECONDS)
        self.store.archive.link.sql().scrub()
        return Wait(SCRUB_SECONDS)

    def archive(self) -> Wait:
        """The projector records as it projects. Where there is none, this records for it."""
        if not (self.held and self.is_allowed()):
            return Wait(POLL_SECONDS)
        owners = self.store.leases.owners
        if alone := [n for n in self.held if not owners(n, ["projector"])["projector"]]:
            self.record(alone)
        if 0 in self.held:
            self.trim_results()
        return Wait(0 if sum(map(self.sweep, self.held)) else POLL_SECONDS)

    def is_allowed(self) -> bool:
        """Nothing leaves Redis unless the operator has named the archive."""
        link = self.store.archive.link
        return link.exists() and link.sql().is_named

    def record(self, partitions: Sequence[int]) -> None:
        self._recorder.copy_keys()
        self._recorder.catch_up(partitions)
        self._recorder.copy_all_results()

    def trim_results(self) -> None:
        before = self.clock.now() - self.clock.ahead - int(1000 * self.settings.results_seconds)
        self.store.results.trim(before, self.store.archive.results.copied())

    def sweep(self, partition: int) -> int:
        """Try some of the aggregates that have rested for long enough, and return how many."""
        store = self.store
        before = self.clock.now() - int(1000 * self.settings.archive_after_seconds)
        if not (due := store.resting.since_before(partition, before, PAGE)):
            return 0
        standings = store.changes.standings(due)
        self.record([partition])
        for stream in due:
            try:
                if self._let_go(stream, standings[stream].tip):
                    metrics.ARCHIVED.inc()
                else:
                    store.resting.put_off(stream, self.clock.now() + 1000)
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self.failures += self._recorder.set_aside(stream, error)
                store.resting.put_off(stream, self.clock.now() + RETRY_MS)
        return len(due)

    def _let_go(self, stream: str, tip: Tip) -> bool:
        """A log leaves Redis only once the archive's copy has been read back and audited."""
        logs, lines = self.store.archive.logs, self.store.events.lines(stream, 0, tip.version)
        if len(lines) < 2 or head_of(lines[-1]) != tip.head:
            raise TurnlogError("its log does not end with its head")
        if fault := self._loader.audit(stream, lines):
            raise TurnlogError(f"it fails the audit: {fault}")
        sound = Copy(stream, tip, lines[0], lines[1:])
        if self._copy_of(stream) != sound:
            # The note may have changed with no commit, or the first copy may have been damaged.
            if not logs.replace([sound], self._recorder.packs_for([sound])):
                return False
            if logs.read(stream) != sound:
                raise TurnlogError("its archived copy reads back differently")
        if address_of(stream)[0] == "match":
            self._recorder.complete_results([stream])
        return self.store.resting.let_go(stream, tip)

    def _copy_of(self, stream: str) -> Copy | None:
        try:
            return self.store.archive.logs.read(stream)
        except TurnlogError as error:
            if not is_items_fault(error):
                raise
            return None
