"""The archive's tables. A change to them needs a migration in `migrations/versions`."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    TypeDecorator,
)

REVISION = "1"


class Bytes(TypeDecorator[bytes]):
    """Both drivers take bytes as they are. SQLAlchemy would wrap each value, at some cost."""

    impl = LargeBinary
    cache_ok = True

    def bind_processor(self, dialect: object) -> None:
        return None


class Text(TypeDecorator[str]):
    """Text that is stored as UTF-8 bytes.

    PostgreSQL's own text cannot hold every character, and sorts by the server's locale.
    """

    impl = LargeBinary
    cache_ok = True

    def bind_processor(self, dialect: object) -> Callable[[str | None], bytes | None]:
        return lambda value: None if value is None else value.encode()

    def result_processor(
        self, dialect: object, coltype: object
    ) -> Callable[[bytes | None], str | None]:
        return lambda value: None if value is None else value.decode()


def key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


metadata = MetaData()

# History

facts = Table("facts", metadata, key("name", Text), required("value", Bytes))
"""The installation's id, its keys and the operator's packs."""

logs = Table(
    "logs",
    metadata,
    key("stream", Text),
    required("version", Integer),
    required("head", Text),
    Column("header", Bytes),
    Column("note", Bytes),
)
"""Every ended match and every player. The header of an erased or a lost match is null."""

chunks = Table(
    "chunks", metadata, key("stream", Text), key("after", Integer), required("lines", Bytes)
)
"""A log's commits after some version, compressed. A log grows by new chunks."""

packs = Table("packs", metadata, key("digest", Text), required("source", Bytes))

voids = Table(
    "voids",
    metadata,
    key("match", Text),
    required("is_new", Boolean),
    required("position", BigInteger),
    Index("new_voids", "is_new"),
    Index("voids_in_order", "position", unique=True),
)
"""A void is new until the ratings have begun to take it in. Its record is its match's note."""

changes = Table(
    "changes",
    metadata,
    key("kind", Text),
    key("id", Text),
    required("shard", Integer),
    required("sequence", BigInteger),
    required("version", Integer),
    required("head", Text),
    Index("changes_in_order", "shard", "sequence"),
    sqlite_with_rowid=False,
)
"""The latest change to each aggregate, running matches included, and each void."""

results = Table(
    "results",
    metadata,
    key("position", BigInteger),
    required("match", Text),
    required("entry", Text),
    required("body", Bytes),
    required("is_listed", Boolean),
    Column("rated_from", Bytes),
    Index("results_by_match", "match", unique=True),
)
"""In the order of the results stream. `rated_from` has the players' ratings before each."""

checkpoints = Table(
    "checkpoints",
    metadata,
    key("name", Text),
    key("part", Integer),
    required("position", BigInteger),
)
"""How far each reader has come in each shard, or in each of Redis's partitions."""

# Webhooks

webhooks = Table(
    "webhooks",
    metadata,
    key("id", Text),
    required("type", Text),
    required("stream", Text),
    required("body", Bytes),
    required("found", BigInteger),
    Column("due", BigInteger),
    required("attempts", Integer),
    Column("cause", Text),
    Index("due_webhooks", "due", "found"),
)
"""Those that have not been delivered. `due` is null for one that has been given up on."""

told = Table(
    "told", metadata, key("stream", Text), required("version", Integer), required("at", BigInteger)
)
"""For each running match, the last commit that has been read for webhooks."""

# Read models

generations = Table(
    "generations",
    metadata,
    Column("id", Integer, primary_key=True),
    required("name", Text),
    required("version", Integer),
    required("state", Text),
    sqlite_autoincrement=True,
)
"""Each copy of a projection's data. A rebuild fills a new one while the old one serves."""

rows = Table(
    "rows",
    metadata,
    key("generation", Integer),
    key("kind", Text),
    key("match", Text),
    required("value", Bytes),
)

counters = Table(
    "counters",
    metadata,
    key("generation", Integer),
    key("key_digest", Bytes),
    key("name_digest", Bytes),
    required("name", Text),
    required("total", BigInteger),
)

tags = Table(
    "tags",
    metadata,
    key("generation", Integer),
    key("position", Text),
    key("tag", Bytes),
    required("private", Boolean),
    required("game", Text),
    required("status", Text),
    Index("tagged", "generation", "tag", "private", "status", "position"),
    Index("tagged_by_game", "generation", "tag", "private", "game", "status", "position"),
    sqlite_with_rowid=False,
)
"""The index of the list of matches."""

ratings = Table(
    "ratings",
    metadata,
    key("is_draft", Boolean),
    key("ladder", Bytes),
    key("player", Text),
    Column("place", Bytes),
    required("rating", Bytes),
    Index("ladders", "is_draft", "ladder", "place"),
)
"""`place` sorts best first. A draft waits to replace a rating; with no place, it removes one."""

rungs = Table(
    "rungs",
    metadata,
    key("ladder", Bytes),
    key("top", Bytes),
    required("total", Integer),
    sqlite_with_rowid=False,
)
"""How many of a ladder's players there are from the place `top` down to the next rung's."""
