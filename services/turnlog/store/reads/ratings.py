"""The ratings' read model. Ratings span partitions, so they follow the results stream."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from turnlog.protocol.intake import Entry
from turnlog.store.reads.read_models import Generation
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction
from turnlog.store.server.wire import Wire
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_projections.ratings import Rating

NAME = "ratings"
TABLES = ("ratings", "ladder", "set-aside", "voids")

_rating = msgspec.json.Decoder(Rating).decode


class Checkpoint(NamedTuple):
    last: bytes
    """The id of the last result that has been rated."""
    voids: bytes
    """How many matches had been voided when the first was. Empty for none, or if not started."""


class RatingStore(Generation):
    def __init__(self, database: Database, *, rebuilding: bool = False) -> None:
        super().__init__(database, database.keys.ratings, rebuilding)

    def next_generation(self) -> "RatingStore":
        return RatingStore(self._database, rebuilding=True)

    def checkpoint(self) -> Checkpoint:
        last, voids = self._database.ask_all(
            [("HGET", self.keys.checkpoints, NAME), ("GET", self.keys.table("voids"))]
        )
        return Checkpoint(last or b"", voids or b"")

    def start(self, voids: int) -> None:
        """Empty this generation, to be filled from the first result."""
        self.clear(NAME, TABLES)
        (mark := Transaction()).write("SET", self.keys.table("voids"), voids)
        self._database.apply(mark)

    def results(self, after: bytes, limit: int) -> list[Entry]:
        stream = self._database.keys.results
        with Wire(self._database.redis) as wire:
            return wire.read({stream: after or b"0-0"}, limit).get(stream, [])

    def result_count(self) -> int:
        return int(self._database.redis.xlen(self._database.keys.results))

    def current(self, players: Sequence[Rating]) -> list[Rating]:
        """The stored ratings of those of these players who have one."""
        fields = [_field(each) for each in players]
        rows = self._database.redis.hmget(self.keys.table("ratings"), fields) if fields else ()
        return [_rating(row) for row in rows if row]

    def standings(self, players: Sequence[Rating]) -> list[Rating]:
        """The same, each with its rank."""
        return [
            replace(each, rank=self._above(_ladder(each.game, each.pool), _rung(each)) + 1)
            for each in self.current(players)
        ]

    def page(
        self, game: str, pool: str | None, after: bytes, limit: int
    ) -> list[tuple[bytes, Rating]]:
        """A ladder's next standings, best first, each with the place to go on after."""
        prefix = _ladder(game, pool)
        bounds = (b"(" + prefix + after, b"(" + prefix + b"\xff", 0, limit)
        rungs = self._database.redis.zrangebylex(self.keys.table("ladder"), *bounds)
        first = self._above(prefix, rungs[0]) + 1 if rungs else 0
        return [
            (rung[len(prefix) :], replace(_rating(rung.partition(b"\n")[2]), rank=rank))
            for rank, rung in enumerate(rungs, first)
        ]

    def _above(self, prefix: bytes, rung: bytes) -> int:
        ladder = self.keys.table("ladder")
        return int(self._database.redis.zlexcount(ladder, b"[" + prefix, b"(" + rung))

    def replace(
        self,
        old: Iterable[Rating],
        new: Iterable[Rating],
        before: Checkpoint,
        last: bytes,
        set_aside: Mapping[str, str],
    ) -> None:
        """Write ratings and move the checkpoint together, if that is still as `before`."""
        transaction, table = Transaction(), self.keys.table
        transaction.require(before.last, "HGET", self.keys.checkpoints, NAME)
        transaction.require(before.voids, "GET", table("voids"))
        transaction.write_all("ZREM", table("ladder"), [_rung(each) for each in old])
        for rating in new:
            transaction.write("HSET", table("ratings"), _field(rating), msgspec.json.encode(rating))
            transaction.write("ZADD", table("ladder"), 0, _rung(rating))
        for match, cause in set_aside.items():
            transaction.write("HSET", table("set-aside"), match, cause)
        transaction.write("HSET", self.keys.checkpoints, NAME, last)
        self._database.apply(transaction)


def _field(rating: Rating) -> bytes:
    return canonical(rating.key)


def _ladder(game: str, pool: object) -> bytes:
    return canonical([game, pool] if pool else game)


def _rung(rating: Rating) -> bytes:
    """A ladder's entry. It sorts by ladder and then best first, and carries the whole rating."""
    place = b"%020.9f" % (1e6 - rating.rating)
    return b"%b%b\n%b" % (_ladder(rating.game, rating.pool), place, msgspec.json.encode(rating))
