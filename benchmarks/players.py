"""Ladders and pairing with many players: `python -m benchmarks.players`."""

import asyncio
import statistics
import time
from collections.abc import Callable

import uvloop

from benchmarks.rig import Rig, in_ms, serving, show
from benchmarks.scale import for_each
from tests.support.waiting import until
from turnlog.client import BlockingClient, Client

SEEK = {"type": "Seek", "game": "tiles"}


def median_ms(ask: Callable[[], object]) -> float:
    times = []
    for _ in range(50):
        start = time.perf_counter()
        ask()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def ladders() -> None:
    """Each match has two new players, and one in a hundred has the label that is asked for."""

    async def play(client: Client, number: int) -> None:
        seats = [{"player": f"{side}{number}"} for side in "wl"]
        await client.create(f"m{number}", "tiles", seats, labels={"cup": str(number % 100)})
        (await client.send(f"m{number}", {"type": "Resign"}, seat=1)).unwrap()

    with serving() as rig, BlockingClient(rig.url) as client:

        def rank(player: str) -> list[int]:
            rows = client.query("GetRatings", game="tiles", player=player)["ratings"]
            return [each["rank"] for each in rows]

        for first, last in ((0, 500), (500, 50_000)):
            for_each(rig.url, last - first, lambda c, n, first=first: play(c, first + n))
            rig.caught_up()
            until(lambda last=last: rank(f"l{last - 1}"), seconds=300)
            figures = {
                "own_rank_ms": median_ms(lambda: rank("l99")),
                "page_of_100_ms": median_ms(lambda: client.query("GetRatings", game="tiles")),
                "by_label_ms": median_ms(
                    lambda: client.query("ListMatches", label={"cup": "7"}, limit=5)
                ),
            }
            show(f"{2 * last:,} players", figures)
        start = time.perf_counter()
        client.send("m0", {"type": "VoidMatch", "reason": "benchmark"}).unwrap()
        until(lambda: not rank("w0"), seconds=600)
        show("rating 50,000 results again after a void", {"seconds": time.perf_counter() - start})


async def _seek(rig: Rig, prefix: str, count: int, rate: float) -> list[float]:
    """How long each player waits for the update that has their match."""

    async def seek(client: Client, number: int) -> float:
        await asyncio.sleep(number / rate)
        updates = client.follow_player(player := f"{prefix}{number}")
        await anext(updates)
        start = time.perf_counter()
        (await client.send_player(player, SEEK)).unwrap()
        while not (await anext(updates)).view["matches"]:
            pass
        await updates.aclose()
        return time.perf_counter() - start

    async with Client(rig.url) as client:
        return await asyncio.gather(*(seek(client, number) for number in range(count)))


def pairing() -> None:
    """The seeks that wait are each in a pool of their own, so none of them can be paired."""
    with serving("--seek-seconds", 3600) as rig:
        waits = [max(uvloop.run(_seek(rig, f"idle{n}-", 2, 1000))) for n in range(20)]
        show("two seeks on an idle system", in_ms(waits))
        for_each(rig.url, 10_000, lambda c, n: c.send_player(f"w{n}", SEEK | {"pool": f"p{n}"}))
        start, cpu = time.perf_counter(), rig.cpu_seconds()
        waits = uvloop.run(_seek(rig, "new", 8000, 200))
        seconds = time.perf_counter() - start
        busy = {
            f"{role}_cores": (rig.cpu_seconds()[role] - cpu[role]) / seconds
            for role in ("matchmaker", "worker")
        }
        show(
            "10,000 waiting, 200 more a second",
            {"paired_per_s": 8000 / seconds, **in_ms(waits), **busy},
        )


if __name__ == "__main__":
    pairing()
    ladders()
