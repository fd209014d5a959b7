"""The archive's list of changes, which projections and subscribers follow.

The list is cut into shards, so that several projectors can share it. Their number is that of
Redis's partitions when the archive was made, and stays when Redis is repartitioned.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, bindparam, func, select

from turnlog.store.archive import logs
from turnlog.store.archive.link import Link
from turnlog.store.archive.logs import HISTORY, Copy
from turnlog.store.archive.schema import changes, chunks, voids
from turnlog.store.archive.schema import logs as log_table
from turnlog.store.archive.sql import checkpoints, drop_checkpoints, set_checkpoints, upsert
from turnlog.store.server.keys import partition_of
from turnlog_domain.aggregates.streams import stream_of

PAGE = 1000

_COLUMNS = changes.c["kind", "id", "sequence", "version", "head"]
_LATER = (changes.c.shard == bindparam("shard"), changes.c.sequence > bindparam("after"))
_LAST_OF_PAGE = (
    select(changes.c.sequence)
    .where(*_LATER)
    .order_by(changes.c.sequence)
    .offset(bindparam("skipped"))
    .limit(1)
)
_PAGE_END = func.coalesce(_LAST_OF_PAGE.scalar_subquery(), bindparam("end", 2**62, BigInteger))
_PAGE = (
    select(*_COLUMNS).where(*_LATER, changes.c.sequence <= _PAGE_END).order_by(changes.c.sequence)
)
_LAST_VOID = select(func.max(voids.c.position))
_HEADS = select(changes.c.id, changes.c.head).where(
    changes.c.kind == bindparam("kind"), changes.c.id.in_(bindparam("ids", expanding=True))
)


class LatestChange(NamedTuple):
    """An aggregate's latest change. Within a shard, later changes have greater numbers."""

    kind: str
    """Empty for a match's commit, `void` for its voiding, or else the aggregate's kind."""
    id: str
    sequence: int
    version: int
    head: str

    @property
    def stream(self) -> str:
        return self.id if self.kind in ("", "void") else stream_of(self.kind, self.id)


class Recording(NamedTuple):
    """A page of changes from some of Redis's partitions, with all that the archive must store."""

    after: Mapping[int, int]
    """By partition, where its page begins."""
    upto: Mapping[int, int]
    changes: Sequence[LatestChange]
    copies: Sequence[Copy]
    packs: Mapping[str, bytes]


class RecordedChanges:
    def __init__(self, link: Link) -> None:
        self._link = link

    def last(self) -> dict[int, int]:
        """For each shard, the number of its latest change."""
        with self._link.reading() as connection:
            return dict(sorted(checkpoints(connection, "changes").items()))

    def after(self, shard: int, sequence: int, limit: int) -> list[LatestChange]:
        """The next changes, in order. A page never ends between two equal numbers."""
        values = {"shard": shard, "after": sequence, "skipped": limit - 1}
        with self._link.reading() as connection:
            return [LatestChange(*each) for each in connection.execute(_PAGE, values)]

    def pages(self) -> Iterator[list[LatestChange]]:
        """All changes up to now. Later ones are left, so that nothing comes twice."""
        for shard, last in self.last().items():
            after = 0
            while page := [c for c in self.after(shard, after, PAGE) if c.sequence <= last]:
                yield page
                after = page[-1].sequence

    def count_after(self, shard: int, sequence: int) -> int:
        with self._link.reading() as connection:
            values = {"shard": shard, "after": sequence}
            return connection.execute(select(func.count()).where(*_LATER), values).scalar_one()

    def record(self, recording: Recording, renumber: bool) -> bool:
        """Store pages together with their checkpoints. False if another process has been first."""
        with self._link.writing(HISTORY) as connection:
            reached = checkpoints(connection, "recorded")
            if any(reached.get(number, 0) != after for number, after in recording.after.items()):
                return False
            logs.append(connection, recording.copies, recording.packs)
            _list(connection, _unknown(connection, recording.changes), renumber)
            set_checkpoints(connection, "recorded", recording.upto)
        return True

    def set_recorded(self, positions: Mapping[int, int]) -> None:
        """Say where the recorder goes on. What it then meets again is not listed twice."""
        with self._link.writing(HISTORY) as connection:
            drop_checkpoints(connection, "recorded")
            set_checkpoints(connection, "recorded", positions)

    def erase(self, match: str) -> None:
        """Remove a match's log and its changes. An empty row stays, to keep its id used."""
        with self._link.writing(HISTORY) as connection:
            connection.execute(chunks.delete().where(chunks.c.stream == match))
            connection.execute(changes.delete().where(logs.changes_of(match)))
            empty = {"stream": match, "version": 0, "head": "", "header": None, "note": None}
            upsert(connection, log_table, [empty])

    def erased(self) -> Iterator[str]:
        with self._link.reading() as connection:
            query = select(log_table.c.stream).where(log_table.c.header.is_(None))
            yield from connection.scalars(query).all()


def _unknown(connection: Connection, offered: Sequence[LatestChange]) -> list[LatestChange]:
    """Leave out what is listed already, so that no projection takes an ending in twice."""
    known: set[tuple[str, str, str]] = set()
    for kind in {each.kind for each in offered}:
        values = {"kind": kind, "ids": [each.id for each in offered if each.kind == kind]}
        known.update((kind, id, head) for id, head in connection.execute(_HEADS, values))
    return [each for each in offered if (each.kind, each.id, each.head) not in known]


def _list(connection: Connection, fresh: Sequence[LatestChange], renumber: bool) -> None:
    last, listed = checkpoints(connection, "changes"), []
    for each in fresh:
        shard = partition_of(each.stream, len(last))
        last[shard] = max(last[shard] + renumber, each.sequence)
        listed.append(each._asdict() | {"shard": shard, "sequence": last[shard]})
    upsert(connection, changes, listed)
    if voided := [each.id for each in fresh if each.kind == "void"]:
        numbered = enumerate(voided, 1 + (connection.scalar(_LAST_VOID) or 0))
        rows = [{"match": match, "is_new": True, "position": at} for at, match in numbered]
        upsert(connection, voids, rows)
    set_checkpoints(connection, "changes", {row["shard"]: row["sequence"] for row in listed})
