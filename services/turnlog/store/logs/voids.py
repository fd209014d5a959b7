"""The record of each match that has been voided. It is kept for ever, and never changed."""

from collections.abc import Sequence

from turnlog.store.server.database import Database
from turnlog_domain.matches.voids import Void, void_in


class Voids:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, matches: Sequence[str]) -> dict[str, Void]:
        """For those of these matches that have one."""
        reads = [("HGET", self._database.keys_of(match).voids, match) for match in matches]
        found = zip(matches, self._database.ask_all(reads), strict=True)
        return {match: void_in(record) for match, record in found if record}

    def count(self) -> int:
        return sum(self._database.ask_all([("HLEN", k.voids) for k in self._database.partitions]))
