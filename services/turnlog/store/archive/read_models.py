"""The read models: what projections write. Each write moves its checkpoints in one transaction."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, ScalarSelect, bindparam, select, tuple_

from turnlog.store.archive import schema
from turnlog.store.archive.link import Link
from turnlog.store.archive.schema import counters, generations, rows, tags
from turnlog.store.archive.sql import checkpoints, drop_checkpoints, set_checkpoints, upsert
from turnlog.store.errors import RebuildError
from turnlog_projections.projection import Writes

MAX_NAMES = 1000
"""Of one key's counters, in an answer about an installed projection."""
SWEEP_ROWS = 5000

State = Literal["serving", "catching up", "rebuilding", "retired"]

SERVING: ScalarSelect[int] = (
    select(generations.c.id)
    .where(generations.c.name == bindparam("projection"), generations.c.state == "serving")
    .order_by(generations.c.version.desc())
    .limit(1)
    .scalar_subquery()
)
"""The generation that answers for a projection."""

_ROWS = select(rows.c.match, rows.c.value).where(
    rows.c.kind == bindparam("kind"), rows.c.match.in_(bindparam("matches", expanding=True))
)
_SERVING_ROWS = _ROWS.where(rows.c.generation == SERVING)
_OWN_ROWS = _ROWS.where(rows.c.generation == bindparam("generation"))


class Generation(NamedTuple):
    id: int
    name: str
    version: int
    state: State

    @property
    def checkpoint(self) -> str:
        return f"generation {self.id}"


class Step(NamedTuple):
    """What a page of one shard's changes adds to some generations."""

    shard: int
    writes: Mapping[Generation, Writes]
    before: Mapping[Generation, int]
    """The checkpoints that the page follows."""
    reached: int


