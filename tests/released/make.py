"""Records what a release stores and offers, for later versions to be tested against.

Run it once for each release, with a Python in which that release is installed:

    python -P tests/released/make.py CHECKOUT tests/released/COMMIT

That Python needs pyarrow and playwright, and redis-server and chromium must be on PATH.
It uses the release's public surface only.
What it has written is never made again.
"""

import contextlib
import gzip
import importlib
import inspect
import itertools
import json
import os
import random
import re
import secrets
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
"""A release stores its archive's address, so every fixture is written in this neutral place."""
GAMES = {
    "tiles": {},
    "shields": {"rounds": 4},
    "duel": {},
    "clans": {"turns": 30},
    "hexwar": {"rounds": 1},
}
PUBLIC = ("turnlog.client", "turnlog.conformance", "turnlog.fronts", "turnlog_domain.kernel")
TURNLOG = [sys.executable, "-P", "-m", "turnlog"]
PLAYERS = {"p1": "North", "p2": "<i>Süd", "名前": "名前", "p3": "Erased"}
BANK = {"bank_seconds": 3000, "increment_seconds": 5}
LASTING = ["--seek-seconds", 10**9]
STORED = ("data/appendonlydir", "data/archive", "logs", "parquet", "house.toml")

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
    turnlog("archive", "--once", "--archive-after-seconds", 0, "--data", "data", *flags)
    pack = turnlog("pack", "show", "tiles").replace(b"player_level = 5", b"player_level = 2")
    Path("house.toml").write_bytes(pack)
    turnlog("pack", "add", "house", "house.toml", *flags)
    last = {"tiles-house": play(client, create(client, "tiles", "house", pack="house"), 4)}
    for game in GAMES:
        play(client, create(client, game, "finished"))
        client.send(create(client, game, "aborted"), {"type": "AbortMatch"}).unwrap()
        client.send(create(client, game, "open", join=True), {"type": "JoinMatch"}, seat=0).unwrap()
        for kind, clock in (("running", None), ("clocked", {"move_seconds": 600})):
            match = create(client, game, kind, clock=clock)
            last[match] = play(client, match, 8)
    for number in itertools.count():  # Until a running match is long enough for a snapshot.
        sent = play(client, match := create(client, "clans", f"long{number}"), 260)
        if not client.observe(match).result:
            break
    return last | {match: sent}


def run_a_season(client, flags):
    """Pools, private and paused matches, banks and voids, with a Parquet export in between."""
    for kind in ("ranked", "voided", "voided-later"):
        play(client, create(client, "tiles", kind, pool="season", clock=BANK))
    play(client, match := create(client, "duel", "adjudicated", private=True), 8)
    ruling = {"type": "AdjudicateMatch", "ranks": [2, 1], "reason": "Outside help."}
    client.send(match, ruling, actor="desk").unwrap()
    void = {"type": "VoidMatch", "reason": "Appeal upheld."}
    for match in ("tiles-voided", "shields-archived"):
        client.send(match, void, actor="desk").unwrap()
    until(lambda: sum(each.get("voided", 0) for each in listed(client)) == 2)
    turnlog("export", "--all", "--parquet", "parquet", *flags)
    client.send("tiles-voided-later", void, actor="desk").unwrap()
    last = {}
    for game, kind, fields in (
        ("duel", "private", {"private": True}),
        ("shields", "banked", {"clock": BANK, "pool": "season"}),
        ("hexwar", "paused", {"clock": BANK}),
    ):
        match = create(client, game, kind, **fields)
        last[match] = play(client, match, 8)
    client.send("shields-banked", {"type": "AddTime", "to": 1, "seconds": 60}).unwrap()
    client.send("hexwar-paused", {"type": "PauseMatch"}, actor="desk").unwrap()
    return last


def own_view(client, player):
    return client.send_player(player, {"type": "Observe"}).unwrap().view


