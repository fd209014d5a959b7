"""The read models: what projections write, kept by partition, each with its checkpoint."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from turnlog.store.errors import RebuildError
from turnlog.store.server.database import Database
from turnlog.store.server.keys import ProjectionKeys
from turnlog.store.server.scripts import SWAP, Argument, Transaction
from turnlog.store.server.wire import Read
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_projections.matches import Summary
from turnlog_projections.projection import Projection, Writes

_summary = msgspec.json.Decoder(Summary).decode


class Generation:
    """One copy of some read models: the live one, or the next, which a rebuild is filling."""

    def __init__(self, database: Database, live: ProjectionKeys, rebuilding: bool) -> None:
        self._database = database
        self._live = live
        self.keys = live.next if rebuilding else live

    def clear(self, name: str, tables: Sequence[str]) -> None:
        removal = Transaction()
        removal.write("HDEL", self.keys.checkpoints, name)
        for table in tables:
            removal.write("UNLINK", self.keys.table(table))
        self._database.apply(removal)

    def go_live(self, name: str, tables: Sequence[str], checkpoint: Argument) -> None:
        """Put a rebuilt projection, which has reached this checkpoint, in the live one's place."""
        pairs = [keys.table(table) for table in tables for keys in (self._live, self.keys)]
        keys = [self._live.checkpoints, self.keys.checkpoints, *pairs]
        if self._database.run(SWAP(keys, name, checkpoint or "")):
            raise RebuildError


class PartitionModels(Generation):
    def __init__(self, database: Database, partition: int, rebuilding: bool) -> None:
        super().__init__(database, database.partitions[partition].projections, rebuilding)
        self._set_aside = database.partitions[partition].set_aside("projector")

    def checkpoints(self, names: Sequence[str]) -> dict[str, int]:
        """For each projection, the sequence number of the last change that it has taken in."""
        stored = self._database.redis.hmget(self.keys.checkpoints, names)
        return {name: int(each or 0) for name, each in zip(names, stored, strict=True)}

    def progress(self, table: str, matches: Sequence[str]) -> dict[str, int]:
        found = self._database.redis.hmget(self.keys.table(table), matches) if matches else ()
        return {match: int(at) for match, at in zip(matches, found, strict=True) if at}

    def installed(self) -> dict[str, int]:
        """The checkpoint of every version of every installed projection that has run here."""
        stored = self._database.redis.hgetall(self.keys.checkpoints).items()
        return {name.decode(): int(at) for name, at in stored if b"@" in name}

    def drop(self, installed: str) -> None:
        self.clear(installed, [f"{installed}:{table}" for table in Projection.tables])

    def write(
        self,
        writes: Writes,
        before: Mapping[str, int],
        after: Mapping[str, int],
        set_aside: Mapping[str, str],
    ) -> bool:
        """Write the data and move the checkpoints together, if those are still as `before`."""
        transaction, table = Transaction(), self.keys.table
        expected = ",".join(str(each or "") for each in before.values())
        transaction.require(expected, "HMGET", self.keys.checkpoints, *before)
        for name, rows in writes.rows.items():
            transaction.write_all("HDEL", table(name), [m for m, row in rows.items() if not row])
            pairs: list[Argument] = [p for match, row in rows.items() if row for p in (match, row)]
            transaction.write_all("HSET", table(name), pairs)
        for name, entries in writes.indexes.items():
            transaction.write_all(
                "ZREM", table(name), [e for e, kept in entries.items() if not kept]
            )
            added = [part for entry, kept in entries.items() if kept for part in (0, entry)]
            transaction.write_all("ZADD", table(name), added)
        for name, counters in writes.counters.items():
            for counter, count in counters.items():
                transaction.write("HINCRBY", table(name), counter, count)
        transaction.write_all(
            "HSET", self._set_aside, [p for row in set_aside.items() for p in row]
        )
        transaction.write("HSET", self.keys.checkpoints, *(p for row in after.items() for p in row))
        return self._database.apply(transaction)

    def set_aside(self) -> set[str]:
        return {match.decode() for match in self._database.redis.hkeys(self._set_aside)}

    def forget_set_aside(self, matches: Iterable[str]) -> None:
        (removal := Transaction()).write_all("HDEL", self._set_aside, list(matches))
        self._database.apply(removal)


class ReadModels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, partition: int, *, rebuilding: bool = False) -> PartitionModels:
        return PartitionModels(self._database, partition, rebuilding)

    def rows(self, table: str, matches: Sequence[str]) -> list[bytes | None]:
        tables = ((self._database.keys_of(each).projections.table(table), each) for each in matches)
        return self._database.ask_all([("HGET", key, match) for key, match in tables])

    def summaries(self, matches: Sequence[str]) -> list[Summary]:
        """Of those of these matches that have been projected."""
        return [_summary(row) for row in self.rows("matches", matches) if row]

    def last_entries(
        self, index: str, prefixes: Iterable[bytes], below: bytes = b"\xff", limit: int = 1000
    ) -> list[bytes]:
        """The greatest of an index's entries that have one of these prefixes, without it."""
        ranges = list(itertools.product(self._tables(index), prefixes))
        pages = self._database.ask_all(
            [
                ("ZREVRANGEBYLEX", k, b"(" + p + below, b"[" + p, "LIMIT", 0, limit)
                for k, p in ranges
            ]
        )
        found = {
            entry[len(p) :] for (_, p), page in zip(ranges, pages, strict=True) for entry in page
        }
        return heapq.nlargest(limit, found)

    def totals(self, table: str) -> Counter[bytes]:
        """A table of counters, added up over the partitions."""
        totals: Counter[bytes] = Counter()
        for key in self._tables(table):
            totals.update({name: int(n) for name, n in self._database.redis.hgetall(key).items()})
        return totals

    def serving(self, projection: str) -> int:
        """The version of an installed projection that has caught up, or 0 if none has yet."""
        return int(self._database.redis.hget(self._database.keys.serving, projection) or 0)

    def serve(self, projection: Projection) -> None:
        """Answer from this version from now on, and free the earlier ones."""
        change = Transaction()
        change.write("HSET", self._database.keys.serving, projection.name, projection.version)
        self._database.apply(change)
        for models in map(self.of, range(len(self._database.partitions))):
            for other in models.installed():
                name, _, version = other.partition("@")
                if name == projection.name and int(version) < projection.version:
                    models.drop(other)

    def value(self, installed: str, key: str) -> object:
        """A key's counters, added up over the partitions, or else the row of the match it names."""
        prefix = canonical(key)
        if names := sorted(self.last_entries(f"{installed}:names", [prefix])):
            fields = [prefix + name for name in names]
            tables = self._tables(f"{installed}:counters")
            reads: list[Read] = [("HMGET", table, *fields) for table in tables]
            counts = zip(names, *self._database.ask_all(reads), strict=True)
            return {name.decode(): sum(int(n or 0) for n in parts) for name, *parts in counts}
        [row] = self.rows(f"{installed}:rows", [key])
        return row and msgspec.Raw(row)

    def _tables(self, name: str) -> list[str]:
        return [keys.projections.table(name) for keys in self._database.partitions]
