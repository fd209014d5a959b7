"""A round robin between the three bots, run through the queue.

    TURNLOG_REDIS=$(turnlog url) python examples/tournament.py

Run it again under the same name after a crash: creating is idempotent, and the standings are
rebuilt from the results that its consumer group has been given. A voided match scores nothing.
"""

import argparse
import asyncio
import itertools
import json
import os
from typing import Any

from redis import ResponseError
from redis.asyncio import Redis

from turnlog.client import Client

BOTS = ("random", "greedy", "search")


async def create_matches(client: Client, name: str, game: str) -> set[str]:
    matches = set()
    for pairing in itertools.permutations(BOTS, 2):
        match = ".".join((name, *pairing))
        seats = [{"player": bot, "bot": bot} for bot in pairing]
        command = {"type": "CreateMatch", "game": game, "seats": seats, "labels": {"cup": name}}
        (await client.send(match, command, id="create")).unwrap()
        matches.add(match)
    return matches


async def results(redis: Redis, stream: str, name: str, matches: set[str]) -> dict[str, Any]:
    """Our own results stay pending until the group is removed, so a restart reads them again."""
    try:
        await redis.xgroup_create(stream, name, "0", mkstream=True)
    except ResponseError as error:
        if "BUSYGROUP" not in str(error):
            raise
    ours, cursor = {}, "0"
    while matches:
        found = await redis.xreadgroup(name, "scorer", {stream: cursor}, count=100, block=1000)
        entries = found.get(stream, [])
        if cursor != ">":
            cursor = entries[-1][0] if entries else ">"
        for entry_id, fields in entries:
            ended = json.loads(fields["body"])
            if ended["match"] not in matches:
                await redis.xack(stream, name, entry_id)
                continue
            matches.remove(ended["match"])
            ours[ended["match"]] = ended
    await redis.xgroup_destroy(stream, name)
    return ours


async def voided(client: Client) -> set[str]:
    """A result's entry never changes, so voids are a list of their own."""
    matches, cursor = set(), None
    while (page := await client.query("ListVoids", cursor=cursor))["matches"]:
        matches.update(page["matches"])
        cursor = page["next"]
    return matches


def standings(counted: list[Any]) -> dict[str, float]:
    points = dict.fromkeys(BOTS, 0.0)
    for ended in counted:
        ranks = ended["result"]["ranks"] or []
        for player, rank in zip(ended["players"], ranks, strict=False):
            points[player] += (rank == 1) / ranks.count(1)
    return points


async def main() -> None:
    parser = argparse.ArgumentParser(description="A round robin between the bots.")
    parser.add_argument("url", nargs="?", default=os.environ.get("TURNLOG_REDIS"))
    parser.add_argument("--name", default="cup", help="a new one for each tournament")
    parser.add_argument("--game", default="tiles")
    parser.add_argument("--namespace", default="turnlog")
    given = parser.parse_args()
    if not given.url:
        parser.error("give the server's URL, or set TURNLOG_REDIS")
    async with (
        Client(given.url, namespace=given.namespace) as client,
        Redis.from_url(given.url, decode_responses=True, legacy_responses=False) as redis,
    ):
        matches = await create_matches(client, given.name, given.game)
        ended = await results(redis, f"{given.namespace}:results", given.name, matches)
        voids = await voided(client)
    points = standings([result for match, result in ended.items() if match not in voids])
    for player, total in sorted(points.items(), key=lambda each: -each[1]):
        print(f"{player}: {total:g}")


if __name__ == "__main__":
    asyncio.run(main())