def pair(client, game):
    """Have pairing make a match, and sit down in it."""
    for player in ("p1", "p2"):
        until(lambda player=player: not own_view(client, player)["matches"])
        client.send_player(player, {"type": "Seek", "game": game}).unwrap()
    [match] = until(lambda: own_view(client, "p1")["matches"])
    until(lambda: client.send(match, {"type": "Observe"}).ok)
    for player in ("p1", "p2"):
        client.send(match, {"type": "JoinMatch", "player": player}).unwrap()
    return match


def enrol(client):
    """Names, collections that have grown, a running match from pairing, and open seeks."""
    for player, name in PLAYERS.items():
        client.send_player(player, {"type": "RegisterPlayer", "name": name}).unwrap()
    while not any(own_view(client, each)["tiles"]["last_reward"] for each in ("p1", "p2")):
        play(client, pair(client, "tiles"))
        until(lambda: not own_view(client, "p1")["matches"])
    cards = [each["id"] for each in own_view(client, "p1")["tiles"]["cards"]]
    size = len(own_view(client, "p1")["tiles"]["decks"]["3x4"])
    deck = {"type": "SetDeck", "game": "tiles", "mode": "3x4", "cards": cards[::-1][:size]}
    client.send_player("p1", deck).unwrap()
    play(client, pair(client, "tiles"), 2)
    client.send_player("名前", {"type": "Seek", "game": "duel", "pool": "season"}).unwrap()
    client.send_player("名前", {"type": "Seek", "game": "shields", "clock": BANK}).unwrap()
    client.send_player("p3", {"type": "ErasePlayer"}).unwrap()


