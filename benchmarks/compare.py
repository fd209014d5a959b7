"""turnlog beside its last release and its peers, measured in turn in one run: `make bench`."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from benchmarks import rules
from benchmarks.workload import plain_tiles
from tests.released.opening import LAST_RELEASE
from tests.support.postgres import Postgres
from turnlog.launch.embedded import free_port

ROUNDS = 3
SECONDS = 5
COSTS = ("worker", "projector", "gateway", "redis", "load")
HERE = Path(__file__).parent
HOME = platformdirs.user_cache_path("turnlog-peers")
RELEASE = HOME / f"turnlog-{LAST_RELEASE}-{sys.implementation.cache_tag}"

WAYS = {
    "raw": "queue, raw socket",
    "client": "queue, Python client",
    "two workers": "queue, raw socket, two workers",
    "fsync": "queue, Python client, `appendfsync always`",
    "replica": "queue, Python client, a replica",
    "events": "WebSocket, events only",
    "views": "WebSocket, views and `legal`",
    "words": "WebSocket, views, `legal` and all words",
    "web app": "WebSocket, as the web app plays",
    "lone": "a lone move, median ms",
}
AS_RELEASED = {
    "raw": "raw",
    "client": "client",
    "words": "words",
    "web app": "words",
    "lone": "lone",
}
WITHOUT_A_SERVER = (
    ("the rules alone, moves a second", "rules", "boardgame.io's reducer"),
    ("a full audit, moves a second", "audit", "boardgame.io's replay"),
    ("folding, events a second", "fold", "eventsourcing's replay"),
    ("random play with `legal`", "random", "OpenSpiel's tic-tac-toe in Python"),
    ("random play with `legal`", "random", "OpenSpiel's tic-tac-toe in C++"),
)

Figures = dict[str, list[float]]


def install() -> None:
    shutil.copytree(HERE / "peers", HOME, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent"], cwd=HOME, check=True)
    if not RELEASE.exists():
        subprocess.run(["git", "clone", "-q", "--no-checkout", HERE.parent, RELEASE], check=True)
    subprocess.run(["git", "checkout", "-q", LAST_RELEASE], cwd=RELEASE, check=True)
    for folder, wanted in ((HOME, "-rrequirements.txt"), (RELEASE, "-e.[test]")):
        subprocess.run([sys.executable, "-m", "venv", "venv"], cwd=folder, check=True)
        subprocess.run([folder / "venv/bin/pip", "install", "-q", wanted], cwd=folder, check=True)


def output_of(*command: object, cwd: Path) -> dict[str, float]:
    """The release must not find today's code on its path."""
    variables = os.environ | ({"PYTHONPATH": ""} if cwd == RELEASE else {})
    words = list(map(str, command))
    return json.loads(subprocess.check_output(words, cwd=cwd, env=variables))


def peer(script: str, *arguments: object) -> dict[str, float]:
    runner = "node" if script.endswith(".cjs") else HOME / "venv/bin/python"
    return output_of(runner, script, *arguments, cwd=HOME)


def with_servers() -> Iterator[tuple[str, float]]:
    """A released way is measured just before ours, since the machine's speed drifts."""
    for way in WAYS:
        figure, seconds = ("median_ms", 2) if way == "lone" else ("moves_per_s", SECONDS)
        script = (HERE / "ways.py", way, seconds)
        if AS_RELEASED.get(way) == way:
            released = output_of(RELEASE / "venv/bin/python", *script, cwd=RELEASE)
            yield f"released {way}", released[figure]
        ours = output_of(sys.executable, *script, cwd=HERE.parent)
        yield way, ours[figure]
        yield from ((f"{way} {each}", ours[f"{each}_cpu_us"]) for each in COSTS)
        if way in ("web app", "lone"):
            load = ("boardgame-server.cjs", free_port(), 1 if way == "lone" else 200, seconds)
            yield f"in memory {figure}", peer(*load)[figure]
            with Postgres("fsync=on", "synchronous_commit=off") as postgres:
                yield f"on PostgreSQL {figure}", peer(*load, postgres.database())[figure]


def without_a_server() -> Iterator[tuple[str, float]]:
    scripts, reducer = plain_tiles(), ("boardgame-reducer.cjs", "--seconds=1")
    yield "boardgame.io's reducer", peer(*reducer)["moves_per_s"]
    yield "rules", rules.moves_a_second(scripts, 1)
    yield "boardgame.io's replay", peer(*reducer, "--replay")["moves_per_s"]
    yield "audit", rules.audited_a_second(scripts, 1)
    yield "eventsourcing's replay", peer("eventsourcing_replay.py", 1)["events_per_s"]
    yield "fold", rules.folded_a_second(scripts, 1)
    for language, game in (("Python", "python_tic_tac_toe"), ("C++", "tic_tac_toe")):
        played = peer("openspiel_play.py", game, 1)
        yield f"OpenSpiel's tic-tac-toe in {language}", played["moves_per_s"]
    yield "random", rules.random_play("tiles", 1)


def median(values: list[float]) -> str:
    middle = statistics.median(values)
    return f"{middle:,.{2 if middle < 10 else 0}f}"


def ratio(ours: list[float], theirs: list[float]) -> str:
    each = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{statistics.median(each):.2f}× ({min(each):.2f} to {max(each):.2f})"


def table(head: list[str], rows: Iterator[list[str]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def served(figures: Figures) -> Iterator[list[str]]:
    for way, title in WAYS.items():
        ours, figure = figures[way], "median_ms" if way == "lone" else "moves_per_s"
        released = (
            ratio(ours, figures[f"released {AS_RELEASED[way]}"]) if way in AS_RELEASED else ""
        )
        peers = (figures[f"{each} {figure}"] for each in ("in memory", "on PostgreSQL"))
        yield [title, median(ours), released, *(ratio(ours, each) for each in peers)]


def report(figures: Figures) -> None:
    against = ["the release", "boardgame.io in memory", "boardgame.io on PostgreSQL"]
    table(["moves a second", "turnlog", *(f"to {each}" for each in against)], served(figures))
    others = [name for name in figures if name.startswith(("released", "in memory", "on Post"))]
    table(["against", "its figure"], ([name, median(figures[name])] for name in others))
    table(
        ["CPU µs a move", *COSTS],
        ([title, *(median(figures[f"{way} {c}"]) for c in COSTS)] for way, title in WAYS.items()),
    )
    table(
        ["without a server", "turnlog", "against", "its figure", "ratio"],
        (
            [title, median(figures[a]), b, median(figures[b]), ratio(figures[a], figures[b])]
            for title, a, b in WITHOUT_A_SERVER
        ),
    )


if __name__ == "__main__":
    install()
    measured: Figures = defaultdict(list)
    for number in range(ROUNDS):
        print(f"Round {number + 1} of {ROUNDS}…", file=sys.stderr)
        for name, value in (*with_servers(), *without_a_server()):
            measured[name].append(value)
    report(measured)
