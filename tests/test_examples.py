import contextlib
import functools
import json
import os
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.games import ROOT
from tests.support.servers import Process, Server, environment
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.conformance import CHECKS
from turnlog.launch.binary import server_binary
from turnlog.launch.embedded import embedded, free_port
from turnlog.roles.bots import Bots
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.worker import Worker


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.full
def test_the_tournament_is_played_out_and_a_second_run_changes_nothing(service, monkeypatch):
    service.run(Matchmaker)
    monkeypatch.setenv("TURNLOG_REDIS", service.url)
    command = [sys.executable, ROOT / "examples/tournament.py", "cup", service.namespace]
    said = output(*command)
    assert sum(float(line.split(": ")[1]) for line in said.splitlines()) == 6
    assert output(*command) == said


def test_the_mirror_has_each_event_once_although_it_is_killed_at_random(service, tmp_path):
    service.run(Bots)
    database, whims = sqlite3.connect(tmp_path / "db", timeout=60), random.Random(1)
    command = [sys.executable, ROOT / "examples/mirror.py", service.url, tmp_path / "db"]

    def rows():
        with contextlib.suppress(sqlite3.OperationalError):
            return sorted(database.execute("SELECT match, version, type FROM events"))
        return []

    for number in range(4):
        service.client.create(f"m{number}", "tiles", [{"bot": "random"}] * 2)
        goal = len(rows()) + whims.randint(1, 20)
        with Process(tmp_path / "log", "--namespace", service.namespace, command=command) as mirror:
            until(lambda goal=goal: len(rows()) >= goal)
            mirror.stop(signal.SIGKILL)
    matches = [f"m{number}" for number in range(4)]
    until(lambda: all(service.client.observe(match).result for match in matches))
    seen = [(m, e) for m in matches for e in service.client.observe(m, since=0).events]
    with Process(tmp_path / "log", "--namespace", service.namespace, command=command):
        until(lambda: len(rows()) >= len(seen))
    assert rows() == sorted((match, each["version"], each["type"]) for match, each in seen)


@pytest.mark.full
def test_a_projection_that_is_installed_from_a_wheel_starts_from_the_first_match(bare, tmp_path):
    output(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT / "examples/deeds")
    [wheel] = tmp_path.glob("*.whl")
    output(
        sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path / "site", wheel
    )
    bare.run(Worker)
    bare.quick_match("m", [{"player": "a"}, {"player": "b"}])
    bare.spawn("projector", PYTHONPATH=str(tmp_path / "site"))
    ask = functools.partial(bare.client.query, "GetProjection", name="deeds", key="a")
    until(lambda: ask()["ready"])
    events = bare.client.observe("m", since=0).events
    flips = sum(each["type"] == "TileFlipped" and each["owner"] == 0 for each in events)
    assert ask()["value"] == ({"TileFlipped": flips} if flips else None)


@pytest.mark.full
def test_the_node_player_finishes_a_match(service):
    service.run(Bots)
    command = ["node", ROOT / "examples/player.mjs", "tiles", service.namespace]
    report = json.loads(output(*command, env=environment(TURNLOG_REDIS=service.url)))
    assert service.log(report["match"]).verify([report["receipt"]]).ok


