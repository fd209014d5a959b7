"""How the service behaves when it is large, or loses a process: `python -m benchmarks.scale`."""

import json
import signal
import statistics
import time

from benchmarks.queues import load
from benchmarks.rig import Rig, for_each, redis_server, serving, show
from benchmarks.workload import PLAIN_TILES, long_clans, plain_tiles
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import Client
from turnlog.host.loader import Loader


def many_matches() -> None:
    scripts = plain_tiles()

    def fill(rig: Rig, prefix: str, count: int) -> None:
        for_each(
            rig.url, count, lambda c, n: c.create(f"{prefix}{n}", "tiles", options=PLAIN_TILES)
        )
        rig.caught_up()

    with serving() as rig:
        fill(rig, "a", 1000)
        show("with 1,000 stored", load(rig, scripts))
        fill(rig, "b", 100_000)
        show("with 100,000 stored", load(rig, scripts))
        for_each(rig.url, 100_000, lambda c, n: c.send(f"b{n}", {"type": "KeepHand"}, seat=0))
        show("100,000 in play, MB", {role: rig.megabytes(role) for role in ("worker", "projector")})


def takeovers() -> None:
    with redis_server() as server, Service(server.url, server.folder, partitions=16) as service:
        service.spawn("worker")
        names = {id(service.keys_of(f"m{n}")): f"m{n}" for n in range(200)}.values()
        for name in names:
            service.client.create(name, "tiles")
        for number in (signal.SIGTERM, signal.SIGKILL):
            times = []
            for _ in range(5):
                leaver = service.spawn("worker")
                mine = f":{leaver.pid}:"
                until(
                    lambda mine=mine: sum(mine in (owner or "") for owner in service.owners()) == 8
                )
                start = time.perf_counter()
                leaver.stop(number)
                for name in names:
                    service.client.observe(name)
                times.append(time.perf_counter() - start)
            show(f"every partition served after {number.name}", {"worst_s": max(times)})


def long_clans_match() -> None:
    trial = long_clans(6000)
    with redis_server() as server, Service(server.url, server.folder) as service:
        service.spawn("worker")
        for commit in map(json.loads, trial.lines):
            service.post({"match": "m"} | {key: commit[key] for key in ("id", "seat", "command")})
        assert service.client.observe("m").head
        figures = {"turn": trial.match.state.turn, "commits": len(trial.lines)}
        for name in ("with_snapshot_ms", "without_ms"):
            times = []
            for _ in range(5):
                start = time.perf_counter()
                [hosted] = Loader(service.store).load(["m"])
                times.append(1000 * (time.perf_counter() - start))
                assert hosted.aggregate.match.state.turn == trial.match.state.turn
            figures[name] = statistics.median(times)
            service.redis.delete(service.keys_of("m").snapshot("m"))
    show("taking over a long clans match", figures)


def repartitions(count: int = 50_000) -> None:
    """Of the matches, a tenth are running, and the rest have ended. A tenth are archived."""

    async def play(client: Client, number: int) -> None:
        await client.create(f"m{number}", "tiles", options=PLAIN_TILES)
        if number % 10:
            (await client.send(f"m{number}", {"type": "Resign"}, seat=0)).unwrap()

    with redis_server() as server:
        service = Service(server.url, server.folder, namespace="turnlog", partitions=8)
        with service, service.spawn("worker"), service.spawn("projector"):
            for_each(server.url, count // 9, play)
            turnlog(
                "archive", "--once", "--archive-after-seconds=0", *service.flags, cwd=server.folder
            )
            for_each(server.url, count - count // 9, lambda c, n: play(c, n + count // 9))
        for partitions in (13, 8):
            start = time.perf_counter()
            assert turnlog("repartition", partitions, *service.flags).returncode == 0
            figures = {"seconds": time.perf_counter() - start}
            audit = json.loads(turnlog("audit", "--all", "--json", *service.flags).stdout)
            show(
                f"{count:,} matches to {partitions} partitions",
                figures | {key: value for key, value in audit.items() if isinstance(value, int)},
            )


if __name__ == "__main__":
    for benchmark in (long_clans_match, takeovers, many_matches, repartitions):
        benchmark()
