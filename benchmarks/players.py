"""Pairing with many players: `python -m benchmarks.players`."""

import asyncio
import time

import uvloop

from benchmarks.rig import Rig, for_each, in_ms, serving, show
from turnlog.client import Client

SEEK = {"type": "Seek", "game": "tiles"}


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
