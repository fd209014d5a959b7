"""A large Swiss beside other matches: `python -m benchmarks.tournament`."""

import asyncio
import itertools
import time
from random import Random
from typing import Any

import uvloop

from benchmarks.rig import Rig, in_ms, serving, show
from benchmarks.workload import PLAIN_TILES, Script, plain_tiles
from turnlog.client import Client

PLAYERS, ROUNDS, TABLES, HANDS = 1000, 7, 8, 8
CUP = "cup"

Move = tuple[float, float]
"""When it was sent, and when it was answered."""


async def _play(client: Client, table: int, scripts: list[Script], moves: list[Move]) -> None:
    """One ordinary match after another, with a move every 20 ms."""
    for number, script in enumerate(itertools.cycle(scripts)):
        (await client.send(match := f"m{table}-{number}", script.create)).unwrap()
        for seat, command in script.opening + script.moves:
            await asyncio.sleep(0.02)
            sent = time.perf_counter()
            (await client.send(match, command, seat=seat)).unwrap()
            moves.append((sent, time.perf_counter()))


async def _decide(client: Client, pairings: list[dict[str, Any]], random: Random) -> None:
    """Both players sit down, and the match is adjudicated. One in five is drawn."""
    waiting = iter(pairings)

    async def hand() -> None:
        for pairing in waiting:
            for player in pairing["players"]:
                (
                    await client.send(pairing["match"], {"type": "JoinMatch", "player": player})
                ).unwrap()
            ranks = random.choice([[1, 2], [2, 1]] * 2 + [[1, 1]])
            ruling = {"type": "AdjudicateMatch", "ranks": ranks, "reason": "benchmark"}
            (await client.send(pairing["match"], ruling)).unwrap()

    await asyncio.gather(*(hand() for _ in range(HANDS)))


async def _run(rig: Rig) -> None:
    scripts, random = plain_tiles(20), Random(1)
    moves: list[Move] = []
    spans: list[tuple[float, float]] = []
    async with Client(rig.url) as client, Client(rig.url) as others:

        async def send(type: str, **fields: Any) -> None:
            (await client.send_tournament(CUP, {"type": type, **fields})).unwrap()

        await send(
            "CreateTournament", game="tiles", format="swiss", rounds=ROUNDS, options=PLAIN_TILES
        )
        for number in range(PLAYERS):
            await send("EnterTournament", player=f"player-{number}")
        tables = [asyncio.create_task(_play(others, n, scripts, moves)) for n in range(TABLES)]
        updates = client.follow_tournament(CUP)
        await anext(updates)
        await send("StartTournament")
        for round in range(1, ROUNDS + 1):
            start = time.perf_counter()
            while not (view := (await anext(updates)).view) or view["round"] < round:
                pass
            spans.append((start, time.perf_counter()))
            await _decide(client, view["pairings"], random)
        await updates.aclose()
        for table in tables:
            table.cancel()
    for round, (start, end) in enumerate(spans, 1):
        waits = [answered - sent for sent, answered in moves if answered > start and sent < end]
        figures = {"pairings_s": end - start, "moves": len(waits), "longest_ms": 1000 * max(waits)}
        show(f"round {round}", figures | in_ms(waits))
    waits = [answered - sent for sent, answered in moves]
    show("throughout", {"moves": len(waits), "longest_ms": 1000 * max(waits)} | in_ms(waits))


if __name__ == "__main__":
    with serving() as rig:
        uvloop.run(_run(rig))
