"""The ratings' read model. Ratings span partitions, so they follow the results stream."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from turnlog.protocol.intake import Entry
from turnlog.store.read_models import Generation
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction
from turnlog.store.server.wire import Wire
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_projections.ratings import Rating

NAME = "ratings"
TABLES = ("ratings", "ladder", "set-aside")

_rating = msgspec.json.Decoder(Rating).decode


class RatingStore(Generation):
    def __init__(self, database: Database, *, rebuilding: bool = False) -> None:
        super().__init__(database, database.keys.ratings, rebuilding)

    def next_generation(self) -> "RatingStore":
        return RatingStore(self._database, rebuilding=True)

    def checkpoint(self) -> bytes:
        """The id of the last result that has been rated."""
        return self._database.redis.hget(self.keys.checkpoints, NAME) or b""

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

    def best(self, game: str, limit: int) -> list[Rating]:
        prefix, ladder = canonical(game), self.keys.table("ladder")
        bounds = (b"[" + prefix, b"(" + prefix + b"\xff", 0, limit)
        rungs = self._database.redis.zrangebylex(ladder, *bounds)
        return [_rating(rung.partition(b"\n")[2]) for rung in rungs]

    def replace(
        self,
        old: Iterable[Rating],
        new: Iterable[Rating],
        checkpoints: tuple[bytes, bytes],
        set_aside: Mapping[str, str],
    ) -> None:
        """Write ratings and move the checkpoint together, if it is still the first of the two."""
        transaction, table = Transaction(), self.keys.table
        transaction.require(checkpoints[0], "HGET", self.keys.checkpoints, NAME)
        transaction.write_all("ZREM", table("ladder"), [_rung(each) for each in old])
        for rating in new:
            transaction.write("HSET", table("ratings"), _field(rating), msgspec.json.encode(rating))
            transaction.write("ZADD", table("ladder"), 0, _rung(rating))
        for match, cause in set_aside.items():
            transaction.write("HSET", table("set-aside"), match, cause)
        transaction.write("HSET", self.keys.checkpoints, NAME, checkpoints[1])
        self._database.apply(transaction)


def _field(rating: Rating) -> bytes:
    return canonical(rating.key)


def _rung(rating: Rating) -> bytes:
    """A ladder's entry. It sorts by game and then best first, and carries the whole rating."""
    place = b"%020.9f" % (1e6 - rating.rating)
    return b"%b%b\n%b" % (canonical(rating.game), place, msgspec.json.encode(rating))
