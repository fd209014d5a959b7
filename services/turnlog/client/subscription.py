"""Every commit of every match, from the beginning and then as they are made."""

import asyncio
import functools
import itertools
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

from cachetools import LRUCache

from turnlog.client.messages import Commit, Json, RefusedError
from turnlog.protocol.messages import NEEDS_ARCHIVE, UNREADABLE

Query = Callable[..., Awaitable[Any]]

PAGE = 50
POLL_SECONDS = 0.1
RETRY_SECONDS = 1
MAX_REMEMBERED = 100_000
"""How many matches' last versions are kept. A forgotten match is sent again from commit 1."""

_log = logging.getLogger("turnlog.client")


async def commits(
    query: Query, cursor: str | None, seen: Callable[[str], int]
) -> AsyncGenerator[Commit, None]:
    versions, query = LRUCache[str, int](MAX_REMEMBERED), _patient(query)
    while True:
        page = await query("ListChanges", cursor=cursor, limit=PAGE)
        latest = {change["match"]: change["version"] for change in page["changes"]}
        reads = (_read(query, m, versions.get(m) or seen(m), upto) for m, upto in latest.items())
        found = list(itertools.chain.from_iterable(await asyncio.gather(*reads)))
        voided = (change["match"] for change in page["changes"] if change.get("voided"))
        voids = await asyncio.gather(*(_void(query, match, latest[match]) for match in voided))
        found += filter(None, voids)
        for commit in found:
            commit.cursor = page["next"] if commit is found[-1] else cursor
            yield commit
        versions.update(latest)
        if page["next"] == cursor:
            await asyncio.sleep(POLL_SECONDS)
        cursor = page["next"]


async def _read(query: Query, match: str, after: int, upto: int) -> list[Commit]:
    found: list[Commit] = []
    ask = functools.partial(query, "GetEvents", match=match, until=upto, turns=True)
    while after < upto and (page := await ask(since=after)):
        events: dict[int, list[Json]] = defaultdict(list)
        for event in page["events"]:
            events[event["version"]].append(event)
        about = (match, page["game"], page["players"])
        found += (
            Commit(
                *about,
                at["version"],
                events[at["version"]],
                waiting=at["waiting"],
                deadlines=at["deadlines"],
            )
            for at in page["turns"]
        )
        after = page["until"] if page["turns"] else upto
    return found


async def _void(query: Query, match: str, version: int) -> Commit | None:
    page = await query("GetEvents", match=match, since=version)
    return Commit(match, page["game"], page["players"], version, [], voided=True) if page else None


def _patient(query: Query) -> Query:
    """Wait while the archive is away. Give None for a match that is damaged or has been erased."""

    async def ask(type: str, **fields: object) -> Any:
        while True:
            try:
                return await query(type, **fields)
            except RefusedError as error:
                if error.error.code == "unknown_match" or UNREADABLE in str(error):
                    _log.warning("the match %s is left out: %s", fields.get("match"), error)
                    return None
                if NEEDS_ARCHIVE not in str(error):
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    return ask
