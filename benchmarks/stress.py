"""How one kind of load affects the others: `python -m benchmarks.stress`."""

import asyncio
import gzip
import itertools
import random
import subprocess
import time
from collections import Counter

import httpx
import psutil
import uvloop

from benchmarks import queues
from benchmarks.rig import MB, Rig, for_each, in_ms, serving, show
from benchmarks.workload import PLAIN_TILES, long_clans, plain_tiles
from tests.support.servers import TURNLOG
from tests.support.waiting import until
from turnlog.client import BlockingClient, Client, OverloadedError
from turnlog.store.operations.status import status_of

IN_TIME_SECONDS = 2


def clocks_together(count: int = 20_000, *, workers: int = 1) -> None:
    """The effects role is frozen until every clock has run out. Spies are revealed meanwhile."""
    with serving("--outage-seconds", 600, "--workers", workers) as rig:
        spies = queues.spy_trials(400)
        rig.processes["effects"][0].suspend()
        clock = {"move_seconds": 1}
        for_each(
            rig.url,
            count,
            lambda c, n: c.create(f"m{n}", "tiles", options=PLAIN_TILES, clock=clock),
        )
        until(lambda: status_of(rig.store).overdue_timers == count)
        rig.caught_up()
        rig.processes["effects"][0].resume()
        start, cpu = time.perf_counter(), rig.cpu_seconds()

        def all_fired() -> bool:
            return not any(
                rig.admin.zcount(keys.timers, 1, rig.store.clock.now() + 5000)
                for keys in rig.partitions
            )

        until(lambda: rig.store.archive.results.count())
        times = queues.reveal_times(rig, itertools.takewhile(lambda _: not all_fired(), spies))
        until(all_fired)
        figures = {"seconds": time.perf_counter() - start, "reveals": len(times)}
        figures |= {
            f"{n}_cpu_s": s - cpu[n] for n, s in rig.cpu_seconds().items() if s > cpu[n] + 0.3
        }
        title = f"{count:,} clocks together, with --workers {workers}"
        show(title, figures | in_ms(times) | {"worst_ms": 1000 * max(times)})


async def _offer(rig: Rig, rate: float, seconds: float) -> Counter[str]:
    """Commands arrive at a fixed rate, whatever is answered. Each is the next of some match."""
    scripts, counts, numbers = plain_tiles(), Counter[str](), itertools.count()
    ready: list[tuple[str, list[tuple[int | None, object]]]] = []

    async def send(match: str, commands: list[tuple[int | None, object]]) -> None:
        (seat, command), sent = commands[-1], time.perf_counter()
        try:
            await client.send(match, command, seat=seat, id=str(len(commands)))
            commands.pop()
            late = time.perf_counter() - sent > IN_TIME_SECONDS
            counts["late" if late else "in_time"] += time.perf_counter() < end
        except TimeoutError as error:
            counts["refused" if isinstance(error, OverloadedError) else "timed_out"] += 1
        if 0 < len(commands) < 15:  # Whoever is refused a new match goes away.
            ready.append((match, commands))

    async with Client(rig.url) as client, asyncio.TaskGroup() as tasks:
        start, run = time.perf_counter(), random.randrange(10**6)
        end = start + seconds
        while (now := time.perf_counter()) < end:
            for _ in range(min(1000, int(rate * (now - start)) - counts["offered"])):
                counts["offered"] += 1
                if not ready:
                    script = scripts[(number := next(numbers)) % len(scripts)]
                    commands = [(None, script.create), *script.opening, *script.moves][::-1]
                    ready.append((f"{run}-{number}", commands))
                tasks.create_task(send(*ready.pop()))
            await asyncio.sleep(0.005)
    counts["drained_ms"] = int(1000 * (time.perf_counter() - end))
    return counts


def bursts_of_clocks() -> None:
    clocks_together()
    clocks_together(workers=2)


def overload(seconds: float = 60) -> None:
    with serving() as rig:
        peak = 15 / 12 * queues.load(rig, plain_tiles())["moves_per_s"]
        counts = uvloop.run(_offer(rig, 2.5 * peak, seconds))
        drained = counts.pop("drained_ms") / 1000
        rates = {f"{name}_per_s": count / seconds for name, count in counts.items()}
        share = {"share_of_peak": rates["in_time_per_s"] / peak, "drained_s": drained}
        show("overload", {"peak_per_s": peak} | rates | share)


async def _read_history(rig: Rig, seconds: float) -> dict[str, float]:
    statuses, waits = Counter[str](), []

    async def read(http: httpx.AsyncClient) -> None:
        statuses[str((await http.get("/api/matches/long?since=0")).status_code)] += 1

    async def play(client: Client) -> None:
        for number, script in enumerate(itertools.cycle(plain_tiles())):
            for seat, command in [(None, script.create), *script.opening, *script.moves]:
                sent = time.perf_counter()
                await client.send(f"m{number}", command, seat=seat)
                waits.append(time.perf_counter() - sent)
                await asyncio.sleep(0.01)

    http = httpx.AsyncClient(base_url=f"http://{rig.http}", trust_env=False, timeout=90)
    async with http, Client(rig.url) as client, asyncio.TaskGroup() as tasks:
        playing = tasks.create_task(play(client))
        for _ in range(int(45 * seconds)):
            tasks.create_task(read(http))
            await asyncio.sleep(1 / 45)
        playing.cancel()
    return in_ms(waits) | {"worst_ms": 1000 * max(waits)} | dict(statuses)


def one_reader() -> None:
    """One address asks for a long history 45 times a second, while other matches are played."""
    with serving() as rig:
        rig.perform("long", long_clans(6000))
        show("moves beside a greedy reader", uvloop.run(_read_history(rig, 20)))


def _cost_of(*arguments: object) -> dict[str, float]:
    start, most = time.perf_counter(), 0
    with psutil.Popen([*TURNLOG, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            most = max(most, process.memory_info().rss)
            time.sleep(0.005)
    return {"seconds": time.perf_counter() - start, "mb": most / MB}


def long_matches() -> None:
    with serving() as rig, BlockingClient(rig.url) as client:
        for commits in (2000, 20_000):
            trial, match = long_clans(commits), f"m{commits}"
            rig.perform(match, trial)
            (file := rig.folder / "log.gz").write_bytes(gzip.compress(trial.log().text()))
            show(f"{commits:,}: replay --at", _cost_of("replay", file, "--at", commits // 2))
            browser = ("--json", "--spectator", "--count", 400)
            show(f"{commits:,}: the browser's replay", _cost_of("replay", file, *browser))
            for title, since in (("Observe", None), ("Observe since 0", 0)):
                start = time.perf_counter()
                client.observe(match, 0, since)
                spent = {"ms": 1000 * (time.perf_counter() - start)}
                show(f"{commits:,}: {title}", spent | {"worker_mb": rig.megabytes("worker")})


if __name__ == "__main__":
    for benchmark in (bursts_of_clocks, overload, one_reader, long_matches):
        benchmark()