class ReadModels:
    def __init__(self, link: Link) -> None:
        self._link = link

    def generations(self) -> list[Generation]:
        with self._link.reading() as connection:
            return _generations(connection)

    def serving(self, name: str) -> Generation | None:
        found = (g for g in self.generations() if g.name == name and g.state == "serving")
        return max(found, key=lambda each: each.version, default=None)

    def positions(self) -> dict[str, dict[int, int]]:
        """Every checkpoint, by its name and then by shard. `changes` has each shard's last."""
        found: dict[str, dict[int, int]] = defaultdict(dict)
        with self._link.reading() as connection:
            for name, shard, position in connection.execute(schema.checkpoints.select()):
                found[name][shard] = position
        return found

    def start(self, name: str, version: int, state: State) -> Generation:
        """The generation that a projector keeps up to date, or else a new one to be rebuilt."""
        with self._link.writing("generations") as connection:
            for other in _generations(connection):
                if other.name == name and other.state == state == "rebuilding":
                    _retire(connection, other)
                elif other[1:3] == (name, version) and "rebuilding" not in (state, other.state):
                    return other
            insert = generations.insert().values(name=name, version=version, state=state)
            new = Generation._make(connection.execute(insert.returning(generations)).one())
            shards = checkpoints(connection, "changes")
            set_checkpoints(connection, new.checkpoint, dict.fromkeys(shards, 0))
            return new

    def serve(self, generation: Generation, state: State = "serving") -> None:
        """Put a generation in place, and retire those that it replaces.

        One that is still catching up replaces only those of its own version.
        """
        oldest = 0 if state == "serving" else generation.version
        with self._link.writing("generations") as connection:
            if generation.id not in (each.id for each in _generations(connection)):
                raise RebuildError
            for other in _generations(connection):
                is_rival = other.name == generation.name and other.state != "rebuilding"
                if (
                    is_rival
                    and other.id != generation.id
                    and oldest <= other.version <= generation.version
                ):
                    _retire(connection, other)
            update = generations.update().where(generations.c.id == generation.id)
            connection.execute(update.values(state=state))

    def sweep(self) -> bool:
        """Delete some of a retired generation's data, and say whether there was any."""
        with self._link.reading() as connection:
            retired = select(generations.c.id).where(generations.c.state == "retired")
            if (id := connection.scalar(retired.limit(1))) is None:
                return False
        with self._link.writing("sweep") as connection:
            for table in (rows, tags, counters):
                key = table.primary_key.columns
                some = select(*key).where(table.c.generation == id).limit(SWEEP_ROWS)
                if connection.execute(table.delete().where(tuple_(*key).in_(some))).rowcount:
                    return True
            connection.execute(generations.delete().where(generations.c.id == id))
        return True

    def write(self, steps: Sequence[Step]) -> bool:
        """Store steps of the same generations, unless any of their checkpoints has moved."""
        subjects = (f"shard {step.shard}" for step in steps)
        with self._link.writing(*subjects, reads="generations") as connection:
            involved = {each: checkpoints(connection, each.checkpoint) for each in steps[0].before}
            for step in steps:
                if any(involved[each].get(step.shard) != at for each, at in step.before.items()):
                    return False
            for generation in involved:
                writes = Writes()
                for step in steps:
                    writes.include(step.writes[generation])
                _write(connection, generation.id, writes)
                moved = {s.shard: max(s.before[generation], s.reached) for s in steps}
                set_checkpoints(connection, generation.checkpoint, moved)
        return True

    def rows(self, source: Generation | str, kind: str, matches: Sequence[str]) -> dict[str, bytes]:
        """From one generation, or from the one that serves for a projection's name."""
        query, values = (
            (_SERVING_ROWS, {"projection": source})
            if isinstance(source, str)
            else (_OWN_ROWS, {"generation": source.id})
        )
        with self._link.reading() as connection:
            found = connection.execute(query, {"kind": kind, "matches": matches, **values})
            return dict(found.all())

    def totals(self, generation: Generation, key: str, limit: int | None = None) -> dict[str, int]:
        """A key's counters."""
        mine = (counters.c.generation == generation.id, counters.c.key_digest == _digest(key))
        query = select(*counters.c["name", "total"]).where(*mine).order_by(counters.c.name)
        with self._link.reading() as connection:
            return dict(connection.execute(query.limit(limit)).all())

    def forget(self, match: str, position: str) -> None:
        """Remove a match's rows from every generation. `position` is its place in the list."""
        with self._link.writing("sweep") as connection:
            ids = connection.scalars(select(generations.c.id)).all()
            mine = (rows.c.kind.in_(Writes.KINDS), rows.c.match == match)
            connection.execute(rows.delete().where(rows.c.generation.in_(ids), *mine))
            listed = (tags.c.generation.in_(ids), tags.c.position == position)
            connection.execute(tags.delete().where(*listed))


def _generations(connection: Connection) -> list[Generation]:
    found = connection.execute(select(generations).where(generations.c.state != "retired"))
    return [Generation(*each) for each in found]


def _retire(connection: Connection, generation: Generation) -> None:
    update = generations.update().where(generations.c.id == generation.id)
    connection.execute(update.values(state="retired"))
    drop_checkpoints(connection, generation.checkpoint)


def _write(connection: Connection, id: int, writes: Writes) -> None:
    own = {"generation": id}
    for kind, values in writes.rows.items():
        kept = [own | {"kind": kind, "match": m, "value": v} for m, v in values.items() if v]
        upsert(connection, rows, kept)
        if gone := [match for match, value in values.items() if not value]:
            mine = (rows.c.generation == id, rows.c.kind == kind, rows.c.match.in_(gone))
            connection.execute(rows.delete().where(*mine))
    if writes.tags:
        listed = (tags.c.generation == id, tags.c.position.in_(list(writes.tags)))
        connection.execute(tags.delete().where(*listed))
        entries = [own | tag._asdict() for each in writes.tags.values() for tag in each]
        connection.execute(tags.insert(), entries)
    # They are sorted, so that two shards' transactions take the rows' locks in the same order.
    amounts = [
        own | {"key_digest": _digest(key), "name_digest": _digest(name), "name": name, "total": n}
        for (key, name), n in sorted(writes.counters.items())
    ]
    upsert(connection, counters, amounts)


def _digest(text: str) -> bytes:
    """A projection's keys and names may be longer than an index allows."""
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
