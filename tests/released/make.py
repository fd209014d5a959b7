"""Records what a release stores and offers, for later versions to be tested against.

Run it once for each release, with a Python in which that release is installed:

    python -P tests/released/make.py CHECKOUT tests/released/COMMIT

It uses the release's public surface only. What it has written is never made again.
"""

import contextlib
import gzip
import importlib
import inspect
import json
import random
import re
import shutil
import subprocess
import sys
import tarfile
import time
import urllib.request
from pathlib import Path

import redis

from turnlog.client import BlockingClient

HOME = Path("/tmp/turnlog-release")
GAMES = {
    "tiles": {},
    "shields": {"rounds": 4},
    "duel": {},
    "clans": {"turns": 30},
    "hexwar": {"rounds": 1},
}
PUBLIC = ("turnlog.client", "turnlog.conformance", "turnlog.fronts", "turnlog_domain.kernel")
TURNLOG = [sys.executable, "-P", "-m", "turnlog"]

whims = random.Random(1)


def turnlog(*arguments):
    return subprocess.run([*TURNLOG, *map(str, arguments)], check=True, capture_output=True).stdout


@contextlib.contextmanager
def running(*command):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(condition):
    while not (value := condition()):
        time.sleep(0.05)
    return value


def play(client, match, moves=sys.maxsize, stop_at=("finished",)):
    """Make random moves, and return the last one that was sent."""
    last = None
    while moves and (now := client.observe(match)).status not in stop_at:
        if now.waiting:
            seen = client.observe(match, now.waiting[0])
            last = {"seat": seen.seat, "id": f"c{now.version}", "command": whims.choice(seen.legal)}
            last["head"] = client.send(match, **last).unwrap().head
            moves -= 1
    return last


def create(client, game, kind, **fields):
    seats = [{"player": name} for name in whims.sample(["p1", "p2", "p3", "名前"], 2)]
    client.create(f"{game}-{kind}", game, seats, options=GAMES[game], labels={"is": kind}, **fields)
    return f"{game}-{kind}"


def fill(client, flags):
    """Play the matches. Returns the last command that each running one accepted."""
    for game in GAMES:
        play(client, match := create(client, game, "archived"), 8)
        client.send(match, {"type": "Resign"}, seat=0).unwrap()
    turnlog("archive", "--once", "--archive-after-seconds", 0, "--data", HOME / "data", *flags)
    pack = turnlog("pack", "show", "tiles").replace(b"player_level = 5", b"player_level = 2")
    (HOME / "house.toml").write_bytes(pack)
    turnlog("pack", "add", "house", HOME / "house.toml", *flags)
    last = {"tiles-house": play(client, create(client, "tiles", "house", pack="house"), 4)}
    for game in GAMES:
        play(client, create(client, game, "finished"))
        client.send(create(client, game, "aborted"), {"type": "AbortMatch"}).unwrap()
        client.send(create(client, game, "open", join=True), {"type": "JoinMatch"}, seat=0).unwrap()
        for kind, clock in (("running", None), ("clocked", {"move_seconds": 600})):
            match = create(client, game, kind, clock=clock)
            long_enough_for_a_snapshot = match == "clans-running"
            last[match] = play(client, match, 260 if long_enough_for_a_snapshot else 8)
    return last


def leave_resolving(client):
    """Only tiles has timed effects. Call this while no effects role runs."""
    for number in range(100):
        play(
            client,
            match := create(client, "tiles", f"r{number}"),
            stop_at=("finished", "resolving"),
        )
        if client.observe(match).status == "resolving":
            return


def answers(client):
    """What the queries and `Observe` say of every match."""
    listed = client.query("ListMatches", limit=500)["matches"]
    seen = {
        each["match"]: [client.observe(each["match"], seat) for seat in (None, 0, 1)]
        for each in listed
    }
    return {
        "matches": listed,
        "ratings": client.query("GetRatings")["ratings"],
        "stats": client.query("GetStats")["games"],
        "heads": {match: replies[0].head for match, replies in seen.items()},
        "views": {match: [each.view for each in replies] for match, replies in seen.items()},
    }


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [[each.name, each.kind.name, each.default is each.empty] for each in found]


