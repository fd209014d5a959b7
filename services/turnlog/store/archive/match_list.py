"""Reading the list of matches by its index."""

import functools
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import bindparam, select, union_all

from turnlog.store.archive.link import Link
from turnlog.store.archive.read_models import SERVING, ReadModels
from turnlog.store.archive.schema import tags
from turnlog_projections.matches import MatchList, Summary

_summary = msgspec.json.Decoder(Summary).decode


class MatchIndex:
    def __init__(self, link: Link) -> None:
        self._link = link

    def summaries(self, matches: Sequence[str]) -> list[Summary]:
        """Of those of these matches that have been projected."""
        found = ReadModels(self._link).rows(MatchList.name, "rows", matches)
        return [_summary(found[match]) for match in matches if match in found]

    def newest(
        self,
        tag: bytes,
        game: str | None,
        statuses: tuple[str, ...],
        private: bool | None,
        below: str,
        limit: int,
    ) -> list[str]:
        """The positions of the newest matches that fit, below a position."""
        values = {"projection": MatchList.name, "tag": tag, "game": game}
        with self._link.reading() as connection:
            query = _newest(game is not None, statuses, private)
            return list(connection.scalars(query, values | {"below": below, "limit": limit}))


@functools.cache
def _newest(by_game: bool, statuses: tuple[str, ...], private: bool | None) -> Any:
    """Each status and each privacy is one short range of an index, however long history is."""
    fitting = select(tags.c.position).where(
        tags.c.generation == SERVING,
        tags.c.tag == bindparam("tag"),
        tags.c.position < bindparam("below"),
        *[tags.c.game == bindparam("game")] * by_game,
    )
    ranges = (
        fitting.where(tags.c.status == status, tags.c.private == is_private)
        .order_by(tags.c.position.desc())
        .limit(bindparam("limit"))
        .subquery()
        for status in statuses
        for is_private in ([False, True] if private is None else [private])
    )
    merged = union_all(*(select(each.c.position) for each in ranges)).subquery()
    return select(merged.c.position).order_by(merged.c.position.desc()).limit(bindparam("limit"))
