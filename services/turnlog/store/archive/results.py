"""Every result that there has been, in the order of the results stream."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from turnlog.store.archive.link import Link
from turnlog.store.archive.schema import results, voids
from turnlog.store.archive.sql import fact, set_facts

RESULTS = "results"


class Result(NamedTuple):
    match: str
    entry: str
    """Its id in the results stream."""
    body: bytes
    is_listed: bool = True
    """False for an entry that is no result, and for what is left of an erased match's."""


class Listed(NamedTuple):
    position: int
    entry: str
    body: bytes
    is_voided: bool


class Results:
    def __init__(self, link: Link) -> None:
        self._link = link

    def copied(self) -> str:
        """The id of the last entry of the results stream that has been copied."""
        with self._link.reading() as connection:
            return (fact(connection, RESULTS) or b"0-0").decode()

    def add(self, offered: Sequence[Result], copied: str | None = None) -> None:
        """Add those whose matches have no result yet, and move the checkpoint."""
        with self._link.writing(RESULTS) as connection:
            names = [each.match for each in offered]
            known = connection.scalars(select(results.c.match).where(results.c.match.in_(names)))
            last = connection.scalar(select(func.max(results.c.position))) or 0
            fresh = {each.match: each for each in offered}
            for match in known:
                del fresh[match]
            rows = [r._asdict() | {"position": n} for n, r in enumerate(fresh.values(), last + 1)]
            if rows:
                connection.execute(results.insert(), rows)
            set_facts(connection, {RESULTS: copied.encode()} if copied else {})

    def of(self, matches: Sequence[str]) -> dict[str, Result]:
        query = select(*results.c[Result._fields]).where(results.c.match.in_(matches))
        with self._link.reading() as connection:
            return {each.match: Result(*each) for each in connection.execute(query)}

    def page(self, after: int, limit: int) -> list[Listed]:
        query = (
            select(*results.c["position", "entry", "body"], voids.c.match.is_not(None))
            .outerjoin(voids, voids.c.match == results.c.match)
            .where(results.c.position > after, results.c.is_listed)
        )
        with self._link.reading() as connection:
            found = connection.execute(query.order_by(results.c.position).limit(limit))
            return list(map(Listed._make, found))

    def voided(self, after: int, limit: int) -> list[tuple[int, str]]:
        """The next matches to have been voided, each with its void's position."""
        query = select(voids.c.position, voids.c.match).where(voids.c.position > after)
        with self._link.reading() as connection:
            found = connection.execute(query.order_by(voids.c.position).limit(limit))
            return [(at, match) for at, match in found]

    def count(self) -> int:
        with self._link.reading() as connection:
            return connection.scalar(select(func.max(results.c.position))) or 0

    def unlist(self, match: str, body: bytes) -> None:
        """Hide a result, and cut it down to this body."""
        with self._link.writing(RESULTS) as connection:
            update = results.update().where(results.c.match == match)
            connection.execute(update.values(body=body, is_listed=False))
