"""Reading the lists of matches and of tournaments by their index."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam, false, func, literal, select, true, union_all

from turnlog.store.archive.link import Link
from turnlog.store.archive.read_models import SERVING, ReadModels
from turnlog.store.archive.schema import tags
from turnlog_projections.matches import MatchList, Summary

_summary = msgspec.json.Decoder(Summary).decode


class Wanted(NamedTuple):
    tags: Sequence[bytes]
    """A match must have all of them."""
    game: str | None
    statuses: tuple[str, ...]
    private: bool | None
    projection: str = MatchList.name


class MatchIndex:
    def __init__(self, link: Link) -> None:
        self._link = link

    def summaries(self, matches: Sequence[str]) -> list[Summary]:
        """Of those of these matches that have been projected."""
        found = ReadModels(self._link).rows(MatchList.name, "rows", matches)
        return [_summary(found[match]) for match in matches if match in found]

    def search(self, wanted: Wanted, below: str, depth: int) -> tuple[list[str], str]:
        """The positions of the matches that fit, newest first, from `below` down to a floor.

        For one tag, each status and privacy is a range of an index. The search follows the rarest
        tag, and stops once it has gone `depth` entries into one range, however long history is.
        It also returns that floor, which is empty if no range was so long.
        """
        shape = (len(wanted.tags), wanted.game is not None, wanted.statuses, wanted.private)
        values: dict[str, Any] = {f"tag{n}": tag for n, tag in enumerate(wanted.tags)}
        values |= {"projection": wanted.projection, "game": wanted.game}
        values |= {"below": below, "skipped": depth - 1}
        floors = dict.fromkeys(wanted.tags, "")
        with self._link.reading() as connection:
            for tag, floor in connection.execute(_floors(*shape), values):
                floors[tag] = max(floors[tag], floor or "")
            rarest = min(floors, key=floors.__getitem__)
            values |= {"rarest": rarest, "floor": floors[rarest]}
            found = connection.scalars(_above_floor(*shape), values).all()
        return sorted(found, reverse=True), floors[rarest]


def _fitting(by_game: bool) -> Any:
    return select(tags.c.position).where(
        tags.c.generation == SERVING,
        tags.c.position < bindparam("below"),
        *[tags.c.game == bindparam("game")] * by_game,
    )


def _given_tags(count: int) -> list[Any]:
    return [bindparam(f"tag{number}", type_=tags.c.tag.type) for number in range(count)]


def _privacies(private: bool | None) -> list[Any]:
    return [true() if each else false() for each in (False, True) if private in (None, each)]


@functools.cache
def _floors(count: int, by_game: bool, statuses: tuple[str, ...], private: bool | None) -> Any:
    """One row for each range of each tag. The database has only one subquery to plan."""
    tag, status, privacy = (
        union_all(*(select(each.label("value")) for each in choices)).subquery()
        for choices in (
            _given_tags(count),
            [literal(each, tags.c.status.type) for each in statuses],
            _privacies(private),
        )
    )
    in_range = _fitting(by_game).where(
        tags.c.tag == tag.c.value,
        tags.c.status == status.c.value,
        tags.c.private == privacy.c.value,
    )
    floor = in_range.order_by(tags.c.position.desc()).offset(bindparam("skipped")).limit(1)
    ranges = tag.join(status, true()).join(privacy, true())
    return select(tag.c.value, floor.scalar_subquery()).select_from(ranges)


@functools.cache
def _above_floor(count: int, by_game: bool, statuses: tuple[str, ...], private: bool | None) -> Any:
    """It has no ORDER BY, which could tempt the database to walk through every match in order."""
    other = tags.alias()
    shared = select(func.count()).where(
        other.c.generation == tags.c.generation,
        other.c.position == tags.c.position,
        other.c.tag.in_(_given_tags(count)),
    )
    return _fitting(by_game).where(
        tags.c.tag == bindparam("rarest"),
        tags.c.private.in_(_privacies(private)),
        tags.c.status.in_(statuses),
        tags.c.position >= bindparam("floor"),
        *[shared.scalar_subquery() == count] * (count > 1),
    )
