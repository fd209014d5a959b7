"""Changing the number of partitions, while no role runs.

The store is first marked, so that no role starts on it. Each thing is then copied to its new
partition before it is removed from the old one, so the move can be killed and run again.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from turnlog.errors import TurnlogError
from turnlog.protocol.intake import sender_of
from turnlog.store.leases import LEASE_MS
from turnlog.store.operations.set_aside import PARTITIONED_ROLES
from turnlog.store.operations.status import LEASED_ROLES
from turnlog.store.players import waiting_in
from turnlog.store.reads.read_models import PartitionModels
from turnlog.store.server.database import FORMAT, Database
from turnlog.store.server.keys import PartitionKeys, partition_of
from turnlog.store.server.scripts import Transaction
from turnlog_domain.players.aggregate import stream_of
from turnlog_projections import PROJECTIONS

PAGE = 200

KeyOf = Callable[[PartitionKeys], str]
Item = tuple[bytes, Any]
"""A member of a collection, with its value or its score."""


class Repartition:
    def __init__(self, database: Database, count: int) -> None:
        self._database = database
        self._redis = database.redis
        self._count = count
        self._installed: list[str] = []
        # An earlier try may have moved matches to partitions that neither count has.
        tried = int(self._redis.hget(database.keys.meta, "span") or 0)
        span = max(count, tried, len(database.partitions))
        self._partitions = [database.keys.partition(number) for number in range(span)]

    def begin(self) -> None:
        """Mark the store as being moved. Raises if a role is running."""
        self._refuse_if_in_use()
        marks = {
            "format": f"{FORMAT}, half moved to {self._count} partitions",
            "span": len(self._partitions),
        }
        self._redis.hset(self._database.keys.meta, mapping=marks)
        self._refuse_if_in_use()

    def has_begun_moving(self) -> bool:
        return bool(self._redis.hexists(self._database.keys.meta, "moving"))

    def move(self, advance: Callable[[int], object]) -> None:
        """Move everything. Call it only once the outbox is empty and the projections are level."""
        if not self.has_begun_moving():
            self._redis.hset(
                self._database.keys.meta, "moving", ",".join(self._level_projections())
            )
        self._installed = self._redis.hget(self._database.keys.meta, "moving").decode().split(",")
        self._installed = list(filter(None, self._installed))
        for source in self._partitions:
            self._copy_to_all(source)
            for page in self._pages(self._redis.hscan_iter(source.heads, count=PAGE)):
                self._move_matches(source, page)
                advance(len(page))
            self._move_collections(source)
        for source in self._partitions:
            self._move_commands(source)
        self._level()
        for keys in self._partitions[self._count :]:
            self._absorb(keys)
        (end := Transaction()).write("HDEL", self._database.keys.meta, "span", "moving")
        end.write("HSET", self._database.keys.meta, "partitions", self._count, "format", FORMAT)
        self._database.apply(end)

    def _level_projections(self) -> list[str]:
        """The installed projections that can be moved. One that is behind has to start again."""
        numbers = range(len(self._database.partitions))
        everywhere = [PartitionModels(self._database, number, False) for number in numbers]
        reached = [(m.checkpoints(list(PROJECTIONS)), m.installed()) for m in everywhere]
        names = {name for _, installed in reached for name in installed}
        behind = {n for n in names for ours, at in reached if at.get(n, 0) < max(ours.values())}
        for models, name in itertools.product(everywhere, behind):
            models.drop(name)
        return sorted(names - behind)

    def _refuse_if_in_use(self) -> None:
        clock, members = self._database.clock, self._database.keys.members
        alive = (now := clock.now() - clock.ahead), now + 2 * LEASE_MS
        if running := [role for role in LEASED_ROLES if self._redis.zcount(members(role), *alive)]:
            raise TurnlogError(f"stop every role first; these are running: {', '.join(running)}")

    def _home(self, match: bytes) -> PartitionKeys:
        return self._partitions[partition_of(match.decode(), self._count)]

    def _pages(self, items: Iterable[Item]) -> Iterator[list[Item]]:
        items = iter(items)
        return iter(lambda: list(itertools.islice(items, PAGE)), [])

    def _copy_to_all(self, source: PartitionKeys) -> None:
        packs = self._redis.hgetall(source.packs)
        games = dict(self._redis.zscan_iter(source.projections.table("games")))
        for keys in self._partitions[: self._count]:
            if missing := packs.keys() - set(self._redis.hkeys(keys.packs)):
                self._redis.hset(keys.packs, mapping={digest: packs[digest] for digest in missing})
            if games:
                self._redis.zadd(keys.projections.table("games"), games)

    def _move_matches(self, source: PartitionKeys, heads: Sequence[Item]) -> None:
        """Players too. A head goes last, with its log. A snapshot is only a cache, and goes."""
        leaving = [(name.decode(), head) for name, head in heads if self._home(name) is not source]
        reads: list[Any] = []
        for match, _ in leaving:
            refused = source.outcomes(match)
            reads += [
                ("LRANGE", source.log(match), 0, -1),
                ("LRANGE", refused, 0, -1),
                ("PTTL", refused),
            ]
        found = iter(self._database.ask_all(reads))
        copies: dict[PartitionKeys, Transaction] = defaultdict(Transaction)
        removal = Transaction()
        for (match, head), lines, refusals, ttl in zip(leaving, found, found, found, strict=True):
            copy = copies[home := self._home(match.encode())]
            for key, items in ((home.log(match), lines), (home.outcomes(match), refusals)):
                copy.write("DEL", key)
                copy.write_all("RPUSH", key, items or ())
            copy.write("PEXPIRE", home.outcomes(match), max(ttl, 1))
            copy.write("HSET", home.heads, match, head)
            for key in (source.log(match), source.outcomes(match), source.snapshot(match)):
                removal.write("UNLINK", key)
            removal.write("REQUEUE", source.commands, removal.key(source.held(match)))
            removal.write("HDEL", source.heads, match)
        self._copy_then_remove(copies.values(), removal)

    def _move_collections(self, source: PartitionKeys) -> None:
        hashes: list[KeyOf] = [
            lambda k: k.archived,
            lambda k: k.voids,
            lambda k: k.names,
            lambda k: k.other_notes,
            lambda k: k.pairings,
        ]
        tables = ["matches", *(f"{p}:{t}" for p in self._installed for t in ("rows", "progress"))]
        hashes += (lambda k, table=table: k.projections.table(table) for table in tables)
        hashes += (lambda k, role=role: k.set_aside(role) for role in PARTITIONED_ROLES)
        for key_of in hashes:
            self._move(source, key_of, "H", self._redis.hscan_iter(key_of(source)))
        sorted_sets: list[tuple[KeyOf, Callable[[bytes], bytes]]] = [
            (lambda k: k.changes, bytes),
            (lambda k: k.ended, bytes),
            (lambda k: k.tasks("pairing"), bytes),
            (lambda k: k.tasks("settling"), bytes),
            (lambda k: k.seeks, lambda seek: stream_of(waiting_in(seek).player).encode()),
            (lambda k: k.timers, lambda timer: timer.partition(b"/")[2]),
            (lambda k: k.projections.table("index"), lambda entry: entry.rpartition(b" ")[2]),
        ]
        for key_of, name_in in sorted_sets:
            scored = self._redis.zscan_iter(key_of(source), score_cast_func=lambda s: int(float(s)))
            self._move(source, key_of, "Z", scored, name_in)
        turns = ((match, None) for match in self._redis.sscan_iter(source.bot_turns))
        self._move(source, lambda k: k.bot_turns, "S", turns)

    def _move(
        self,
        source: PartitionKeys,
        key_of: KeyOf,
        kind: str,
        items: Iterable[Item],
        name_in: Callable[[bytes], bytes] = bytes,
    ) -> None:
        """Move a hash's, a sorted set's or a set's members, each to the home of its name."""
        for page in self._pages(items):
            copies: dict[PartitionKeys, Transaction] = defaultdict(Transaction)
            removal = Transaction()
            for member, value in page:
                home = self._home(name_in(member))
                if home is not source:
                    fields = {"H": (member, value), "Z": (value, member), "S": (member,)}[kind]
                    copies[home].write(
                        "HSET" if kind == "H" else f"{kind}ADD", key_of(home), *fields
                    )
                    removal.write("HDEL" if kind == "H" else f"{kind}REM", key_of(source), member)
            self._copy_then_remove(copies.values(), removal)

    def _move_commands(self, source: PartitionKeys) -> None:
        """A command that is copied twice still applies once."""
        for page in self._pages(self._queued(source.commands)):
            copies: dict[PartitionKeys, Transaction] = defaultdict(Transaction)
            removal = Transaction()
            for entry_id, fields in page:
                body = fields.get(b"body", b"")
                if (home := self._home(sender_of(body).stream.encode())) is not source:
                    copies[home].write("XADD", home.commands, "*", "body", body)
                    removal.write("XDEL", source.commands, entry_id)
            self._copy_then_remove(copies.values(), removal)

    def _queued(self, stream: str) -> Iterator[Item]:
        after = b"-"
        while page := self._redis.xrange(stream, after, "+", PAGE):
            yield from page
            after = b"(" + page[-1][0]

    def _copy_then_remove(self, copies: Iterable[Transaction], removal: Transaction) -> None:
        if calls := [copy.call() for copy in copies]:
            self._database.run_all(calls)
            self._database.apply(removal)

    def _level(self) -> None:
        """Every change has been projected, so every checkpoint goes to the newest of them all."""
        kept = self._partitions[: self._count]
        newest = (self._redis.zrange(keys.changes, -1, -1, withscores=True) for keys in kept)
        erased = max(int(self._redis.hget(k.state, "erased") or 0) for k in self._partitions)
        last = max((int(found[0][1]) for found in newest if found), default=0)
        for keys in kept:
            marks = Transaction()
            marks.write("HSET", keys.state, "erased", erased)
            marks.write("HSET", keys.state, "sequence", last, "resumed", self._database.clock.now())
            for name in (*PROJECTIONS, *self._installed) if last else ():
                marks.write("HSET", keys.projections.checkpoints, name, last)
            self._database.apply(marks)

    def _absorb(self, gone: PartitionKeys) -> None:
        """Add a dropped partition's counters to partition 0's, and remove what is left of it."""
        first, table = self._partitions[0], gone.projections.table
        self._redis.hsetnx(gone.state, "dropped", self._database.clock.now())
        stamp = self._redis.hget(gone.state, "dropped")
        for name in ("stats", *(f"{each}:counters" for each in self._installed)):
            if totals := self._redis.hgetall(table(name)):
                # The mark keeps a second try from adding them again.
                addition, mark = Transaction(), b"%b %b" % (table(name).encode(), stamp)
                addition.require(0, "HEXISTS", first.state, mark)
                addition.write("HSET", first.state, mark, 1)
                for counter, count in totals.items():
                    addition.write("HINCRBY", first.projections.table(name), counter, count)
                    if name != "stats":
                        names = first.projections.table(name.removesuffix("counters") + "names")
                        addition.write("ZADD", names, 0, counter)
                self._database.apply(addition)
        tables = ["stats", "games", "views", "checkpoints"]
        tables += (f"{each}:{name}" for each in self._installed for name in ("counters", "names"))
        self._redis.unlink(*map(table, tables), gone.state, gone.packs, gone.feed)
