"""The commands that start servers: demo, serve and play."""

import json
import os
import re
import signal
import socket
import sys
from pathlib import Path

import httpx
import pexpect
import psutil
import pytest

from tests.support.games import SHIPPED, installed_elsewhere
from tests.support.servers import Process, Server, environment, turnlog
from tests.support.waiting import until
from turnlog.client import BlockingClient
from turnlog.errors import TurnlogError
from turnlog.launch.embedded import free_port
from turnlog.roles import health
from turnlog.roles.worker import Worker
from turnlog.store.operations.health import judge


def test_the_demo_shows_a_spy_revealed_and_audits_the_match(tmp_path):
    done = turnlog("demo", cwd=tmp_path)
    assert done.returncode == 0
    assert re.search(
        r"(?s)waiting for the timed worker.*Spy.*Audit of \d+ commits: verified", done.stdout
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.full
@pytest.mark.parametrize("game", SHIPPED[1:])
def test_every_game_has_a_demo(game):
    done = turnlog("demo", game, "--seed", "1")
    assert done.returncode == 0
    assert re.search(r"Audit of \d+ commits: verified", done.stdout)


def test_serve_keeps_its_matches_and_leaves_no_process_behind(tmp_path):
    data = tmp_path / "my data"
    with Process(
        tmp_path / "log", "serve", "--json", "--data", data, "--http", "127.0.0.1:0"
    ) as serve:
        with BlockingClient(serve.announcement()["redis"]) as client:
            client.create("m", "tiles", [{"bot": "random"}] * 2)
            *_, last = client.follow("m")
        assert "in use" in turnlog("serve", "--data", data).stderr
        family = [
            each.pid for each in psutil.Process(serve.pid).children() if "-c" not in each.cmdline()
        ]
        assert len(family) == 8
        assert serve.stop(signal.SIGINT) == 0
    for pid in family:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
    (data / "address").unlink()  # A folder that is restored from a backup has none.
    assert turnlog("audit", "--match", "m", "--head", last.head, "--data", data).returncode == 0


def test_a_server_that_evicts_is_refused_and_one_that_forgets_gets_a_warning(tmp_path):
    with Server(tmp_path, "maxmemory-policy allkeys-lru", "appendonly no") as server:
        done = turnlog("worker", TURNLOG_REDIS=server.url)
        assert (done.returncode, "noeviction" in done.stderr) == (2, True)
        server.redis.config_set("maxmemory-policy", "noeviction")
        with Process(tmp_path / "log", "worker", "--redis", server.url) as worker:
            until(lambda: "started" in worker.said())
        assert json.loads(worker.said().splitlines()[0])["event"].endswith("`appendonly yes`")


def test_a_server_that_is_too_old_is_refused():
    with pytest.raises(TurnlogError, match=r"needs 7\.0"):
        list(judge({"redis_version": "6.2.14", "maxmemory_policy": "noeviction", "aof_enabled": 1}))


@pytest.mark.full
def test_status_and_metrics_show_the_backlog(bare):
    port = free_port()
    bare.spawn("projector", TURNLOG_METRICS=f"127.0.0.1:{port}")
    bare.post(b"waiting")
    until(lambda: all(bare.owners("projector")))
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as probe:
        assert probe.get("/health").status_code == 200
        assert "\nturnlog_backlog 1.0" in probe.get("/metrics").text
    done = turnlog("status", "--json", *bare.flags)
    assert (done.returncode, json.loads(done.stdout)["backlog"]) == (1, 1)
    assert "4 of 4 partitions have no worker" in json.loads(done.stdout)["problems"]
    assert "Note: no replica is connected" in turnlog("status", *bare.flags).stdout


@pytest.mark.full
def test_a_stalled_consumer_fails_its_health_check_and_loses_its_leases(bare, monkeypatch):
    [worker] = bare.run(Worker).roles
    until(lambda: all(bare.owners()))
    assert worker.health.problem() is None
    one, other = socket.socketpair()
    with one, other:
        monkeypatch.setattr(health, "STALLED_SECONDS", 0.5)
        monkeypatch.setattr(bare.store.commands, "read", lambda *_: one.recv(1))
        until(lambda: worker.health.problem() and not any(bare.owners()))


def terminal(folder, *arguments, **variables):
    command = ["-m", "turnlog", "play", "--data", str(folder / "data"), *arguments]
    variables = environment(NO_COLOR="1", TERM="xterm", **variables)
    spawned = pexpect.spawn(
        sys.executable, command, env=variables, encoding="utf-8", timeout=90, dimensions=(60, 110)
    )
    spawned.logfile_read = (Path(folder) / "screen").open("a")
    return spawned


def play_out(screen):
    while screen.expect([r"\n> ", r"(wins|draw) \("]) == 0:
        screen.sendline("1")
    screen.expect(pexpect.EOF)


@pytest.mark.full
def test_a_person_can_play_be_refused_leave_and_resume(tmp_path):
    screen = terminal(tmp_path, "tiles", "--seed", "1")
    for typed, answer in (
        ('{"type": "Pass"}', r"\(rule T4\)"),
        ("zebra", "No choice"),
        ("1", "Place"),
    ):
        screen.expect(r"\n> ")
        screen.sendline(typed)
        screen.expect(answer)
    screen.sendline("quit")
    screen.expect(r"--resume (\S+)\s")
    match = screen.match[1]
    screen.expect(pexpect.EOF)
    play_out(terminal(tmp_path, "--resume", match))
    assert not re.search(r"\x1b\[[0-9;]*[39][0-8][;m]", (tmp_path / "screen").read_text())


@pytest.mark.full
def test_play_on_a_given_server_can_be_resumed_and_leaves_the_players_folder_alone(bare, tmp_path):
    (here := tmp_path / "here").mkdir()

    def play(*arguments):
        given = {"TURNLOG_REDIS": bare.url, "XDG_DATA_HOME": str(tmp_path / "own")}
        return turnlog("play", *arguments, stdin=b"quit\n", cwd=here, **given).stdout

    left = play("tiles", "--namespace", f"{bare.namespace}-play")
    hint = re.search(r"with: turnlog play (.+)\nIt needs the same --redis", left)
    assert hint[0] in play(*hint[1].split())
    assert not (tmp_path / "own").exists()


def test_c4_hot_seat_has_a_hand_over_screen_and_names_stay_text(tmp_path):
    screen = terminal(tmp_path, "clans", "--people", "2", "--deck", 'name="名前\\u001b[31m[b]"')
    screen.expect(r"\x1b\[3J.*Hand over to [^\n]*Seat (\d)")
    first = screen.match[1]
    screen.expect("look away")
    screen.sendline("")
    while screen.expect([r"\n> ", r"\x1b\[3J.*Hand over to [^\n]*Seat (\d)"]) == 0:
        screen.sendline("1")
    assert screen.match[1] != first
    screen.close()
    shown = (tmp_path / "screen").read_text()
    assert ("名前" in shown, "\x1b[31m" in shown) == (True, False)


@pytest.mark.full
def test_a_sixth_game_gets_the_queue_a_bot_and_terminal_play(tmp_path):
    play_out(
        terminal(
            tmp_path, "liars", **installed_elsewhere(tmp_path / "site", "tests.support.games:Liars")
        )
    )
    assert "Bid: count" in (tmp_path / "screen").read_text()


@pytest.mark.full
def test_serve_reports_the_metrics_and_the_health_of_all_its_roles(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    flags = ["--json", "--data", tmp_path, "--http", "127.0.0.1:0", "--metrics", address]
    with (
        Process(tmp_path / "log", "serve", *flags) as serve,
        BlockingClient(serve.announcement()["redis"]) as client,
        httpx.Client(base_url=f"http://{address}", trust_env=False) as probe,
    ):
        client.create("m", "tiles", [{"bot": "random"}] * 2)
        list(client.follow("m"))
        for name in ('commands_total{outcome="ok"}', "bot_moves_total", "projected_total"):
            counted = re.compile(rf"\nturnlog_{re.escape(name)} [1-9]")
            until(lambda counted=counted: counted.search(probe.get("/metrics").text))
        assert probe.get("/health").status_code == 200
        [bots] = (p for p in psutil.Process(serve.pid).children() if p.cmdline()[-1] == "bots")
        bots.suspend()
        assert probe.get("/health").text == "bots: it does not answer\n"
        bots.resume()


@pytest.mark.full
@pytest.mark.parametrize("password", ["hush#hush", "hush/hush", "1/hush", "hush?hush", "hush@hush"])
@pytest.mark.parametrize("command", ["worker", pytest.param("status", marks=pytest.mark.full)])
def test_a_password_that_needs_encoding_gets_a_hint_and_is_not_shown(command, password):
    url = f"redis://turnlog:{password}@127.0.0.1:{free_port()}"
    done = turnlog(command, "--redis", url)
    assert (done.returncode, "percent-encode" in done.stderr) == (2, True)
    assert "hush" not in done.stderr


@pytest.mark.full
def test_serve_runs_several_workers_and_gateways_and_shares_its_port_with_no_other(tmp_path):
    flags = ("serve", "--json", "--workers=2", "--gateways=2", f"--http=127.0.0.1:{free_port()}")
    with Process(tmp_path / "log", *flags, "--data", tmp_path / "data") as serve:
        address = serve.announcement()["http"]
        roles = [each.cmdline()[-1] for each in psutil.Process(serve.pid).children()]
        assert (roles.count("worker"), roles.count("gateway")) == (2, 2)
        until(lambda: serve.said().count("gateway") >= 2)
        for _ in range(10):  # Each request is a new connection, to either copy.
            made = httpx.post(f"{address}/api/matches", json={"game": "tiles", "seats": [{}, {}]})
            joining = {"invitation": made.json()["invitations"][0]}
            path = f"{address}/api/matches/{made.json()['match']}/join"
            assert httpx.post(path, json=joining).is_success
        assert "cannot listen" in turnlog(*flags, "--data", tmp_path / "other").stderr
