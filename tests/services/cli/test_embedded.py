"""The embedded server: who may use it, which server it is, and how long it lives."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from subprocess import PIPE
from urllib.parse import urlsplit

import pexpect
import psutil
import pytest
import redis

from tests.support.servers import Process, turnlog
from tests.support.topologies import valkey_binary
from tests.support.waiting import until
from turnlog.client import BlockingClient
from turnlog.errors import TurnlogError
from turnlog.launch import binary, children
from turnlog.launch.embedded import embedded, running_in


def serve(folder, *flags):
    data = ["--data", folder / "data", "--http", "127.0.0.1:0", "--partitions", 1]
    return Process(folder / "log", "serve", *data, *flags)


def ask(url, *command):
    with redis.Redis.from_url(url, protocol=2, retry=None) as client:
        return client.execute_command(*command)


def assert_needs_a_password(url):
    with pytest.raises(redis.AuthenticationError):
        ask(f"redis://127.0.0.1:{urlsplit(url).port}", "GET", "turnlog:seal-key")


def password(server):
    return urlsplit(server.url).password


def open_to_others(folder):
    return {path.name for path in (folder, *folder.iterdir()) if path.stat().st_mode & 0o077}


def throw_open(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)


def alive(processes):
    """Those that still run. A zombie has ended, although nobody has collected it yet."""
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [process] * (process.status() != psutil.STATUS_ZOMBIE)
    return found


@pytest.mark.full
def test_serve_needs_a_password_that_only_its_owner_is_given_and_dies_whole(tmp_path):
    data = tmp_path / "data"
    with serve(tmp_path, "--json", "--log-level", "debug") as serving:
        url = serving.announcement()["redis"]
        assert_needs_a_password(url)
        assert turnlog("url", "--data", data).stdout == f"{url}\n"
        with BlockingClient(url) as client:
            client.create("m", "tiles")
        assert "m is playing" in turnlog("send", "m", '{"type": "Observe"}', "--data", data).stdout
        family = psutil.Process(serving.pid).children(recursive=True)
        public = [word for each in family for word in each.cmdline()]
        public += [serving.said(), (data / "server.log").read_text()]
        assert [text for text in public if urlsplit(url).password in text] == []
        assert open_to_others(data) == set()
        serving.stop(signal.SIGKILL)
    until(lambda: not alive(family))
    done = turnlog("url", "--data", data)
    assert (done.returncode, done.stdout, "no server is running" in done.stderr) == (2, "", True)


@pytest.mark.full
def test_serve_keeps_the_password_out_of_its_plain_words(tmp_path):
    with serve(tmp_path) as serving:
        said = b"".join(serving.popen.stdout.readline() for _ in range(3)).decode()
        assert "`turnlog url`" in said
        assert urlsplit(running_in(tmp_path / "data")).password not in said


def test_a_folder_keeps_its_password_until_others_could_have_read_it(tmp_path):
    with embedded(tmp_path) as first, embedded(tmp_path / "another") as other:
        assert password(first) != password(other)
        ask(first.url, "SET", "kept", 1)
    shutil.rmtree(tmp_path / "another")
    with embedded(tmp_path) as second:
        assert password(second) == password(first)
    throw_open(tmp_path)
    with embedded(tmp_path) as third:
        assert password(third) != password(first)
        assert (ask(third.url, "GET", "kept"), open_to_others(tmp_path)) == (b"1", set())


@pytest.mark.parametrize("left", [b"", b"requirepass \n", b"\xff"])
def test_a_damaged_password_is_replaced_and_never_leaves_the_server_open(tmp_path, left):
    (tmp_path / "password.conf").touch(0o600)
    (tmp_path / "password.conf").write_bytes(left)
    with embedded(tmp_path) as server:
        assert_needs_a_password(server.url)


def test_a_folder_that_has_other_uses_keeps_its_mode_and_so_do_their_files(tmp_path):
    folder = tmp_path / "my [project]*"
    folder.mkdir()
    (folder / "notes").touch()
    throw_open(folder)
    with embedded(folder) as server:
        assert_needs_a_password(server.url)
        ask(server.url, "SAVE")
        assert open_to_others(folder) == {folder.name, "notes"}


@pytest.mark.full
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_can_read_nothing_of_a_folder_that_was_open():
    def as_nobody(*command):
        options = {"user": "nobody", "extra_groups": [], "capture_output": True, "cwd": "/"}
        return subprocess.run(command, **options).stdout

    with tempfile.TemporaryDirectory() as name:
        with embedded(folder := Path(name)) as server:
            ask(server.url, "SET", "secret", "hush")
        (folder / "notes").write_text("hush")
        throw_open(folder)
        assert b".aof" in as_nobody("grep", "-rl", "hush", name)
        with embedded(folder) as server:
            assert as_nobody("grep", "-rl", "", name).split() == [bytes(folder / "notes")]
            port = str(urlsplit(server.url).port)
            assert as_nobody("redis-cli", "-p", port, "GET", "secret").startswith(b"NOAUTH")


def test_a_server_that_outlasts_its_killed_parent_keeps_the_next_one_waiting(tmp_path):
    script = """
