"""Which run of each primary was last compared with the archive.

A restore starts a new run, and also brings back the note from before its snapshot. So a run that
has been noted holds all that the archive does, even while the archive is not there to ask.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction


class ComparedRuns:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._key = database.keys.archive

    @contextlib.contextmanager
    def comparing(self) -> Iterator[None]:
        """Unless the comparison raises, note the runs that there were before it."""
        numbers = range(len(self._database.partitions))
        ids = {each for node in self._database.primaries(numbers) for each in _ids(node)[:2]}
        yield
        if (runs := " ".join(sorted(ids))) != self._noted():
            (note := Transaction()).write("HSET", self._key, "compared", runs)
            self._database.apply(note)

    def is_new(self, partition: int) -> bool:
        [node] = self._database.primaries([partition])
        run, _, predecessor = _ids(node)
        return {run, predecessor}.isdisjoint(self._noted().split())

    def _noted(self) -> str:
        return str((self._database.redis.hget(self._key, "compared") or b"").decode())


def _ids(node: Any) -> list[str]:
    """The run's id, its replication id, and that of the primary whose replica it was, if any."""
    info = node.info("server", "replication")
    return [str(info.get(name, name)) for name in ("run_id", "master_replid", "master_replid2")]
