"""The parts of `benchmarks.history` that need real logs: archiving, upgrading and rebuilding."""

import contextlib
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil

from benchmarks.rig import for_each, lasting_bytes, redis_server, run_measured, show
from benchmarks.workload import PLAIN_TILES
from tests.support.servers import TURNLOG, Process, Server
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import Client
from turnlog.runtime.settings import Settings


def settings(archive: str) -> dict[str, Any]:
    return {"namespace": "turnlog", "partitions": Settings().partitions, "archive": archive}


def play(url: str, count: int) -> None:
    """Short rated matches, among a tenth as many players."""

    async def one(client: Client, number: int) -> None:
        seats = [{"player": f"p{(number + side) % (count // 10)}"} for side in (0, 1)]
        await client.create(f"m{number}", "tiles", seats, options=PLAIN_TILES, labels={"cup": "c"})
        verdict = {"type": "AdjudicateMatch", "ranks": [1, 2], "reason": "benchmark"}
        (await client.send(f"m{number}", verdict)).unwrap()

    for_each(url, count, one)


def memory(archive: str, count: int) -> None:
    """What Redis has gained once the archiver is done, with its fixed costs shared out."""

    async def join(client: Client, number: int) -> None:
        naming = {"type": "RegisterPlayer", "name": f"Guest {number}"}
        (await client.send_player(f"guest{number}", naming)).unwrap()

    with (
        redis_server() as server,
        Service(server.url, server.folder, **settings(archive)) as service,
        service.spawn("worker"),
        service.spawn("archive", "--archive-after-seconds=0"),
    ):
        for title, add in (
            ("a resting player", lambda: for_each(server.url, count, join)),
            ("an archived match", lambda: play(server.url, count)),
        ):
            before = lasting_bytes(server.redis)
            add()
            until(lambda: not any(service.store.events.live()), seconds=3600)
            show(title, {"redis_bytes": (lasting_bytes(server.redis) - before) / count})


def released(folder: Path, count: int, release: Path) -> Path:
    """Have the release play, project and archive matches, unless the folder has them already."""
    if not (done := folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        with Server(folder / "redis", "appendfsync everysec") as server:
            flags = ("--redis", server.url)
            with Process(folder / "release.log", "worker", *flags, command=[release]):
                until(lambda: server.redis.exists("turnlog:meta"), seconds=600)
                play(server.url, count)
            files = ("--archive", folder / "files", "--archive-after-seconds=0")
            for step in (["rebuild"], ["archive", "--once", *files]):
                subprocess.run([release, *step, *flags], check=True, capture_output=True)
        assert len(list(folder.glob("files/*/*.gz"))) == count
        done.touch()
    return folder


def upgrade_and_rebuild(
    old: Path, folder: Path, archive: str, count: int, postgres: int | None
) -> None:
    """`old` is a release's data, which is left as it is. `postgres` is a process id."""
    with Server(shutil.copytree(old / "redis", folder / "redis"), "appendfsync everysec") as server:
        servers = [psutil.Process(each) for each in (server.process.pid, postgres) if each]
        show("released", {"redis_bytes_a_match": lasting_bytes(server.redis) / count})
        for step in ("upgrade", "rebuild"):
            before = _cpu_seconds(servers)
            ours = run_measured([*TURNLOG, step, "--redis", server.url, "--archive", archive])
            figures = {
                "cpu_ms_a_match": 1000 * ours.pop("cpu_seconds") / count,
                "servers_cpu_ms_a_match": 1000 * (_cpu_seconds(servers) - before) / count,
                "redis_bytes_a_match": lasting_bytes(server.redis) / count,
            }
            show(step, figures | ours)


def _cpu_seconds(servers: Sequence[psutil.Process]) -> float:
    """With that of their children, living or not."""
    family = [each for server in servers for each in (server, *server.children())]
    seconds = 0.0
    for each in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            seconds += sum(each.cpu_times()[:4])
    return seconds
