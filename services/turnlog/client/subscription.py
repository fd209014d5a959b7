"""Every commit of every match, from the beginning and then as they are made."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from typing import TYPE_CHECKING

from cachetools import LRUCache

from turnlog.client.messages import Commit, Json

if TYPE_CHECKING:
    from turnlog.client.asynchronous import Client

PAGE = 50
POLL_SECONDS = 0.1
MAX_REMEMBERED = 100_000
"""Matches whose last version is kept. One that is forgotten comes again from its first commit."""


async def commits(
    client: "Client", cursor: str | None, seen: Callable[[str], int]
) -> AsyncGenerator[Commit, None]:
    versions = LRUCache[str, int](MAX_REMEMBERED)
    while True:
        page = await client.query("ListChanges", cursor=cursor, limit=PAGE)
        latest = {change["match"]: change["version"] for change in page["changes"]}
        reads = (_read(client, m, versions.get(m) or seen(m), upto) for m, upto in latest.items())
        found = list(itertools.chain.from_iterable(await asyncio.gather(*reads)))
        voided = (change["match"] for change in page["changes"] if change.get("voided"))
        found += await asyncio.gather(*(_void(client, match) for match in voided))
        for commit in found:
            commit.cursor = page["next"] if commit is found[-1] else cursor
            yield commit
        versions.update(latest)
        if page["next"] == cursor:
            await asyncio.sleep(POLL_SECONDS)
        cursor = page["next"]


async def _read(client: "Client", match: str, after: int, upto: int) -> list[Commit]:
    if after >= upto:
        return []
    reply = await client.observe(match, since=after, until=upto)
    events: dict[int, list[Json]] = defaultdict(list)
    for event in reply.events:
        events[event["version"]].append(event)
    players = [seat.get("player") for seat in reply.seats or ()]
    return [
        Commit(match, reply.game or "", players, at, events[at])
        for at in range(after + 1, upto + 1)
    ]


async def _void(client: "Client", match: str) -> Commit:
    reply = await client.observe(match)
    players = [seat.get("player") for seat in reply.seats or ()]
    return Commit(match, reply.game or "", players, reply.version, [], voided=True)