@pytest.mark.full
def test_the_node_player_resends_reconnects_and_goes_on_after_a_kill(tmp_path):
    with (
        Server(tmp_path / "server") as server,
        Service(server.url, tmp_path, namespace="turnlog") as service,
    ):
        node = ["node", ROOT / "examples/player.mjs"]
        arguments = [server.url_for("integrator"), "tiles", "turnlog", "m"]
        with Process(tmp_path / "first", *arguments, command=node) as first:
            until(lambda: len(service.bodies(service.keys_of("m").commands)) > 1)
            service.run(Worker, Effects)
            until(lambda: "HandKept" in first.said() or "HandReturned" in first.said())
            first.stop(signal.SIGKILL)
        with Process(tmp_path / "second", *arguments, command=node) as second:
            until(lambda: "MatchCreated" in second.said())
            assert server.redis.client_kill_filter(user="integrator")
            service.run(Bots)
            report = second.announcement()
        assert service.log("m").verify([report["receipt"]]).ok
        told = [line for line in second.said().splitlines() if not line.startswith("redis:")]
        events = service.client.observe("m", 0, since=0).events
        assert told == [f"{each['version']} {each['type']}" for each in events]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "usage:"), (["absent"], "absent: No such file"), (["text"], "text: not a log")],
)
def test_the_verifier_says_what_is_wrong_with_its_input(tmp_path, arguments, cause):
    (tmp_path / "text").write_text("hello")
    command = [sys.executable, ROOT / "examples/verify.py", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(cause)


def test_the_first_match_in_the_docs_works_as_typed(tmp_path):
    page = (ROOT / "docs/integrating.md").read_text()
    script = re.search(r"```sh\n(url=.*?)```", page, re.DOTALL)[1]
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}:{server_binary().parent}"
    with (
        embedded(tmp_path / "turnlog-data") as server,
        Service(server.url, tmp_path, namespace="turnlog", partitions=8) as service,
    ):
        service.run(Worker)
        said = output("sh", "-ec", script, cwd=tmp_path, env=environment(PATH=path))
        assert [reply["ok"] for reply in service.replies("me", 5)] == [True] * 5
        assert service.client.observe("m1").status == "finished"
    assert '"MatchCreated"' in said


@pytest.mark.full
def test_the_first_match_by_curl_works_as_typed(tmp_path):
    page, address = (ROOT / "docs/integrating.md").read_text(), f"127.0.0.1:{free_port()}"
    script = re.search(r"```sh\n(export TURNLOG_BACKEND_KEY.*?)```", page, re.DOTALL)[1]
    script = "trap 'kill %1; wait' EXIT\n" + script.replace("127.0.0.1:8390", address)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    variables = environment(PATH=path, TURNLOG_HTTP=address, no_proxy="*")
    said = output("bash", "-ec", script, cwd=tmp_path, env=variables)
    replies = [json.loads(line) for line in said.splitlines() if line.startswith('{"id"')]
    assert [reply["ok"] for reply in replies] == [True] * 4
    assert replies[-1]["data"]["results"][0]["result"]["ranks"] == [1, 2]


def test_the_python_client_in_the_docs_works_as_typed(tmp_path):
    page = (ROOT / "docs/integrating.md").read_text()
    script = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    with (
        Server(tmp_path / "server") as server,
        Service(server.url, tmp_path, namespace="turnlog") as service,
    ):
        service.run(Worker, Bots)
        said = output(sys.executable, "-c", script, env=environment(TURNLOG_REDIS=server.url))
        assert service.client.observe("m2").status == "finished"
    assert "ranks" in said


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo_outside_the_checkout_and_takes_a_sixth_game(tmp_path, source):
    wanted = f"git+file://{ROOT}"
    if source == "wheel":
        output(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        [wanted] = tmp_path.glob("*.whl")
    output(sys.executable, "-m", "venv", tmp_path / "venv")
    tools, away = tmp_path / "venv/bin", {"cwd": tmp_path, "env": environment()}
    output(tools / "pip", "install", "--no-compile", wanted, ROOT / "examples/liars", "pytest")
    assert "verified" in output(tools / "turnlog", "demo", **away)
    assert "verified" in output(tools / "turnlog", "demo", "liars", **away)
    output(tools / "turnlog", "new", "mine", **away)
    assert (tmp_path / "mine/turnlog_mine/table/table.js").is_file()
    shutil.copy(ROOT / "examples/liars/test_liars.py", tmp_path)
    assert f"{len(CHECKS)} passed" in output(tools / "pytest", "test_liars.py", **away)
