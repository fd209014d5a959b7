"""The logs that the archive holds, with their notes and their packs."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from isal import isal_zlib
from sqlalchemy import ColumnElement, Connection, bindparam, select

from turnlog.errors import TurnlogError
from turnlog.store.archive.link import Link
from turnlog.store.archive.schema import changes, chunks, facts, logs, packs
from turnlog.store.archive.sql import set_facts, upsert
from turnlog.store.errors import ErasedError
from turnlog_domain.aggregates.streams import address_of

HISTORY = "history"
"""The subject of every transaction that writes logs or changes."""
UPGRADED = "upgraded"
"""A fact that is there if the installation began under a release that had no archive database."""

_TIPS = select(logs.c.stream, logs.c.version, logs.c.head, logs.c.note).where(
    logs.c.stream.in_(bindparam("streams", expanding=True))
)
_WHOLE = (
    select(logs, chunks.c.lines)
    .outerjoin(chunks, chunks.c.stream == logs.c.stream)
    .where(logs.c.stream == bindparam("stream"))
    .order_by(chunks.c.after)
)


class Tip(NamedTuple):
    """Where a log ends."""

    version: int = 0
    head: str = ""
    note: bytes | None = None


class Copy(NamedTuple):
    """Some of a log's commits, up to its tip."""

    stream: str
    tip: Tip
    header: bytes
    lines: Sequence[bytes]

    @property
    def after(self) -> int:
        return self.tip.version - len(self.lines)


class ArchivedLogs:
    def __init__(self, link: Link) -> None:
        self._link = link

    def tips(self, streams: Sequence[str]) -> dict[str, Tip]:
        """Of those of these logs that the archive has, or has had."""
        if not streams:
            return {}
        with self._link.reading() as connection:
            return {s: Tip(*rest) for s, *rest in connection.execute(_TIPS, {"streams": streams})}

    def read(self, stream: str) -> Copy:
        with self._link.reading() as connection:
            found = connection.execute(_WHOLE, {"stream": stream}).all()
        if not found:
            raise TurnlogError("the archive lacks its log")
        _, version, head, header, note, _ = found[0]
        if header is None:
            raise ErasedError(f"the match {stream!r} has been erased, or was lost with Redis")
        try:
            lines = [line for each in found for line in zlib.decompress(each.lines).split(b"\n")]
        except (zlib.error, TypeError):
            lines = []
        if len(lines) != version:
            raise TurnlogError("its log is damaged in the archive")
        return Copy(stream, Tip(version, head, note), header, lines)

    def headers(self) -> Iterator[tuple[str, bytes]]:
        """Of every log that has not been erased, read a page at a time."""
        query = select(logs.c.stream, logs.c.header).where(logs.c.header.is_not(None))
        query, after = query.order_by(logs.c.stream).limit(1000), ""
        while True:
            with self._link.reading() as connection:
                page = connection.execute(query.where(logs.c.stream > after)).all()
            if not page:
                return
            yield from ((stream, header) for stream, header in page)
            after = page[-1].stream

    def replace(self, copies: Sequence[Copy], sources: Mapping[str, bytes]) -> bool:
        """Store whole logs that have been audited, in place of any copies that the archive has.

        It does so only if the list of changes has each with the same head, and so none is outdated.
        """
        with self._link.writing(HISTORY) as connection:
            for stream, tip, *_ in copies:
                same = (changes_of(stream), changes.c.head == tip.head)
                if not connection.execute(
                    changes.update().where(*same), {"version": tip.version}
                ).rowcount:
                    return False
            connection.execute(chunks.delete().where(chunks.c.stream.in_([c[0] for c in copies])))
            append(connection, copies, sources)
        return True

    def lacking_packs(self, digests: Iterable[str]) -> set[str]:
        if not (wanted := set(digests)):
            return wanted
        with self._link.reading() as connection:
            query = select(packs.c.digest).where(packs.c.digest.in_(wanted))
            return wanted - set(connection.scalars(query))

    def packs(self) -> Iterator[tuple[str, bytes]]:
        with self._link.reading() as connection:
            for digest in connection.scalars(select(packs.c.digest)).all():
                query = select(packs.c.source).where(packs.c.digest == digest)
                yield digest, connection.execute(query).scalar_one()

    def facts(self, prefix: str) -> dict[str, bytes]:
        """The facts whose names start with this, by the rest of their names."""
        query = select(facts).where(facts.c.name >= prefix, facts.c.name < f"{prefix}\U0010ffff")
        with self._link.reading() as connection:
            return {name.removeprefix(prefix): value for name, value in connection.execute(query)}

    def has_upgraded_data(self) -> bool:
        return bool(self.facts(UPGRADED))

    def set_facts(self, values: Mapping[str, bytes]) -> None:
        with self._link.writing("facts") as connection:
            set_facts(connection, values)


def changes_of(stream: str) -> ColumnElement[bool]:
    """The condition for an aggregate's rows in the list of changes, a match's void included."""
    kind, id = address_of(stream)
    return changes.c.kind.in_(["", "void"] if kind == "match" else [kind]) & (changes.c.id == id)


def append(connection: Connection, copies: Sequence[Copy], sources: Mapping[str, bytes]) -> None:
    """Add commits to logs, and the packs that those need. No stored commit is overwritten."""
    upsert(connection, packs, [{"digest": d, "source": s} for d, s in sources.items()])
    tips = [{"stream": c.stream, "header": c.header, **c.tip._asdict()} for c in copies]
    upsert(connection, logs, tips)
    added = [
        {"stream": each.stream, "after": each.after, "lines": _packed(each.lines)}
        for each in copies
        if each.lines
    ]
    if added:
        connection.execute(chunks.insert(), added)


def _packed(lines: Sequence[bytes]) -> bytes:
    return isal_zlib.compress(b"\n".join(lines))