import pathlib, signal, sys
from turnlog.launch.embedded import embedded
with embedded(pathlib.Path(sys.argv[1])) as server:
    print(server.process.pid, server.url, flush=True)
    signal.pause()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path], stdout=PIPE, text=True
    ) as parent:
        pid, url = parent.stdout.readline().split()
        old = psutil.Process(int(pid))
        [watcher] = old.children()
        watcher.kill()  # So the server is not told to stop until we say so.
        parent.kill()
    try:
        assert running_in(tmp_path) is None
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("turnlog.launch.embedded.LAST_SERVER_SECONDS", 0.1)
            with pytest.raises(TurnlogError, match="in use"), embedded(tmp_path):
                pass
        ask(url, "SET", "late", 1)
    finally:
        old.terminate()
    with embedded(tmp_path) as server:
        assert (alive([old]), ask(server.url, "GET", "late")) == ([], b"1")


def test_removing_the_address_does_not_unlock_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("turnlog.launch.embedded.LAST_SERVER_SECONDS", 0.1)
    with embedded(tmp_path):
        (tmp_path / "address").unlink()
        with pytest.raises(TurnlogError, match="in use"), embedded(tmp_path):
            pass


@pytest.mark.full
def test_a_child_that_ignores_the_request_to_stop_is_killed_with_its_own_children():
    child = children.spawn(["sh", "-c", "trap '' TERM; sleep 600 & echo; wait"], stdout=PIPE)
    with child.stdout:
        child.stdout.readline()
    family = psutil.Process(child.pid).children(recursive=True)
    os.killpg(child.pid, signal.SIGHUP)  # As the system does when we die, if the child is frozen.
    child.stdin.close()  # As it always does then.
    assert child.wait(60) == -signal.SIGKILL
    until(lambda: not alive(family))


def test_a_child_is_scheduled_with_us_but_does_not_get_our_ctrl_c():
    child = children.spawn(["sleep", "600"])
    try:
        assert (os.getsid(child.pid), os.getpgid(child.pid)) == (os.getsid(0), child.pid)
    finally:
        children.stop([child])


def test_a_child_can_write_to_a_terminal_that_stops_background_writers():
    script = """
import os
from turnlog.launch import children
os.system("stty tostop")
children.spawn(["echo", "written"]).wait()
"""
    with pexpect.spawn(sys.executable, ["-c", script]) as screen:
        assert screen.expect(["written", pexpect.TIMEOUT]) == 0


@pytest.mark.full
def test_work_in_parallel_ends_with_its_killed_parent():
    script = """
import time
from turnlog.tools import parallel
parallel.cores = lambda: 2
for _ in parallel.in_parallel(time.sleep, [0, 600, 600]):
    print(flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=PIPE) as parent:
        parent.stdout.readline()
        family = psutil.Process(parent.pid).children()
        parent.kill()
    assert len(family) >= 2
    until(lambda: not alive(family))


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """No server is on PATH, and none can be fetched."""

    async def install(*_):
        raise OSError("no route")

    def go():
        monkeypatch.setenv("PATH", "")
        monkeypatch.setattr(binary.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
        monkeypatch.setattr(binary, "_install", install)

    return go


def test_with_no_server_to_be_had_the_message_says_what_to_install(offline):
    offline()
    with pytest.raises(TurnlogError, match=r"apt install redis-server.*no route"):
        binary.server_binary()


@pytest.mark.full
@pytest.mark.parametrize("restored", [False, True])
@pytest.mark.parametrize(("writer", "other"), [("Valkey", "Redis"), ("Redis", "Valkey")])
def test_a_folder_keeps_to_the_server_that_wrote_it(
    tmp_path, monkeypatch, offline, writer, other, restored
):
    data = tmp_path / "data"
    for kind, real in {"Redis": shutil.which("redis-server"), "Valkey": valkey_binary()}.items():
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "redis-server").symlink_to(real)
    offline()
    monkeypatch.setenv("PATH", str(tmp_path / writer))
    with embedded(data) as server:
        ask(server.url, "SET", "kept", 1)
        ask(server.url, "SAVE")
    if restored:
        shutil.rmtree(data / "appendonlydir")
        (data / "dump.rdb").rename(data / "appendonly.aof")
    monkeypatch.setenv("PATH", str(tmp_path / other))
    with pytest.raises(TurnlogError, match=f"written by {writer} .*Install it"), embedded(data):
        pass
    monkeypatch.setenv("PATH", f"{tmp_path / other}:{tmp_path / writer}")
    for _ in range(2):
        with embedded(data) as server:
            assert ask(server.url, "GET", "kept") == b"1"
            assert ("valkey_version" in ask(server.url, "INFO")) == (writer == "Valkey")


def test_a_folder_is_not_given_to_an_older_server_than_wrote_it(tmp_path):
    (tmp_path / "appendonly.aof").write_bytes(b"VALKEY099\xfa\nvalkey-ver\x0699.1.0")
    with pytest.raises(TurnlogError, match=r"no Valkey 99\.1 or later"), embedded(tmp_path):
        pass
