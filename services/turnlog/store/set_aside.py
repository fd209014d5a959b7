"""The matches that a role could not deal with, each with the cause, until `turnlog retry`."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import compress, islice

from turnlog.protocol.desk import SetAsideMatch
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction

PARTITIONED_ROLES = ("worker", "projector", "bots", "archive", "matchmaker", "ratings")
MAX_EXAMPLES = 20
"""For each role and partition."""


class SetAside:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, role: str, match: str, cause: str) -> None:
        note = Transaction()
        note.write("HSET", self._database.keys_of(match).set_aside(role), match, cause)
        self._database.apply(note)

    def among(self, role: str, matches: Iterable[str]) -> set[str]:
        """Which of these matches are set aside."""
        by_key = defaultdict(list)
        for match in matches:
            by_key[self._database.keys_of(match).set_aside(role)].append(match)
        found = self._database.ask_all([("HMGET", key, *names) for key, names in by_key.items()])
        pairs = zip(by_key.values(), found, strict=True)
        return {match for names, causes in pairs for match in compress(names, causes or ())}

    def all(self, role: str) -> set[str]:
        reads = [("HKEYS", keys.set_aside(role)) for keys in self._database.partitions]
        return {match.decode() for found in self._database.ask_all(reads) for match in found}

    def remove(self, role: str, matches: Iterable[str]) -> None:
        keys_of = self._database.keys_of
        self._database.ask_all([("HDEL", keys_of(m).set_aside(role), m) for m in matches])

    def summary(self) -> tuple[dict[str, int], list[SetAsideMatch]]:
        """How many matches each role has set aside, and some of them."""
        database = self._database
        lists = [(r, keys.set_aside(r)) for keys in database.partitions for r in PARTITIONED_ROLES]
        counts = dict.fromkeys(PARTITIONED_ROLES, 0)
        examples: list[SetAsideMatch] = []
        sizes = database.ask_all([("HLEN", key) for _, key in lists])
        for (role, key), size in zip(lists, sizes, strict=True):
            counts[role] += size
            found = islice(database.redis.hscan_iter(key), MAX_EXAMPLES if size else 0)
            examples += (SetAsideMatch(role, m.decode(), cause.decode()) for m, cause in found)
        return counts, examples

    def take_back(self) -> None:
        """Have the roles but the projector try their matches again.

        Their seats could not move meanwhile, so this counts as the end of an outage.
        """
        redis = self._database.redis
        for keys in self._database.partitions:
            transaction = Transaction()
            if redis.exists(keys.set_aside("worker")):
                transaction.write("HSET", keys.state, "resumed", self._database.clock.now())
            for match in redis.hkeys(keys.set_aside("archive")):
                transaction.write("ZADD", keys.resting, "XX", 0, match)
            for task in redis.hkeys(keys.set_aside("matchmaker")):
                transaction.write("ZADD", keys.tasks("settling"), 0, task)
            for role in ("worker", "bots", "archive", "matchmaker"):
                transaction.write("UNLINK", keys.set_aside(role))
            self._database.apply(transaction)