def python_names():
    """Each public name and member. One that can be called lists its parameters."""
    names = {}
    for module in map(importlib.import_module, PUBLIC):
        for name in module.__all__:
            value = getattr(module, name)
            ours = getattr(value, "__module__", "").startswith("turnlog")
            names[f"{module.__name__}:{name}"] = parameters(value) if ours else None
            for member in dir(value) if ours and isinstance(value, type) else ():
                if not member.startswith("_"):
                    found = getattr(value, member)
                    described = parameters(found) if inspect.isfunction(found) else None
                    names[f"{module.__name__}:{name}.{member}"] = described
    return names


def flags_of(*command):
    """Each subcommand's flags, as its help lists them."""
    text = turnlog(*command, "--help").decode()
    found = {" ".join(command): sorted(set(re.findall(r"(?<![\w`-])--[a-z][a-z-]*", text)))}
    listing = re.search(r"Commands ─+╮\n(.*?)╰", text, re.DOTALL)
    for name in re.findall(r"^│ ([a-z]+) ", listing[1], re.MULTILINE) if listing else ():
        found |= flags_of(*command, name)
    return found


def ownerless(info):
    info.uname = info.gname = ""
    return info


def main(checkout, target):
    (data := HOME / "data").mkdir(parents=True)
    with running(*TURNLOG, "serve", "--json", "--data", data, "--http", "127.0.0.1:0") as serve:
        where = json.loads(serve.stdout.readline())
        with BlockingClient(where["redis"]) as client:
            last = fill(client, ["--redis", where["redis"]])
        with urllib.request.urlopen(f"{where['http']}/api/schema/openapi.json") as page:
            openapi = json.load(page)
    url, port = where["redis"], where["redis"].rpartition(":")[2]
    server = redis.Redis.from_url(url, protocol=2)
    settings = ["--bind", "127.0.0.1", "--port", port, "--appendonly", "yes", "--save", ""]
    with running("redis-server", *settings, "--dir", data, "--logfile", HOME / "server.log"):
        with (
            running(*TURNLOG, "worker", "--redis", url),
            running(*TURNLOG, "projector", "--redis", url),
        ):
            time.sleep(3)
            with BlockingClient(url) as client:
                leave_resolving(client)
                time.sleep(3)
                expected = answers(client) | {"last": last}
                (HOME / "logs").mkdir()
                for each in expected["matches"]:
                    if each["result"]:
                        log = client.export(each["match"])
                        (HOME / "logs" / f"{each['match']}.jsonl").write_bytes(log)
        # Replies last an hour, and would be most of the bytes.
        server.delete(*server.scan_iter("turnlog:replies:*"))
        server.config_set("rdbcompression", "no")
        server.bgrewriteaof()
        until(lambda: not server.info()["aof_rewrite_in_progress"])
    (HOME / "expected.json").write_text(json.dumps(expected))
    target.mkdir()
    with tarfile.open(target / "stored.tar.xz", "w:xz") as stored:
        for name in ("data/appendonlydir", "data/archive", "logs", "house.toml", "expected.json"):
            stored.add(HOME / name, name, filter=ownerless)
    surface = {"python": python_names(), "flags": flags_of(), "openapi": openapi}
    (target / "surface.json.gz").write_bytes(gzip.compress(json.dumps(surface).encode(), mtime=0))
    with tarfile.open(target / "programs.tar.xz", "w:xz") as programs:
        for name in ("verify.py", "tournament.py", "liars/turnlog_liars/__init__.py"):
            programs.add(
                checkout / "examples" / name, name.removeprefix("liars/"), filter=ownerless
            )
    shutil.rmtree(HOME)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
