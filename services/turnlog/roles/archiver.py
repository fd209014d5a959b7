"""The archiver: it moves ended matches out of Redis, into compressed exported logs."""

import contextlib
from collections.abc import Sequence
from random import Random

import msgspec

from turnlog.errors import TurnlogError
from turnlog.host.loader import Loader
from turnlog.protocol.envelopes import envelope_for
from turnlog.roles.role import Loop, Role, Wait
from turnlog.runtime import metrics
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.faults import report
from turnlog.runtime.settings import Settings
from turnlog.store.errors import is_items_fault
from turnlog.store.logs.archive import Archive, ArchiveError
from turnlog.store.store import Store
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import head_of

PAGE = 20
POLL_SECONDS = 0.5
ERASURE_POLL_SECONDS = 5
RETRY_MS = 60_000


class Archiver(Role):
    name = "archive"
    niceness = 10

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        self._archive = Archive(settings.archive_place)
        self._loader = Loader(store, settings)
        self._registered = False
        self._servers: dict[int, str] = {}
        self.failures = 0

    def loops(self) -> Sequence[Loop]:
        return [self.archive]

    def errands(self) -> Sequence[Loop]:
        return [self.look_for_lost_endings, self.forget_erased_names]

    def forget_erased_names(self) -> Wait:
        if 0 in self.held:
            self.store.erasure.rewrite_files()
        return Wait(ERASURE_POLL_SECONDS if 0 in self.held else POLL_SECONDS)

    def look_for_lost_endings(self) -> Wait:
        """After a failover or a restore, a match may be running although the archive has its end.

        Its secret is then out, so the worker is told to close it.
        """
        events, endings = self.store.events, self.store.endings
        identities = {number: endings.server_identity(number) for number in self.held}
        changed = [number for number, now in identities.items() if self._servers.get(number) != now]
        running = (match for number in changed for match in endings.running(number))
        for match, place in self._archive.holds(running):
            with contextlib.suppress(ArchiveError):
                header = msgspec.json.decode(b"".join(events.lines(match, 0, 0)) or b"{}")
                if self._archive.read(place, None).header == header:
                    endings.note_public([match])
                    self.store.commands.submit([(match, envelope_for(match, timer="idle"))])
        self._servers = identities
        return Wait(POLL_SECONDS)

    def archive(self) -> Wait:
        return Wait(0 if sum(map(self.sweep, self.held)) else POLL_SECONDS)

    def sweep(self, partition: int) -> int:
        """Try some of the matches that have been over for long enough, and return how many."""
        endings = self.store.endings
        before = self.clock.now() - int(1000 * self.settings.archive_after_seconds)
        due = endings.ended_before(partition, before, PAGE)
        if due or not self._registered:
            endings.register_archive(self._archive)
            self._registered = True
        for match in due:
            try:
                self._move(match)
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self.failures += 1
                self.store.set_aside.add(self.name, match, report(self.name, match, error))
                endings.put_off_archiving(match, self.clock.now() + RETRY_MS)
        return len(due)

    def _move(self, match: str) -> None:
        """The log leaves Redis only once its file has been read back and audited."""
        stored = self.store.events.log(match)
        head = head_of(stored.commits[-1])
        self.store.replication.confirm([self.store.partition_of(match)])
        place = self._archive.write(match, stored)
        if self._archive.read(place, head) != stored:
            raise TurnlogError("its archived copy reads back differently")
        if fault := self._loader.audit(match, [canonical(stored.header), *stored.commits]):
            raise TurnlogError(f"it fails the audit: {fault}")
        if self.store.endings.replace_with_file(match, head, place):
            metrics.ARCHIVED.inc()
