"""Ranks, without counting a whole ladder: each is cut into rungs, whose sizes are kept."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, func, select

from turnlog.store.archive.schema import ratings, rungs
from turnlog.store.archive.sql import upsert

RUNG = 500
"""A rung that has grown to over twice this many players is cut into rungs of this many."""
LIVE = ratings.c.is_draft == False  # noqa: E712 - SQL's `NOT` would not use the index

Spot = tuple[bytes, bytes]
"""A ladder, and a place on it."""

_PLACE = bindparam("place", type_=ratings.c.place.type)
_RATINGS = (LIVE, ratings.c.ladder == bindparam("ladder"))
_RUNGS = rungs.c.ladder == bindparam("ladder")
_OWN_RUNG = (
    select(rungs.c.top)
    .where(_RUNGS, rungs.c.top <= _PLACE)
    .order_by(rungs.c.top.desc())
    .limit(1)
    .correlate(None)
    .scalar_subquery()
)
_ABOVE = select(
    select(func.sum(rungs.c.total)).where(_RUNGS, rungs.c.top < _OWN_RUNG).scalar_subquery(),
    select(func.count())
    .where(*_RATINGS, ratings.c.place >= _OWN_RUNG, ratings.c.place < _PLACE)
    .scalar_subquery(),
)
_SIZES = select(rungs.c.top, rungs.c.total).where(_RUNGS).order_by(rungs.c.top)
_NEXT_TOP = (
    select(ratings.c.place)
    .where(*_RATINGS, ratings.c.place >= _PLACE)
    .order_by(ratings.c.place)
    .offset(bindparam("skipped"))
    .limit(1)
)


def rank(connection: Connection, ladder: bytes, place: bytes) -> int:
    above = connection.execute(_ABOVE, {"ladder": ladder, "place": place}).one()
    return 1 + sum(int(each or 0) for each in above)


def move(connection: Connection, left: Iterable[Spot], taken: Iterable[Spot]) -> None:
    """Take in the places that have just been left and taken."""
    moves: dict[bytes, Counter[bytes]] = defaultdict(Counter)
    for amount, spots in ((-1, left), (1, taken)):
        for ladder, place in spots:
            moves[ladder][place] += amount
    for ladder, amounts in moves.items():
        _resize(connection, ladder, amounts)


def count_again(connection: Connection) -> None:
    connection.execute(rungs.delete())
    sizes = select(ratings.c.ladder, func.count()).where(LIVE)
    for ladder, size in connection.execute(sizes.group_by(ratings.c.ladder)).all():
        _resize(connection, ladder, Counter({b"": size}))


def _resize(connection: Connection, ladder: bytes, amounts: Counter[bytes]) -> None:
    own = {"ladder": ladder}
    sizes = Counter({b"": 0, **dict(connection.execute(_SIZES, own).all())})
    tops, added = list(sizes), Counter[bytes]()
    for place, amount in amounts.items():
        added[tops[bisect.bisect_right(tops, place) - 1]] += amount
    for top in list(added):
        while (size := sizes[top] + added[top]) > 2 * RUNG:
            added[top] -= size - RUNG
            values = {"ladder": ladder, "place": top, "skipped": RUNG}
            top = connection.execute(_NEXT_TOP, values).scalar_one()
            added[top] = size - RUNG
    upsert(connection, rungs, [own | {"top": top, "total": n} for top, n in added.items() if n])
    if any(not sizes[top] + amount for top, amount in added.items()):
        connection.execute(rungs.delete().where(_RUNGS, rungs.c.total == 0), own)
