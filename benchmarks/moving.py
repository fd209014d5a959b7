"""The parts of `benchmarks.history` that need real logs: archiving, upgrading and rebuilding."""

import subprocess
from pathlib import Path
from typing import Any

from benchmarks.rig import lasting_bytes, redis_server, run_measured, show
from benchmarks.scale import for_each
from benchmarks.workload import PLAIN_TILES
from tests.support.servers import TURNLOG, Process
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


def upgrade_and_rebuild(archive: str, count: int, release: Path) -> None:
    """The release plays and projects the matches, and archives them to files."""
    with redis_server() as server:
        flags, log = ("--redis", server.url), server.folder / "release.log"
        with Process(log, "worker", *flags, command=[release]):
            until(lambda: server.redis.exists("turnlog:meta"))
            play(server.url, count)
        files = ("--archive", server.folder / "files", "--archive-after-seconds=0")
        for step in (["rebuild"], ["archive", "--once", *files]):
            subprocess.run([release, *step, *flags], check=True, capture_output=True)
        assert len(list(server.folder.glob("files/*/*.gz"))) == count
        for step in ("upgrade", "rebuild"):
            figures = run_measured([*TURNLOG, step, *flags, "--archive", archive])
            show(f"{step} of {count:,}", figures)