def browse(site):
    """A guest saves a deck, plays it against a bot, and moves. Returns the browser's storage."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        frames = []
        page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: frames.append(frame)))
        page.goto(f"{site}/#/me")
        page.get_by_label("Your name").fill("Visitor")
        page.get_by_role("button", name="Save").click()
        page.get_by_text("Cards and decks").wait_for()
        hasty = {"pace": 0, "warnsOfWaste": False}
        page.evaluate("async (wish) => (await import('/storage.js')).prefer(wish)", hasty)
        page.goto(f"{site}/#/build/duel")
        page.get_by_label("Start from").select_option(index=1)
        page.get_by_label("Name", exact=True).fill("Kept")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Play a bot").click()
        while not any('"reply"' in frame for frame in frames):
            page.locator('.page[data-asked="true"]').wait_for()
            ways = page.locator(".board .target, .board .can, .actions .ready button")
            page.mouse.move(0, 0)
            whims.choice(ways.all()).click()
            page.wait_for_timeout(1000)
        return page.evaluate("({ ...localStorage })")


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


def listed(client):
    return client.query("ListMatches", limit=500)["matches"]


def answers(client):
    """What the queries and `Observe` say of every match and every player."""
    matches = listed(client)
    players = sorted({player for each in matches for player in each["players"] if player})
    seen = {
        each["match"]: [client.observe(each["match"], seat) for seat in (None, 0, 1)]
        for each in matches
    }
    return {
        "matches": matches,
        "ratings": client.query("GetRatings")["ratings"],
        "stats": client.query("GetStats")["games"],
        "heads": {match: replies[0].head for match, replies in seen.items()},
        "views": {match: [each.view for each in replies] for match, replies in seen.items()},
        "banks": {match: replies[0].banks for match, replies in seen.items()},
        "season": client.query("GetRatings", pool="season")["ratings"],
        "names": client.query("GetNames", players=players)["names"],
        "players": {player: own_view(client, player) for player in players},
        "deeds": {each: client.query("GetProjection", name="deeds", key=each) for each in PLAYERS},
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
    info.uid, info.gid, info.uname, info.gname = 0, 0, "", ""
    return info


def install_deeds(checkout):
    """Make the example projection an installed package for the roles that we start."""
    shutil.copytree(checkout / "examples/deeds/turnlog_deeds", "site/turnlog_deeds")
    (record := Path("site/deeds-1.dist-info")).mkdir()
    (record / "METADATA").write_text("Name: deeds\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[turnlog.projections]\ndeeds = turnlog_deeds:Deeds\n")
    os.environ["PYTHONPATH"] = "site"


@contextlib.contextmanager
def serving(*flags):
    command = ["serve", "--json", "--data", "data", "--http", "127.0.0.1:0", *LASTING, *flags]
    with running(*TURNLOG, *command) as serve:
        where = json.loads(serve.stdout.readline())
        with BlockingClient(where["redis"]) as client:
            yield client, where


def record_answers(url, expected):
    """With no effects role running, so that one match stays in the middle of a timed effect."""
    port = url.rpartition(":")[2]
    url = f"redis://127.0.0.1:{port}"
    server = redis.Redis.from_url(url, protocol=2)
    settings = ["--bind", "127.0.0.1", "--port", port, "--appendonly", "yes", "--save", ""]
    with running("redis-server", *settings, "--dir", "data", "--logfile", "server.log"):
        with (
            running(*TURNLOG, "worker", "--redis", url),
            running(*TURNLOG, "projector", "--redis", url),
        ):
            time.sleep(3)
            with BlockingClient(url) as client:
                leave_resolving(client)
                time.sleep(3)
                expected |= answers(client)
                expected["public_keys"] = server.hget("turnlog:meta", "public_keys").decode()
                Path("logs").mkdir()
                for each in expected["matches"]:
                    if each["result"]:
                        log = client.export(each["match"])
                        Path("logs", f"{each['match']}.jsonl").write_bytes(log)
        # Replies last an hour, and would be most of the bytes.
        server.delete(*server.scan_iter("turnlog:replies:*"))
        server.config_set("rdbcompression", "no")
        server.bgrewriteaof()
        until(lambda: not server.info()["aof_rewrite_in_progress"])
    Path("expected.json").write_text(json.dumps(expected))


def pack_programs(checkout, target):
    """The examples, and under `client` every module of ours that the Python client imports."""
    with tarfile.open(target / "programs.tar.xz", "w:xz") as programs:
        for name in ("verify.py", "tournament.py"):
            programs.add(checkout / "examples" / name, name, filter=ownerless)
        for example in ("liars", "deeds"):
            name = f"turnlog_{example}/__init__.py"
            programs.add(checkout / "examples" / example / name, name, filter=ownerless)
        for name, module in sorted(sys.modules.items()):
            if name.startswith("turnlog"):
                parts = Path(module.__file__).parts
                start = len(parts) - parts[::-1].index(name.partition(".")[0]) - 1
                programs.add(module.__file__, Path("client", *parts[start:]), filter=ownerless)
        scripts = "turnlog/store/server/lua"
        programs.add(checkout / "services" / scripts, f"client/{scripts}", filter=ownerless)


def main(checkout, target):
    target.mkdir()
    pack_programs(checkout, target)  # First, while only the client has been imported.
    install_deeds(checkout)
    Path("seal.key").write_text(secrets.token_hex(32))
    with serving("--seal-key-file", "seal.key") as (client, _):
        play(client, create(client, "tiles", "under-an-earlier-key"))
    with serving() as (client, where):
        flags = ["--redis", where["redis"]]
        last = fill(client, flags) | run_a_season(client, flags)
        enrol(client)
        Path("browser.json").write_text(json.dumps(browse(where["http"])))
        with urllib.request.urlopen(f"{where['http']}/api/schema/openapi.json") as page:
            openapi = json.load(page)
    record_answers(where["redis"], {"last": last})
    with tarfile.open(target / "stored.tar.xz", "w:xz") as stored:
        for name in (*STORED, "browser.json", "expected.json"):
            stored.add(name, filter=ownerless)
    surface = {"python": python_names(), "flags": flags_of(), "openapi": openapi}
    (target / "surface.json.gz").write_bytes(gzip.compress(json.dumps(surface).encode(), mtime=0))


if __name__ == "__main__":
    given = [Path(each).resolve() for each in sys.argv[1:]]
    HOME.mkdir()
    with contextlib.chdir(HOME):
        main(*given)
    shutil.rmtree(HOME)
