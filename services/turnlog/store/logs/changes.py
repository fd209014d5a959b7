"""What has changed in Redis, in the order of each partition's commits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from turnlog.store.archive.logs import Tip
from turnlog.store.server.database import Database
from turnlog.store.server.keys import PartitionKeys
from turnlog.store.server.scripts import CHANGES, TIP


class Changed(NamedTuple):
    name: str
    """A stream, or `void/` and a match's id."""
    sequence: int
    head: str
    """Empty for a void."""


class Standing(NamedTuple):
    """An aggregate as Redis has it. Its tip is empty if it is not there."""

    tip: Tip
    is_resting: bool


class Changes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def after(self, checkpoints: Mapping[int, int], limit: int) -> list[list[Changed]]:
        """For each partition, what last changed after its checkpoint, in order."""
        partitions = [(self._database.partitions[n], after) for n, after in checkpoints.items()]
        calls = [CHANGES([keys.changes, keys.heads], after, limit) for keys, after in partitions]
        return [
            [Changed(name.decode(), int(float(at)), (h or b"").decode()) for name, at, h in page]
            for page in self._database.run_all(calls)
        ]

    def last(self) -> list[int]:
        """For each partition, a number that none of its changes so far is above."""
        reads = [("HGET", keys.state, "sequence") for keys in self._database.partitions]
        return [int(each or 0) for each in self._database.ask_all(reads)]

    def standings(self, streams: Sequence[str]) -> dict[str, Standing]:
        groups: dict[PartitionKeys, list[str]] = defaultdict(list)
        for stream in streams:
            groups[self._database.keys_of(stream)].append(stream)
        calls = [
            TIP([k.heads, k.resting, *(key for s in some for key in (k.log(s), k.notes(s)))], *some)
            for k, some in groups.items()
        ]
        found = zip(chain(*groups.values()), chain(*self._database.run_all(calls)), strict=True)
        return {
            stream: Standing(Tip(version, head.decode(), note), resting is not None)
            for stream, (version, head, note, resting) in found
        }

    def traces(self, matches: Sequence[str]) -> dict[str, str]:
        """The `traceparent` of each of these matches' last commit, if that was traced."""
        notes = self._database.ask_all(
            [("GET", self._database.keys_of(m).trace(m)) for m in matches]
        )
        noted = {
            m: note.decode().split(" ", 1) for m, note in zip(matches, notes, strict=True) if note
        }
        standings = self.standings(list(noted)).items()
        return {m: noted[m][1] for m, each in standings if each.tip.head == noted[m][0]}
