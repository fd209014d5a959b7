"""turnlog beside its peers, measured alternately in one run: `make bench`."""

import json
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import platformdirs

from benchmarks import queues, round_trip, rules, sockets, storage, stress
from benchmarks.rig import serving
from benchmarks.workload import plain_tiles
from turnlog.launch.embedded import free_port

ROUNDS = 3
SECONDS = 5
COSTS = ("worker", "projector", "gateway", "redis", "load")
HOME = platformdirs.user_cache_path("turnlog-peers")

# What is measured, our figure, and the one that it is set against.
ROWS = (
    ("moves a second through the queue, raw socket", "raw", "boardgame.io server"),
    ("the same with a second worker", "two workers", "boardgame.io server"),
    ("one worker, with the Python client", "queue", "boardgame.io server"),
    ("the same with fsync always", "always", "queue"),
    ("the same with `--replicas 1`", "awaited", "a replica that is not waited for"),
    ("moves a second by WebSocket, events only", "socket", "boardgame.io server"),
    ("the same with views and `legal`", "wordless", "boardgame.io server"),
    ("the same with views, `legal` and words", "views", "boardgame.io server"),
    ("median ms a move, one match", "lone", "boardgame.io, one match"),
    ("the same from a raw socket", "lone raw", "boardgame.io, one match"),
    ("ms for the floor's lone command, redis-py", "lone floor", "boardgame.io, one match"),
    ("rules alone, moves a second", "rules", "boardgame.io reducer"),
    ("the same without the deal", "dealt", "boardgame.io reducer"),
    ("full audit, moves a second", "audit", "boardgame.io replay"),
    ("folding, events a second", "fold", "eventsourcing replay"),
    ("share of the floor, Python client", "queue", "round trip, redis-py"),
    ("share of the floor, raw socket", "raw", "round trip, raw socket"),
    ("random play with `legal`", "random", "OpenSpiel tic-tac-toe, Python"),
    ("random play with `legal`", "random", "OpenSpiel tic-tac-toe, C++"),
)
FOLLOWS = {"socket": {"views": False}, "wordless": {"words": False}, "views": {}}
WAYS = ("raw", "queue", *FOLLOWS)


def install() -> None:
    shutil.copytree(Path(__file__).with_name("peers"), HOME, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent"], cwd=HOME, check=True)
    subprocess.run([sys.executable, "-m", "venv", HOME / "venv"], check=True)
    subprocess.run(
        [HOME / "venv/bin/pip", "install", "-qr", "requirements.txt"], cwd=HOME, check=True
    )


def peer(script: str, *arguments: object) -> dict[str, float]:
    runner = "node" if script.endswith(".cjs") else HOME / "venv/bin/python"
    command = [runner, script, *map(str, arguments)]
    return json.loads(subprocess.run(command, cwd=HOME, check=True, stdout=subprocess.PIPE).stdout)


def with_costs(name: str, load: dict[str, float]) -> dict[str, float]:
    return {name: load["moves_per_s"]} | {f"{name} {c}": load[f"{c}_cpu_us"] for c in COSTS}


def one_round() -> dict[str, float]:
    scripts, found = plain_tiles(), {}
    found["boardgame.io server"] = peer("boardgame-server.cjs", free_port(), 200, SECONDS)[
        "moves_per_s"
    ]
    with serving() as rig:
        found |= with_costs("raw", queues.raw_load(rig, scripts, seconds=SECONDS))
    with serving(second_worker=True) as rig:
        found["two workers"] = queues.raw_load(rig, scripts, seconds=SECONDS)["moves_per_s"]
    with serving() as rig:
        found |= with_costs("queue", queues.load(rig, scripts, seconds=SECONDS))
    with serving(fsync="always") as rig:
        found["always"] = queues.load(rig, scripts, seconds=SECONDS)["moves_per_s"]
    for name, count in (("awaited", 1), ("a replica that is not waited for", 0)):
        with serving("--replicas", count, replica=True) as rig:
            found[name] = queues.load(rig, scripts, seconds=SECONDS)["moves_per_s"]
    for name, wanted in FOLLOWS.items():
        with serving(*sockets.FLAGS) as rig:
            found |= with_costs(name, sockets.load(rig, scripts, seconds=SECONDS, **wanted))
    found["boardgame.io, one match"] = peer("boardgame-server.cjs", free_port(), 1, 2)["median_ms"]
    with serving() as rig:
        found["lone"] = queues.load(rig, scripts, matches=1, seconds=2)["median_ms"]
        found["lone raw"] = queues.raw_load(rig, scripts, matches=1, seconds=2)["median_ms"]
    found["lone floor"] = 1000 / round_trip.round_trips(round_trip.through_redis_py, 2, 1)
    found["boardgame.io reducer"] = peer("boardgame-reducer.cjs", "--seconds=1")["moves_per_s"]
    found["rules"] = rules.moves_a_second(scripts, 1)
    found["dealt"] = rules.dealt_moves_a_second(scripts, 0.5)
    found["boardgame.io replay"] = peer("boardgame-reducer.cjs", "--seconds=1", "--replay")[
        "moves_per_s"
    ]
    found["audit"] = rules.audited_a_second(scripts, 1)
    found["eventsourcing replay"] = peer("eventsourcing_replay.py", 1)["events_per_s"]
    found["fold"] = rules.folded_a_second(scripts, 1)
    for language, game in (("Python", "python_tic_tac_toe"), ("C++", "tic_tac_toe")):
        found[f"OpenSpiel tic-tac-toe, {language}"] = peer("openspiel_play.py", game, 1)[
            "moves_per_s"
        ]
    found["random"] = rules.random_play("tiles", 1)
    found["round trip, redis-py"] = round_trip.round_trips(round_trip.through_redis_py, 2)
    found["round trip, raw socket"] = round_trip.round_trips(round_trip.on_a_raw_socket, 2)
    return found


def report(figures: dict[str, list[float]]) -> None:
    print("| figure | turnlog | against | its figure | ratio (spread) |\n" + "|---" * 5 + "|")
    for title, ours, theirs in ROWS:
        ratios = [one / other for one, other in zip(figures[ours], figures[theirs], strict=True)]
        one, other = (statistics.median(figures[name]) for name in (ours, theirs))
        digits = 2 if other < 100 else 0
        spread = f"{statistics.median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"| {title} | {one:,.{digits}f} | {theirs} | {other:,.{digits}f} | {spread} |")


def report_costs(figures: dict[str, list[float]]) -> None:
    """CPU microseconds a move."""
    print(f"\n| way | {' | '.join(COSTS)} | in all |\n" + "|---" * (len(COSTS) + 2) + "|")
    for way in WAYS:
        costs = [statistics.median(figures[f"{way} {each}"]) for each in COSTS]
        print(f"| {way} | {' | '.join(f'{us:.0f}' for us in (*costs, sum(costs)))} |")


if __name__ == "__main__":
    install()
    measured: dict[str, list[float]] = defaultdict(list)
    for number in range(ROUNDS):
        print(f"Round {number + 1} of {ROUNDS}…", file=sys.stderr)
        for name, figure in one_round().items():
            measured[name].append(figure)
    report(measured)
    report_costs(measured)
    print()
    for once in (
        storage.bytes_logged,
        storage.archived_size,
        stress.bursts_of_clocks,
        stress.overload,
    ):
        once()
