"""The ladders, and the results as the ratings read them."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, exists, func, select, tuple_

from turnlog.store.archive import ranks
from turnlog.store.archive.link import Link
from turnlog.store.archive.ranks import LIVE, Spot
from turnlog.store.archive.schema import ratings, results, voids
from turnlog.store.archive.sql import checkpoints, drop_checkpoints, set_checkpoints, upsert
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_projections.ratings import Rating

NAME = "ratings"

_rating = msgspec.json.Decoder(Rating).decode
_ratings = msgspec.json.Decoder(list[Rating]).decode
_DRAFT = ratings.c.is_draft == True  # noqa: E712
_NEW_VOID = voids.c.is_new == True  # noqa: E712


class Progress(NamedTuple):
    """Positions among the results."""

    rated: int = 0
    """The last that the ladders have taken in."""
    again_from: int | None = None
    """While results are being rated again: the last that was left as it was."""
    again: int | None = None
    """And the last that the drafts have taken in."""


class Unrated(NamedTuple):
    position: int
    match: str
    body: bytes
    is_voided: bool
    rated_from: list[Rating]


class Ratings:
    def __init__(self, link: Link) -> None:
        self._link = link

    def current(self, players: Iterable[Rating]) -> list[Rating]:
        """The ratings of those of these players who have one."""
        with self._link.reading() as connection:
            return Ledger(connection).ratings(players, is_draft=False)

    def standings(self, players: Iterable[Rating]) -> list[Rating]:
        """The same, each with its rank."""
        found = sorted(self.current(players), key=lambda each: each.game)
        with self._link.reading() as connection:
            return [replace(each, rank=ranks.rank(connection, *_spot(each))) for each in found]

    def page(
        self, game: str, pool: str | None, after: bytes, limit: int
    ) -> list[tuple[bytes, Rating]]:
        """A ladder's next standings, best first, each with the place to go on after."""
        ladder = _ladder(game, pool)
        query = select(*ratings.c["place", "rating"]).where(
            LIVE, ratings.c.ladder == ladder, ratings.c.place > after
        )
        with self._link.reading() as connection:
            found = connection.execute(query.order_by(ratings.c.place).limit(limit)).all()
            first = ranks.rank(connection, ladder, found[0].place) if found else 0
        return [(at, replace(_rating(r), rank=rank)) for rank, (at, r) in enumerate(found, first)]

    def is_behind(self) -> bool:
        """Whether there are results or voids to take in."""
        newest = select(func.max(results.c.position)).scalar_subquery()
        with self._link.reading() as connection:
            last, has_voids = connection.execute(select(newest, exists().where(_NEW_VOID))).one()
            progress = Ledger(connection).progress()
        return bool(has_voids) or progress != Progress(last or 0)

    @contextlib.contextmanager
    def ledger(self) -> Iterator["Ledger"]:
        """One transaction. No other process changes a rating meanwhile."""
        with self._link.writing(NAME) as connection:
            yield Ledger(connection)


class Ledger:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def progress(self) -> Progress:
        return Progress(*(at for _, at in sorted(checkpoints(self._connection, NAME).items())))

    def set_progress(self, progress: Progress) -> None:
        drop_checkpoints(self._connection, NAME)
        positions = {part: at for part, at in enumerate(progress) if at is not None}
        set_checkpoints(self._connection, NAME, positions)

    def take_voids(self) -> int | None:
        """Mark the new voids as taken in, and give the position of their earliest result."""
        taking = voids.update().where(_NEW_VOID).values(is_new=False).returning(voids.c.match)
        matches = self._connection.scalars(taking).all()
        found = (select(results.c.position).where(results.c.match == match) for match in matches)
        return min(filter(None, map(self._connection.scalar, found)), default=None)

    def results(self, after: int, limit: int) -> list[Unrated]:
        columns = *results.c["position", "match", "body"], voids.c.match.is_not(None)
        query = (
            select(*columns, results.c.rated_from)
            .outerjoin(voids, voids.c.match == results.c.match)
            .where(results.c.position > after)
        )
        found = self._connection.execute(query.order_by(results.c.position).limit(limit))
        return [Unrated._make((*each, _ratings(before or b"[]"))) for *each, before in found]

    def ratings(self, players: Iterable[Rating], *, is_draft: bool) -> list[Rating]:
        by_ladder, found = defaultdict(set), list[Rating]()
        for each in players:
            by_ladder[_ladder(each.game, each.pool)].add(each.player)
        for ladder, names in by_ladder.items():
            mine = (ratings.c.ladder == ladder, ratings.c.player.in_(names))
            query = select(ratings.c.rating).where(_DRAFT if is_draft else LIVE, *mine)
            found += map(_rating, self._connection.scalars(query))
        return found

    def write(
        self, changed: Iterable[Rating], before: Mapping[int, Sequence[Rating]], *, is_draft: bool
    ) -> None:
        """Store ratings, and by position the ratings that some results were rated from."""
        kept = [each for each in changed if each.matches or is_draft]
        replaced = [] if is_draft else self.ratings(kept, is_draft=False)
        rows = [
            {
                "is_draft": is_draft,
                "ladder": _ladder(each.game, each.pool),
                "player": each.player,
                "place": _place(each) if each.matches else None,
                "rating": msgspec.json.encode(each),
            }
            for each in kept
        ]
        upsert(self._connection, ratings, rows)
        if not is_draft:
            ranks.move(self._connection, map(_spot, replaced), map(_spot, kept))
        if before:
            update = results.update().where(results.c.position == bindparam("at"))
            values = [{"at": at, "before": msgspec.json.encode(r)} for at, r in before.items()]
            self._connection.execute(update.values(rated_from=bindparam("before")), values)

    def drop_drafts(self) -> None:
        self._connection.execute(ratings.delete().where(_DRAFT))

    def publish_drafts(self, *, replace_all: bool) -> None:
        drafts = select(*ratings.c["ladder", "player"]).where(_DRAFT).correlate(None)
        drafted = tuple_(*ratings.c["ladder", "player"]).in_(drafts)
        execute, spot = self._connection.execute, (ratings.c.ladder, ratings.c.place)
        replaced = ratings.delete().where(LIVE)
        removals = ratings.delete().where(_DRAFT, ratings.c.place.is_(None))
        published = ratings.update().where(_DRAFT).values(is_draft=False)
        if replace_all:
            for statement in (replaced, removals, published):
                execute(statement)
            ranks.count_again(self._connection)
        else:
            left = execute(replaced.where(drafted).returning(*spot)).all()
            execute(removals)
            ranks.move(self._connection, left, execute(published.returning(*spot)).all())


def _ladder(game: str, pool: object) -> bytes:
    return canonical([game, pool] if pool else game)


def _spot(rating: Rating) -> Spot:
    return _ladder(rating.game, rating.pool), _place(rating)


def _place(rating: Rating) -> bytes:
    return b"%020.9f\n%b" % (1e6 - rating.rating, canonical(rating.player))
