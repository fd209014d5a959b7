"""The Parquet export at scale: `python -m benchmarks.parquet [MATCHES]`."""

import os
import sys
from pathlib import Path

from msgspec.json import encode
from pyarrow import dataset

from benchmarks.rig import MB, redis_server, run_measured, show
from benchmarks.workload import Script, plain_tiles
from tests.support.servers import TURNLOG, turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.store.operations.status import status_of

AT_ONCE = 200


def play(service: Service, scripts: list[Script], numbers: range) -> None:
    with service.spawn("worker"):
        for start in range(0, len(numbers), AT_ONCE):
            for number in numbers[start : start + AT_ONCE]:
                script, match = scripts[number % len(scripts)], f"m{number}"
                commands = enumerate([(None, script.create), *script.opening, *script.moves])
                service.store.commands.submit(
                    (match, encode({"id": f"c{n}", "match": match, "seat": seat, "command": each}))
                    for n, (seat, each) in commands
                )
            until(lambda: not status_of(service.store).backlog)


def export(service: Service, out: Path, expected: int) -> dict[str, float]:
    figures = run_measured([*TURNLOG, "export", "--all", "--parquet", out, *service.flags])
    rows = {t: dataset.dataset(out / f"{t}.parquet").count_rows() for t in ("matches", "events")}
    assert rows["matches"] == expected
    size = sum(map(os.path.getsize, out.glob("*/*.parquet")))
    return {**figures, **rows, "files_mb": size / MB}


def exports(count: int = 50_000) -> None:
    """Whole matches of the usual workload, of which half are archived."""
    scripts, more = plain_tiles(), count + count // 100
    with redis_server() as server, Service(server.url, server.folder, partitions=8) as service:
        out = server.folder / "out"
        play(service, scripts, range(count // 2))
        archiving = ("archive", "--once", "--archive-after-seconds=0", *service.flags)
        assert turnlog(*archiving, cwd=server.folder).returncode == 0
        play(service, scripts, range(count // 2, count))
        show("the first export", export(service, out, count))
        show("with nothing new", export(service, out, count))
        play(service, scripts, range(count, more))
        show("with 1% more", export(service, out, more))


if __name__ == "__main__":
    exports(*map(int, sys.argv[1:]))
