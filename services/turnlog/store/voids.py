"""The record of each match that has been voided. It is kept for ever, and never changed."""

from collections.abc import Sequence

import msgspec

from turnlog.store.server.database import Database


class Void(msgspec.Struct, frozen=True):
    id: str
    """Of the command."""
    at: int
    reason: str
    actor: str | None


_void = msgspec.json.Decoder(Void).decode


class Voids:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, matches: Sequence[str]) -> dict[str, Void]:
        """For those of these matches that have one."""
        reads = [("HGET", self._database.keys_of(match).voids, match) for match in matches]
        found = zip(matches, self._database.ask_all(reads), strict=True)
        return {match: _void(record) for match, record in found if record}

    def count(self) -> int:
        return sum(self._database.ask_all([("HLEN", k.voids) for k in self._database.partitions]))
