"""The servers that benchmarks run against, and what is measured of them."""

import asyncio
import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path

import psutil
import uvloop
from msgspec.json import encode
from redis import Redis

from tests.support.servers import Process, Server
from tests.support.topologies import REPLICATING, replica_of
from tests.support.waiting import until
from turnlog.client import Client
from turnlog.conformance.trial import Trial
from turnlog.runtime.collector import tune_collector
from turnlog.store.operations.status import status_of
from turnlog.store.store import Store

MB = 1e6
WARM_UP_SECONDS = 3
"""As long as boardgame.io gets."""
CAPPED = (b":feed", b":commands", b":results", b":replies:", b":refused:")
"""Parts of the names of keys that are trimmed, or that expire."""


@contextlib.contextmanager
def redis_server(fsync: str = "everysec") -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), *REPLICATING, f"appendfsync {fsync}") as server,
    ):
        yield server


class Rig:
    def __init__(self, server: Server, serve: Process) -> None:
        self.url, self.port, self.folder = server.url, server.port, server.folder
        self.admin = server.redis
        self.http = serve.announcement()["http"].removeprefix("http://")
        self.store = Store(self.url, "turnlog")
        self.partitions = self.store.database.partitions
        self._serve = psutil.Process(serve.pid)
        self.processes = defaultdict(list, redis=[psutil.Process(server.process.pid)])
        self.processes["load"].append(psutil.Process())
        for each in self.roles():
            self.processes[each.cmdline()[-1]].append(each)

    def roles(self) -> list[psutil.Process]:
        """Without the shell that ties `serve` to this process."""
        return [each for each in self._serve.children() if "-c" not in each.cmdline()]

    def cpu_seconds(self) -> dict[str, float]:
        return {
            name: sum(sum(each.cpu_times()[:2]) for each in processes)
            for name, processes in self.processes.items()
        }

    def megabytes(self, role: str) -> float:
        return sum(each.memory_info().rss for each in self.processes[role]) / MB

    def perform(self, match: str, trial: Trial) -> None:
        """Put a seeded match's commands on the queue, and wait until they have been decided."""
        commits = map(json.loads, trial.lines)
        sent = (
            {"match": match} | {k: each[k] for k in ("id", "seat", "command")} for each in commits
        )
        self.store.commands.submit((match, encode(each)) for each in sent)
        until(lambda: not status_of(self.store).backlog)

    def workers(self) -> int:
        return len({each.owners["worker"] for each in status_of(self.store).partitions} - {None})

    def caught_up(self) -> None:
        until(lambda: status_of(self.store).projection_lag == 0, seconds=600)


def lasting_bytes(redis: Redis) -> int:
    keys = (key for key in redis.scan_iter(count=1000) if not any(c in key for c in CAPPED))
    return sum(redis.memory_usage(key, samples=0) or 0 for key in keys)


@contextlib.contextmanager
def serving(*flags: object, fsync: str = "everysec", replica: bool = False) -> Iterator[Rig]:
    """`turnlog serve --redis URL` on a fresh server. Unless told, it runs one of each role."""
    with redis_server(fsync) as server, contextlib.ExitStack() as others:
        if replica:
            others.enter_context(replica_of(server, server.folder / "replica"))
        place = ["--redis", server.url, "--data", server.folder, "--http", "127.0.0.1:0"]
        with Process(server.folder / "serve.log", "serve", "--json", *place, *flags) as serve:
            rig = Rig(server, serve)
            until(lambda: rig.workers() == len(rig.processes["worker"]))
            yield rig


def for_each(url: str, count: int, work: Callable[[Client, int], Awaitable[object]]) -> None:
    async def run() -> None:
        numbers = iter(range(count))

        async def hand() -> None:
            for number in numbers:
                await work(client, number)

        async with Client(url, timeout=120) as client:
            await asyncio.gather(*(hand() for _ in range(300)))

    uvloop.run(run())


class Meter:
    """Times each move, from its creation until the projections have caught up."""

    def __init__(self, rig: Rig) -> None:
        self.latencies: list[float] = []
        self._rig = rig
        tune_collector()
        self._cpu = rig.cpu_seconds()
        self._start = time.perf_counter()

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._start

    def figures(self) -> dict[str, float]:
        self._rig.caught_up()
        moves, elapsed = len(self.latencies), self.elapsed
        spent = {name: now - self._cpu[name] for name, now in self._rig.cpu_seconds().items()}
        cpu = {f"{name}_cpu_us": 1e6 * seconds / moves for name, seconds in spent.items()}
        return {"moves_per_s": moves / elapsed, **in_ms(self.latencies), **cpu}


def run_measured(command: Sequence[object]) -> dict[str, float]:
    """The figures include the start of the process. Its memory is sampled as it runs."""
    start, cpu, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    assert process.returncode == 0
    return {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": sum(os.times()[2:4]) - cpu,
        "peak_mb": peak / MB,
        "load": os.getloadavg()[0],
    }


def in_ms(seconds: Sequence[float]) -> dict[str, float]:
    return {
        "median_ms": 1000 * statistics.median(seconds),
        "p99_ms": 1000 * sorted(seconds)[int(0.99 * len(seconds))],
    }


def show(title: str, figures: dict[str, float]) -> None:
    shown = (f"{name} {value:,.{0 if value >= 100 else 2}f}" for name, value in figures.items())
    print(f"{title}: {', '.join(shown)}", flush=True)
