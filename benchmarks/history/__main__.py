"""What a long history costs: `python -m benchmarks.history --help`."""

import argparse
import contextlib
import itertools
import os
import secrets
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from benchmarks.history import bulk, moving
from benchmarks.rig import for_each, lasting_bytes, show
from tests.support.postgres import Postgres
from tests.support.servers import Server
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import Client
from turnlog.host.loader import Loader
from turnlog.protocol import cursors, messages
from turnlog.roles.projector.queries import Queries
from turnlog.runtime.collector import tune_collector
from turnlog.store.store import Store
from turnlog_domain.kernel import Refusal

DATABASES = ["sqlite", "postgresql"]
PLAYED = 1000
"""The last matches are really played, so that one of them can be voided."""
REPEATS = 5
FILTERS: dict[str, list[Any]] = {
    "status": [None, "finished", "aborted", "playing"],
    "game": [None, "duel"],
    "player": [None, "p0"],
    "label": [None, {"cup": "c7"}, {"region": "r3", "cup": "c7"}, {"region": "r1", "cup": "c7"}],
    "private": [None, False, True],
}
"""Both of the last labels are common, but no match has the two."""


def match_pages(matches: int) -> Iterator[messages.AnyQuery]:
    places = [None, *(f"{bulk.START + number} ~" for number in (matches // 2, 50))]
    for values, cursor in itertools.product(itertools.product(*FILTERS.values()), places):
        filters = dict(zip(FILTERS, values, strict=True))
        yield messages.ListMatches(**filters, cursor=cursor)
        if not filters["status"]:
            yield messages.ListMatches(**filters, cursor=cursor, running_first=True)


def ladder_of(queries: Queries) -> tuple[list[str | None], str]:
    """The cursors of the first, middle and last pages of the tiles ladder, and its last player."""
    found, ranks = [None], itertools.count(1)
    while True:
        page = queries.answer(messages.GetRatings("tiles", limit=100, cursor=found[-1]))
        assert all(each.rank == next(ranks) for each in page.ratings)
        if not page.next:
            return [None, found[len(found) // 2], found[-1]], page.ratings[-1].player
        found.append(page.next)


def time_queries(store: Store, matches: int) -> None:
    """Each query has the median of its runs. `worst` is that of the slowest query."""
    queries, starts = Queries(store, Loader(store)), (0, matches // 2, matches - 200)
    pages, last_player = ladder_of(queries)
    some = [0, *Random(0).sample(range(matches), 99)]
    kinds: dict[str, list[messages.AnyQuery]] = {
        "ListMatches": list(match_pages(matches)),
        "GetRatings": [messages.GetRatings(g, cursor=c) for g in ("tiles", None) for c in pages],
        "own rank": [
            messages.GetRatings(g, p) for g in ("tiles", None) for p in ("p0", last_player)
        ],
        "ListChanges": [
            messages.ListChanges(cursors.encode([2 * start] * len(store.partitions)), of=of)
            for start in starts
            for of in ("matches", "players")
        ],
        "ListResults": [messages.ListResults(cursors.encode(start)) for start in starts],
        "ExportMatch": [messages.ExportMatch(bulk.match_id(number)) for number in some],
    }
    tune_collector()
    for kind, asked in kinds.items():
        walls, cpus = [[] for _ in asked], [[] for _ in asked]
        for _, (number, query) in itertools.product(range(REPEATS), enumerate(asked)):
            wall, cpu = time.perf_counter(), time.process_time()
            msgspec.json.encode(answer := queries.answer(query))
            walls[number].append(1000 * (time.perf_counter() - wall))
            cpus[number].append(1000 * (time.process_time() - cpu))
            assert not isinstance(answer, Refusal), answer
        medians = list(map(statistics.median, walls))
        figures = {
            "median_ms": statistics.median(medians),
            "worst_ms": max(medians),
            "worst_at_its_best_ms": max(map(min, walls)),
            "worst_cpu_ms": max(map(statistics.median, cpus)),
            "worst_single_run_ms": max(map(max, walls)),
        }
        show(f"{kind} ({len(asked)})", figures | {"load": os.getloadavg()[0]})
        print(f"  the slowest: {msgspec.json.encode(asked[medians.index(max(medians))]).decode()}")


def time_void(service: Service, players: int) -> None:
    """The voided match has been archived. Its winner has no other, and so leaves the ladder."""

    run = secrets.token_hex(4)  # A kept history has the matches of earlier runs.
    winner, voided = f"winner-{run}", f"{run}-0"

    async def play(client: Client, number: int) -> None:
        first, second = Random(number).sample(range(players), 2)
        seats = [{"player": f"p{first}" if number else winner}, {"player": f"p{second}"}]
        await client.create(f"{run}-{number}", "tiles", seats)
        verdict = {"type": "AdjudicateMatch", "ranks": [1, 2], "reason": "benchmark"}
        (await client.send(f"{run}-{number}", verdict)).unwrap()

    def is_rated() -> bool:
        return bool(service.client.query("GetRatings", game="tiles", player=winner)["ratings"])

    with service.spawn("worker"), service.spawn("projector"):
        for_each(service.url, 1, play)
        until(is_rated, seconds=300)
        with service.spawn("archive", "--archive-after-seconds=0"):
            until(lambda: service.store.events.archived([voided]), seconds=300)
        for_each(service.url, PLAYED - 1, lambda client, number: play(client, number + 1))
        service.projected()
        start = time.perf_counter()
        service.client.send(voided, {"type": "VoidMatch", "reason": "benchmark"}).unwrap()
        until(lambda: not is_rated(), seconds=300)
        figures = {"seconds": time.perf_counter() - start, "load": os.getloadavg()[0]}
    show("a void of the thousandth-last result", figures)


def lists(archive: str, matches: int, folder: Path, *, measure: bool) -> None:
    """A history that is in the folder already is used again."""
    generated, players = matches - PLAYED, matches // 10
    with (
        Server(folder / "redis", "appendfsync everysec") as server,
        Service(server.url, folder, **moving.settings(archive)) as service,
    ):
        if not service.store.archive.results.count():
            start, memory = time.perf_counter(), lasting_bytes(server.redis)
            bulk.fill(service.store, generated, players)
            seconds, marks = time.perf_counter() - start, lasting_bytes(server.redis) - memory
            show("generated", {"seconds": seconds, "redis_bytes_a_match": marks / generated})
        if measure:
            time_queries(service.store, generated)
            time_void(service, players)


@contextlib.contextmanager
def archive_in(folder: Path, database: str) -> Iterator[tuple[str, int | None]]:
    """The value for `--archive`, and the id of the server's process if there is one."""
    folder.mkdir(parents=True, exist_ok=True)
    if database == "sqlite":
        yield str(folder / "archive"), None
        return
    (home := folder / "postgres").mkdir(exist_ok=True)
    with Postgres("fsync=on", "shared_buffers=1GB", "max_wal_size=8GB", folder=home) as server:
        yield server.url("postgres"), server.process.pid
        server.ask("CHECKPOINT")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.history", description=__doc__)
    parts = ["lists", "generate", "memory", "upgrade"]
    parser.add_argument("part", nargs="?", choices=parts, default="lists")
    parser.add_argument("--matches", type=int, nargs="+", default=[100_000])
    parser.add_argument("--database", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep generated histories")
    parser.add_argument("--release", type=Path, help="an earlier release's `turnlog` program")
    given = parser.parse_args()
    if min(given.matches) < 2 * PLAYED:
        parser.error(f"--matches must be at least {2 * PLAYED}")
    if given.part == "upgrade" and not given.release:
        parser.error("`upgrade` needs --release")
    with tempfile.TemporaryDirectory() as name:
        (scratch := Path(name)).chmod(0o755)  # PostgreSQL may run as another user.
        kept = (given.keep or scratch).resolve()
        for matches, database in itertools.product(given.matches, given.database):
            print(f"{database}, {matches:,}", flush=True)
            is_generated = given.part in ("lists", "generate")
            folder = (kept if is_generated else scratch) / f"{database}-{matches}"
            with archive_in(folder, database) as (archive, server):
                if is_generated:
                    lists(archive, matches, folder, measure=given.part == "lists")
                elif given.part == "memory":
                    moving.memory(archive, matches)
                else:
                    old = moving.released(kept / f"released-{matches}", matches, given.release)
                    moving.upgrade_and_rebuild(old, folder, archive, matches, server)


if __name__ == "__main__":
    main()
