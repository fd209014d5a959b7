"""The results stream, which has an entry for each match that has ended."""

import itertools
from collections.abc import Sequence

from turnlog.protocol.intake import Entry
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction
from turnlog.store.server.wire import Wire


class ResultStream:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._key = database.keys.results

    def published(self, matches: Sequence[str]) -> set[str]:
        """Those of these matches in Redis whose results are out, whatever their logs say now."""
        [found] = self._database.ask_all([("SMISMEMBER", self._database.keys.published, *matches)])
        return set(itertools.compress(matches, found))

    def after(self, entry: str, limit: int) -> list[Entry]:
        with Wire(self._database.redis) as wire:
            return wire.read({self._key: entry.encode()}, limit).get(self._key, [])

    def last(self) -> str:
        found = self._database.redis.xrevrange(self._key, count=1)
        return found[0][0].decode() if found else "0-0"

    def restore(self, entry: str, body: bytes) -> None:
        """Add an entry again under its old id, which must be the greatest."""
        (change := Transaction()).write("XADD", self._key, entry, "body", body)
        self._database.apply(change)

    def remove(self, entry: str) -> None:
        self._database.redis.xdel(self._key, entry)

    def trim(self, before_ms: int, copied: str) -> None:
        """Drop the entries from before a time, that the archive and every group have finished."""
        redis, bounds = self._database.redis, [(before_ms, 0), _next(copied)]
        for group in redis.xinfo_groups(self._key) if redis.exists(self._key) else ():
            bounds.append(_next(group["last-delivered-id"].decode()))
            if group["pending"] and (oldest := redis.xpending(self._key, group["name"])["min"]):
                bounds.append(ordinal(oldest.decode()))
        millis, count = max(min(bounds), (0, 0))
        (change := Transaction()).write("XTRIM", self._key, "MINID", f"{millis}-{count}")
        self._database.apply(change)


def ordinal(entry: str) -> tuple[int, int]:
    """An entry's id in a form that sorts."""
    millis, count = entry.split("-")
    return int(millis), int(count)


def _next(entry: str) -> tuple[int, int]:
    millis, count = ordinal(entry)
    return millis, count + 1
