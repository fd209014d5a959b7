"""Storing ratings. They span partitions, so they follow the results stream."""

import msgspec

from turnlog.protocol.intake import Entry
from turnlog.runtime.set_aside import report
from turnlog.store.keys import ProjectionKeys
from turnlog.store.scripts import Transaction
from turnlog.store.store import Store
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_projections.ratings import Rating, rate, unrated
from turnlog_projections.results import MatchResult

NAME = "ratings"
SET_ASIDE = "set-aside"
TABLES = ("ratings", "ladder", SET_ASIDE)
PAGE = 500

_result = msgspec.json.Decoder(MatchResult).decode
_rating = msgspec.json.Decoder(Rating).decode


def row_key(game: str, player: str) -> bytes:
    return canonical((game, player))


def ladder_prefix(game: str) -> bytes:
    return canonical(game)


def advance(store: Store, keys: ProjectionKeys) -> int:
    """Fold the next results in, and return how many there were."""
    checkpoint = store.redis.hget(keys.checkpoints, NAME) or b""
    entries = store.read({store.keys.results: checkpoint or b"0-0"}, PAGE).get(store.keys.results)
    if not entries:
        return 0
    transaction = Transaction()
    results = [result for entry in entries if (result := _rated(entry, keys, transaction))]
    wanted = {row_key(r.game, r.player): r for result in results for r in unrated(result)}
    rows = store.redis.hmget(keys.table("ratings"), list(wanted)) if wanted else []
    stored = {key: row for key, row in zip(wanted, rows, strict=True) if row}
    before: dict[bytes, Rating] = {}
    now: dict[bytes, Rating] = {}
    for result in results:
        seats = [row_key(each.game, each.player) for each in unrated(result)]
        try:
            earlier = {key: _rating(stored[key]) for key in seats if key in stored}
            after = rate([now.get(key) or earlier.get(key) or wanted[key] for key in seats], result)
        except Exception as error:
            _set_aside(transaction, keys, result.match, error)
        else:
            before |= earlier
            now.update(zip(seats, after, strict=True))
    transaction.require(checkpoint, "HGET", keys.checkpoints, NAME)
    transaction.write_all("ZREM", keys.table("ladder"), [_rung(each) for each in before.values()])
    for key, rating in now.items():
        transaction.write("HSET", keys.table("ratings"), key, msgspec.json.encode(rating))
        transaction.write("ZADD", keys.table("ladder"), 0, _rung(rating))
    transaction.write("HSET", keys.checkpoints, NAME, entries[-1].id)
    store.run(transaction.call())
    return len(entries)


def best(store: Store, game: str, limit: int) -> list[Rating]:
    prefix = ladder_prefix(game)
    ladder = store.keys.ratings.table("ladder")
    rungs = store.redis.zrangebylex(ladder, b"[" + prefix, b"(" + prefix + b"\xff", 0, limit)
    return [_rating(rung.partition(b"\n")[2]) for rung in rungs]


def of_player(store: Store, game: str, player: str) -> list[Rating]:
    row = store.redis.hget(store.keys.ratings.table("ratings"), row_key(game, player))
    return [_rating(row)] if row else []


def _rung(rating: Rating) -> bytes:
    """Sorts by game, then best first, and carries the row."""
    place = b"%020.9f" % (1e6 - rating.rating)
    return b"%b%b\n%b" % (ladder_prefix(rating.game), place, msgspec.json.encode(rating))


def _rated(entry: Entry, keys: ProjectionKeys, transaction: Transaction) -> MatchResult | None:
    try:
        result = _result(entry.body or b"")
    except ValueError as error:
        _set_aside(transaction, keys, f"entry {entry.id.decode()}", error)
        return None
    contested = len(result.players) > 1 and None not in result.players
    return result if result.rated and contested else None


def _set_aside(
    transaction: Transaction, keys: ProjectionKeys, match: str, error: Exception
) -> None:
    transaction.write("HSET", keys.table(SET_ASIDE), match, report(NAME, match, error))
