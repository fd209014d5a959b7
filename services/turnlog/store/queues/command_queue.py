"""The command queue: one stream for each partition, which its worker reads from a cursor."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from turnlog.protocol.intake import Entry
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import PROBE
from turnlog.store.server.wire import Wire

MAX_BATCH = 256

Cursors = Mapping[int, bytes]
"""For each partition, the id of the last entry that was handled, or b"" if none was."""


class Position(NamedTuple):
    """How far a partition's worker has come."""

    cursor: bytes
    sequence: int
    """The number of the latest change to any of the partition's matches."""


class CommandQueue:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._streams = [keys.commands for keys in database.partitions]
        self._numbers = {stream: number for number, stream in enumerate(self._streams)}

    def stream(self, partition: int) -> str:
        """The name that senders know a partition's stream by."""
        return self._streams[partition]

    def lanes(self) -> list[list[int]]:
        """The groups of partitions that one read can cover. On a Cluster none can span slots."""
        numbers = list(range(len(self._database.partitions)))
        return [[number] for number in numbers] if self._database.cluster else [numbers]

    def position(self, partition: int) -> Position:
        state = self._database.partitions[partition].state
        cursor, sequence = self._database.redis.hmget(state, "cursor", "sequence")
        return Position(cursor or b"", int(sequence or 0))

    def read(self, cursors: Cursors, wait_seconds: float = 0) -> dict[int, list[Entry]]:
        """Read the next batch from each partition of one lane that has entries waiting."""
        after = {self._streams[number]: cursor or b"0-0" for number, cursor in cursors.items()}
        with Wire(self._database.redis) as wire:
            found = wire.read(after, MAX_BATCH, int(1000 * wait_seconds) or None)
        return {self._numbers[stream]: entries for stream, entries in found.items()}

    def submit(self, bodies: Iterable[tuple[str, bytes]]) -> None:
        """Queue some bodies, each given with the match that it is for."""
        streams = ((self._database.keys_of(match).commands, body) for match, body in bodies)
        self._database.ask_all([("XADD", stream, "*", "body", body) for stream, body in streams])

    def probe(self, partitions: Iterable[int]) -> None:
        """Raise the error that a sender would get from these partitions now, if any."""
        asked = partitions if self._database.cluster else [0]
        self._database.run_all([PROBE([self.stream(number)]) for number in asked])
