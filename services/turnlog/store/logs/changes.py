"""Each partition's index of changes, which projections and subscribers follow."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from turnlog.store.server.database import Database
from turnlog.store.server.scripts import CHANGES, LAST_CHANGE, TIP


class LatestChange(NamedTuple):
    """A match's latest change. Within a partition, later changes have greater sequence numbers."""

    kind: str
    """Empty for a match's commit, `void` for its voiding, or else the kind whose id `match` is."""
    match: str
    sequence: int
    head: str

    @classmethod
    def stored(cls, member: bytes, score: bytes, head: bytes | None) -> "LatestChange":
        *kind, name = member.decode().split("/", 1)
        return cls("".join(kind), name, int(float(score)), (head or b"").decode())


class Tip(NamedTuple):
    version: int
    """0 for a match that has been archived."""
    head: str


class Changes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def after(self, checkpoints: Mapping[int, int], limit: int) -> list[list[LatestChange]]:
        """For each partition, the matches whose latest change is after its checkpoint, in order."""
        partitions = [(self._database.partitions[n], after) for n, after in checkpoints.items()]
        calls = [CHANGES([keys.changes, keys.heads], after, limit) for keys, after in partitions]
        return [
            [LatestChange.stored(*each) for each in page] for page in self._database.run_all(calls)
        ]

    def last(self, partitions: Iterable[int]) -> list[int]:
        """For each partition, the sequence number of its latest change."""
        keys = (self._database.partitions[number].changes for number in partitions)
        found = self._database.run_all([LAST_CHANGE([key]) for key in keys])
        return [int(float(each or 0)) for each in found]

    def tips(self, matches: Sequence[str]) -> dict[str, Tip]:
        """Where each match's log ends."""
        keys = ((self._database.keys_of(match), match) for match in matches)
        found = self._database.run_all([TIP([k.heads, k.log(match)], match) for k, match in keys])
        return {m: Tip(at, head.decode()) for m, (at, head) in zip(matches, found, strict=True)}

    def traces(self, matches: Sequence[str]) -> dict[str, str]:
        """The `traceparent` of each of these matches' last commit, if that was traced."""
        notes = self._database.ask_all(
            [("GET", self._database.keys_of(m).trace(m)) for m in matches]
        )
        noted = {
            m: note.decode().split(" ", 1) for m, note in zip(matches, notes, strict=True) if note
        }
        return {
            m: noted[m][1] for m, tip in self.tips(list(noted)).items() if tip.head == noted[m][0]
        }
