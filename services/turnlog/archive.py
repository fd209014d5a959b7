"""The archiver: it moves ended matches out of Redis, into compressed exported logs."""

import gzip
import hashlib
import os
from collections.abc import Sequence
from urllib.parse import urlsplit

import fsspec

from turnlog.errors import TurnlogError
from turnlog.logfile import Log
from turnlog.runtime import metrics
from turnlog.runtime.logs import log, whereabouts
from turnlog.runtime.role import Turn
from turnlog.runtime.shares import SharedRole
from turnlog.settings import Settings
from turnlog.store.connection import AWAY
from turnlog.store.keys import PartitionKeys
from turnlog.store.logs import Logs, read_archived
from turnlog.store.scripts import Transaction
from turnlog.store.store import Store
from turnlog_domain.kernel.log import head_of

PAGE = 50
RETRY_MS = 60_000


class Archiver(SharedRole):
    name = "archive"

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._logs = Logs(store)
        self.failures = 0
        given = settings.archive or str(settings.data / "archive")
        try:
            self._files, self._root = fsspec.core.url_to_fs(given)
        except (ValueError, ImportError) as error:
            raise TurnlogError(f"the archive cannot be used: {error}") from None
        self._local = "file" in self._files.protocol
        if not self._local and urlsplit(given).password:
            raise TurnlogError("give the archive's password in fsspec's settings, not in its URL")
        self._url = f"file://{self._root}" if self._local else given.rstrip("/")

    def loops(self) -> Sequence[Turn]:
        return [self.keep_leases, self.turn]

    def turn(self) -> None:
        if not sum(self.sweep(self.store.partitions[number]) for number in self.held):
            self.stopping.wait(0.5)

    def sweep(self, keys: PartitionKeys) -> int:
        """Try some of the matches that have been over for long enough, and return how many."""
        before = self.store.now() - int(1000 * self.settings.archive_after_seconds)
        due = self.store.redis.zrangebyscore(keys.ended, "-inf", before, 0, PAGE)
        for match in map(bytes.decode, due):
            try:
                self._move(keys, match)
            except AWAY:
                raise
            except Exception as error:
                cause = str(error) if isinstance(error, TurnlogError) else whereabouts(error)
                self.failures += 1
                log.error("a match stays in Redis", match=match, cause=cause)
                self.store.redis.zadd(keys.ended, {match: self.store.now() + RETRY_MS}, xx=True)
        return len(due)

    def _move(self, keys: PartitionKeys, match: str) -> None:
        stored = self._logs.read(match)
        head = head_of(stored.commits[-1])
        place = self._write(match, head, stored)
        copy = read_archived(place, head)
        if copy != stored:
            raise TurnlogError("its archived copy reads back differently")
        if not (verdict := copy.verify([head])).ok:
            raise TurnlogError(f"it fails the audit at commit {verdict.version}")
        removal = Transaction()
        removal.require(head, "HGET", keys.heads, match)
        removal.write("HSET", keys.archived, match, place)
        removal.write("UNLINK", keys.log(match))
        removal.write("UNLINK", keys.snapshot(match))
        removal.write("ZREM", keys.ended, match)
        if not self.store.run(removal.call()):
            metrics.ARCHIVED.inc()

    def _write(self, match: str, head: str, stored: Log) -> str:
        """The head is in the name, so that no other match's file can be overwritten."""
        folder = hashlib.sha256(match.encode()).hexdigest()[:2]
        name = f"{folder}/{match.replace(':', '_')}.{head[:16]}.jsonl.gz"
        self._files.makedirs(f"{self._root}/{folder}", exist_ok=True)
        self._files.pipe_file(f"{self._root}/{name}", gzip.compress(stored.text(), mtime=0))
        if self._local:
            for path in (name, folder, ""):
                _flush_to_disk(f"{self._root}/{path}")
        return f"{self._url}/{name}"


def _flush_to_disk(path: str) -> None:
    """Reading back proves nothing about a file that is only in the page cache."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
