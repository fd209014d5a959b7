"""A connection to one installation."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.protocol.intake import Entry
from turnlog.store.connection import connect, is_cluster
from turnlog.store.keys import Keys, PartitionKeys, partition_of
from turnlog.store.scripts import Argument, Call, Transaction
from turnlog.store.wire import Wire

FORMAT = 1


class Store:
    def __init__(
        self, url: str, namespace: str, partitions: int | None = None, archive: str | None = None
    ) -> None:
        """Given a number of partitions, this sets up a new installation if it finds none."""
        self.url = url
        self.archive = archive
        """Where this process was told that the archive is."""
        self.keys = Keys(namespace)
        self.redis = connect(url)
        self.cluster = is_cluster(self.redis)
        try:
            self.partitions = [self.keys.partition(n) for n in range(self._count(partitions))]
            seconds, micros = self.redis.time()
        except BaseException:
            self.close()
            raise
        self.set_time(seconds * 1000 + micros // 1000)

    def confirm(self) -> None:
        """Check that the installation is laid out as it was. If it has gone, set it up again."""
        ours = len(self.partitions)
        try:
            found = self._count(ours)
        except UnsupportedError as error:
            raise ReplacedError(str(error)) from None
        if found != ours:
            raise ReplacedError(
                f"the server's data was replaced: it now has {found} partitions and this process "
                f"serves {ours}; start it again"
            )

    def _count(self, partitions: int | None) -> int:
        meta = self.redis.hgetall(self.keys.meta)
        if partitions and not meta:
            first = Transaction()
            first.require(0, "EXISTS", self.keys.meta)
            first.write("HSET", self.keys.meta, "partitions", partitions, "format", FORMAT)
            self.run(first.call())
            meta = self.redis.hgetall(self.keys.meta)
        return read_meta(meta, self.keys.namespace)

    def close(self) -> None:
        self.redis.close()

    def keys_of(self, match: str) -> PartitionKeys:
        return self.partitions[partition_of(match, len(self.partitions))]

    def set_time(self, now: int) -> None:
        self._offset = now - time.monotonic() * 1000

    def now(self) -> int:
        """The server's time in epoch milliseconds, or a little earlier."""
        return int(time.monotonic() * 1000 + self._offset)

    def run(self, call: Call) -> Any:
        return self.run_all([call])[0]

    def run_all(self, calls: Sequence[Call]) -> list[Any]:
        """In one round trip where that is possible."""
        if not calls:
            return []
        with Wire(self.redis) as wire:
            wire.send(*calls)
            return wire.answers()

    def ask_all(self, commands: Sequence[tuple[Argument, ...]]) -> list[Any]:
        with Wire(self.redis) as wire:
            return wire.ask_all(commands)

    def pipeline(self) -> Any:
        return self.redis.pipeline(transaction=False)

    def read(
        self, cursors: Mapping[str, bytes], count: int, block_ms: int | None = None
    ) -> dict[str, list[Entry]]:
        with Wire(self.redis) as wire:
            return wire.read(cursors, count, block_ms)


def read_meta(meta: Mapping[bytes, bytes], namespace: str) -> int:
    """The number of partitions."""
    if not meta:
        raise NotSetUpError(f"no turnlog service has run in the namespace {namespace!r} here")
    if meta.get(b"format") != b"%d" % FORMAT:
        found = meta.get(b"format", b"none").decode(errors="replace")
        raise UnsupportedError(f"the stored data has format {found}; this version reads {FORMAT}")
    return int(meta[b"partitions"])


class NotSetUpError(TurnlogError):
    pass


class ReplacedError(TurnlogError):
    """The server now holds another installation than the one that this process started on."""
