"""The first schema."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary

revision = "1"
down_revision = None

TABLES: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "facts": ({"name": LargeBinary}, {"value": LargeBinary}),
    "logs": (
        {"stream": LargeBinary},
        {"version": Integer, "head": LargeBinary, "header?": LargeBinary, "note?": LargeBinary},
    ),
    "chunks": ({"stream": LargeBinary, "after": Integer}, {"lines": LargeBinary}),
    "packs": ({"digest": LargeBinary}, {"source": LargeBinary}),
    "voids": ({"match": LargeBinary}, {"is_new": Boolean, "position": BigInteger}),
    "changes": (
        {"kind": LargeBinary, "id": LargeBinary},
        {"shard": Integer, "sequence": BigInteger, "version": Integer, "head": LargeBinary},
    ),
    "results": (
        {"position": BigInteger},
        {
            "match": LargeBinary,
            "entry": LargeBinary,
            "body": LargeBinary,
            "is_listed": Boolean,
            "rated_from?": LargeBinary,
        },
    ),
    "checkpoints": ({"name": LargeBinary, "part": Integer}, {"position": BigInteger}),
    "webhooks": (
        {"id": LargeBinary},
        {
            "type": LargeBinary,
            "stream": LargeBinary,
            "body": LargeBinary,
            "found": BigInteger,
            "due?": BigInteger,
            "attempts": Integer,
            "cause?": LargeBinary,
        },
    ),
    "told": ({"stream": LargeBinary}, {"version": Integer, "at": BigInteger}),
    "generations": (
        {"id": Integer},
        {"name": LargeBinary, "version": Integer, "state": LargeBinary},
    ),
    "rows": (
        {"generation": Integer, "kind": LargeBinary, "match": LargeBinary},
        {"value": LargeBinary},
    ),
    "counters": (
        {"generation": Integer, "key_digest": LargeBinary, "name_digest": LargeBinary},
        {"name": LargeBinary, "total": BigInteger},
    ),
    "tags": (
        {"generation": Integer, "position": LargeBinary, "tag": LargeBinary},
        {"private": Boolean, "game": LargeBinary, "status": LargeBinary},
    ),
    "ratings": (
        {"is_draft": Boolean, "ladder": LargeBinary, "player": LargeBinary},
        {"place?": LargeBinary, "rating": LargeBinary},
    ),
    "rungs": ({"ladder": LargeBinary, "top": LargeBinary}, {"total": Integer}),
}
"""Each table's key, and its other columns. A question mark allows null."""


def upgrade() -> None:
    for table, (key, others) in TABLES.items():
        is_numbered = table == "generations"
        op.create_table(
            table,
            *(Column(n, k, primary_key=True, autoincrement=is_numbered) for n, k in key.items()),
            *(Column(n.rstrip("?"), k, nullable=n.endswith("?")) for n, k in others.items()),
            sqlite_autoincrement=is_numbered,
            sqlite_with_rowid=table not in ("changes", "tags", "rungs"),
        )
    op.create_index("new_voids", "voids", ["is_new"])
    op.create_index("voids_in_order", "voids", ["position"], unique=True)
    op.create_index("changes_in_order", "changes", ["shard", "sequence"])
    op.create_index("results_by_match", "results", ["match"], unique=True)
    op.create_index("due_webhooks", "webhooks", ["due", "found"])
    tagged = ["generation", "tag", "private"]
    op.create_index("tagged", "tags", [*tagged, "status", "position"])
    op.create_index("tagged_by_game", "tags", [*tagged, "game", "status", "position"])
    op.create_index("ladders", "ratings", ["is_draft", "ladder", "place"])
