"""The packs that the operator has added for new matches, and those that matches began with."""

from typing import Any

from turnlog.store.server.database import Database
from turnlog_domain.kernel import Content, parse
from turnlog_domain.kernel.contract.data import Name


class Packs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._redis = database.redis
        self._key = database.keys.packs

    def add(self, game: str, name: str, content: Content) -> None:
        """A name can be given a new pack at any time: each match keeps the one it began with."""
        kind: Any = Name
        self._redis.hset(self._key, f"{game}/{parse(name, kind, 'name')}", content.source)
        self._redis.incr(self._database.keys.packs_changed)

    def source(self, game: str, name: str) -> bytes | None:
        source: bytes | None = self._redis.hget(self._key, f"{game}/{name}")
        return source

    def of_match(self, match: str, digest: str) -> bytes | None:
        """The pack that a match's header names."""
        source: bytes | None = self._redis.hget(self._database.keys_of(match).packs, digest)
        return source

    def names(self) -> dict[str, list[str]]:
        """By game."""
        found: dict[str, list[str]] = {}
        for field in sorted(self._redis.hkeys(self._key)):
            game, _, name = field.decode().partition("/")
            found.setdefault(game, []).append(name)
        return found
