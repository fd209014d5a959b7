"""Closed-loop load through the queue, with the shipped client: `python -m benchmarks.queues`."""

import asyncio
import itertools
import json
import random
import secrets
import time
from collections.abc import Iterable, Iterator

import msgspec
import uvloop
from msgspec.json import encode

from benchmarks.raw import on_a_raw_socket, read
from benchmarks.rig import WARM_UP_SECONDS, Meter, Rig, in_ms, serving, show
from benchmarks.workload import Script, at_random, placing, plain_tiles
from turnlog import catalog
from turnlog.client import Client
from turnlog.conformance.trial import Trial


class Outcome(msgspec.Struct):
    match: str
    ok: bool
    version: int


_outcome = msgspec.json.Decoder(Outcome).decode


async def _load(
    rig: Rig, scripts: list[Script], matches: int, seconds: float, observe: bool, pause: float
) -> dict[str, float]:
    run, numbers = secrets.token_hex(3), itertools.count()

    async def keep_playing(client: Client, meter: Meter, seconds: float) -> None:
        while meter.elapsed < seconds:
            number = next(numbers)
            match, script = f"{run}-{number}", scripts[number % len(scripts)]
            (await client.send(match, script.create)).unwrap()
            for seat, command in script.opening:
                (await client.send(match, command, seat=seat)).unwrap()
            for seat, command in script.moves:
                if pause:
                    await asyncio.sleep(random.expovariate(1 / pause))
                sent = time.perf_counter()
                if observe:
                    await client.observe(match, seat)
                (await client.send(match, command, seat=seat)).unwrap()
                meter.latencies.append(time.perf_counter() - sent)
                if meter.elapsed > seconds:
                    break

    async with Client(rig.url) as client:
        for span in (WARM_UP_SECONDS, seconds):
            meter = Meter(rig)
            await asyncio.gather(*(keep_playing(client, meter, span) for _ in range(matches)))
            figures = meter.figures()
    return figures


def load(
    rig: Rig,
    scripts: list[Script],
    matches: int = 200,
    seconds: float = 5,
    *,
    observe: bool = False,
    pause: float = 0,
) -> dict[str, float]:
    """With `observe`, each move is preceded by a request for the view and `legal`."""
    return uvloop.run(_load(rig, scripts, matches, seconds, observe, pause))


def raw_load(
    rig: Rig, scripts: list[Script], matches: int = 200, seconds: float = 5
) -> dict[str, float]:
    """The same load from a sender that has only a socket and prepared bodies."""
    exchange, partitions = on_a_raw_socket(rig.port), rig.partitions
    name = f"raw-{secrets.token_hex(3)}"
    numbers, replies, cursor = itertools.count(), f"turnlog:replies:{name}", b"0"
    bodies = [
        [
            encode({"id": str(index), "seat": seat, "reply_to": name, "command": command})[1:]
            for index, (seat, command) in enumerate(
                [(None, each.create), *each.opening, *each.moves]
            )
        ]
        for each in scripts
    ]

    def commands_of_a_match() -> Iterator[tuple[object, ...]]:
        number = next(numbers)
        match = f"{name}-{number}"
        stream = partitions[rig.store.partition_of(match)].commands
        start = b'{"match":"%b",' % match.encode()
        playing[match] = commands = (
            ("XADD", stream, "*", "body", start + body) for body in bodies[number % len(bodies)]
        )
        return commands

    playing: dict[str, Iterator[tuple[object, ...]]] = {}
    first_move = 2 + len(scripts[0].opening)
    ready = [next(commands_of_a_match()) for _ in range(matches)]
    for span in (WARM_UP_SECONDS, seconds):
        meter = Meter(rig)
        while meter.elapsed < span:
            sent = time.perf_counter()
            [[_, entries]] = exchange(
                [*ready, ("XTRIM", replies, "MINID", cursor), read(replies, cursor)]
            )
            cursor, ready, waited = entries[-1][0], [], time.perf_counter() - sent
            for _, (_, body) in entries:
                reply = _outcome(body)
                assert reply.ok
                if reply.version >= first_move:
                    meter.latencies.append(waited)
                if (command := next(playing[reply.match], None)) is None:
                    del playing[reply.match]
                ready.append(command or next(commands_of_a_match()))
        figures = meter.figures()
    return figures


def spy_trials(count: int) -> list[Trial]:
    trials = (placing(str(seed), {}) for seed in itertools.count())
    with_spy = (each for each in trials if any(b"SpyRevealed" in line for line in each.lines))
    return list(itertools.islice(with_spy, count))


async def _reveals(rig: Rig, trials: Iterable[Trial]) -> list[float]:
    times = []
    async with Client(rig.url) as client:
        for number, trial in enumerate(trials):
            match, (create, *commits) = f"spy-{number}", map(json.loads, trial.lines)
            await client.send(match, create["command"])
            updates = client.follow(match, views=False)
            update = await anext(updates)
            for commit in commits:
                if commit["seat"] is not None:
                    await asyncio.sleep(0.005)
                    sent = time.perf_counter()
                    (await client.send(match, commit["command"], seat=commit["seat"])).unwrap()
                while update.version < commit["version"]:
                    update = await anext(updates)
                if any(event["type"] == "SpyRevealed" for event in commit["events"]):
                    times.append(time.perf_counter() - sent)
            await updates.aclose()
    return times


def reveal_times(rig: Rig, trials: Iterable[Trial]) -> list[float]:
    """From sending the move that ends a Spy's count until its reveal is pushed."""
    return uvloop.run(_reveals(rig, trials))


if __name__ == "__main__":
    scripts = plain_tiles()
    with serving() as rig:
        show("a Spy's reveal, idle", in_ms(reveal_times(rig, spy_trials(40))))
    with serving() as rig:
        show("one match", load(rig, scripts, matches=1))
        show("200 matches", full := load(rig, scripts))
        show("at half load", load(rig, scripts, pause=2 * 200 / full["moves_per_s"]))
        show("with the view and `legal` before each move", load(rig, scripts, observe=True))
    for game in catalog.games().keys() - {"tiles"}:
        with serving() as rig:
            show(game, load(rig, at_random(game, 20)))
