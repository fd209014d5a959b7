"""The archiver: it moves ended matches out of Redis, into compressed exported logs."""

from collections.abc import Sequence

from turnlog.errors import TurnlogError
from turnlog.runtime import metrics
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.role import Turn
from turnlog.runtime.set_aside import set_aside
from turnlog.runtime.settings import Settings
from turnlog.runtime.shares import SharedRole
from turnlog.store.archive import Archive
from turnlog.store.errors import is_items_fault
from turnlog.store.keys import PartitionKeys
from turnlog.store.logs import Logs
from turnlog.store.scripts import Transaction
from turnlog.store.store import Store
from turnlog_domain.kernel.log.records import head_of

PAGE = 50
RETRY_MS = 60_000


class Archiver(SharedRole):
    name = "archive"

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._logs = Logs(store)
        self._announced = False
        self.failures = 0
        self._archive = Archive(settings.archive_place)

    def loops(self) -> Sequence[Turn]:
        return [self.keep_leases, self.turn]

    def turn(self) -> None:
        if not sum(self.sweep(self.store.partitions[number]) for number in self.held):
            self.stopping.wait(0.5)

    def sweep(self, keys: PartitionKeys) -> int:
        """Try some of the matches that have been over for long enough, and return how many."""
        before = self.store.now() - int(1000 * self.settings.archive_after_seconds)
        due = self.store.redis.zrangebyscore(keys.ended, "-inf", before, 0, PAGE)
        if due or not self._announced:
            self._announce()
        for match in map(bytes.decode, due):
            try:
                self._move(keys, match)
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self.failures += 1
                set_aside(later := Transaction(), keys, self.name, match, error)
                later.write("ZADD", keys.ended, "XX", self.store.now() + RETRY_MS, match)
                self.store.run(later.call())
        return len(due)

    def _announce(self) -> None:
        """Tell the other roles where the archive is, so that they need no flag."""
        note = Transaction()
        note.write("ZADD", self.store.keys.archives, self.store.now(), self._archive.url)
        self.store.run(note.call())
        self._announced = True

    def _move(self, keys: PartitionKeys, match: str) -> None:
        stored = self._logs.read(match)
        head = head_of(stored.commits[-1])
        place = self._archive.write(stored)
        if self._archive.read(place, head) != stored:
            raise TurnlogError("its archived copy reads back differently")
        with guarded(LOG_SECONDS):
            verdict = stored.verify([head])
        if not verdict.ok:
            raise TurnlogError(f"it fails the audit at commit {verdict.version}")
        removal = Transaction()
        removal.require(head, "HGET", keys.heads, match)
        removal.write("HSET", keys.archived, match, place)
        removal.write("UNLINK", keys.log(match))
        removal.write("UNLINK", keys.snapshot(match))
        removal.write("ZREM", keys.ended, match)
        removal.write("HDEL", keys.set_aside(self.name), match)
        if not self.store.run(removal.call()):
            metrics.ARCHIVED.inc()
