"""The server that deploy/ starts keeps everything through a kill, and restores from a backup."""

import shutil
import subprocess

import pytest
import redis

from tests.released.make import GAMES
from tests.support.servers import Server, turnlog
from tests.support.service import Service
from tests.support.topologies import valkey_binary
from tests.support.waiting import until
from turnlog.client import BlockingClient
from turnlog.launch.binary import server_binary
from turnlog.roles.archiver import Archiver
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker

KEEP = {"type": "KeepHand"}


@pytest.fixture(params=[server_binary, pytest.param(valkey_binary, marks=pytest.mark.full)])
def binary(request):
    return request.param()


def test_all_five_games_play_on_across_a_kill_and_are_audited(tmp_path, binary):
    with (
        Server(tmp_path / "server", binary=binary) as server,
        Service(server.url, tmp_path, namespace="turnlog") as service,
        BlockingClient(server.url_for("integrator"), timeout=90) as service.client,
    ):
        with service.run(Worker, Effects, Projector):
            receipts = {}
            for game, options in GAMES.items():
                service.client.create(game, game, options=options)
                *_, (_, seen) = zip(range(8), service.turns(game), strict=False)
                receipts[game] = seen.head
            server.restart()
        service.run(Worker, Effects, Projector)
        for game, receipt in receipts.items():
            head = service.finish(game).head
            assert service.log(game).verify([receipt, head]).ok
        assert turnlog("audit", "--all", *service.flags).stdout.startswith("5 verified, 0 running")


def test_nobody_gets_in_without_a_password(tmp_path, binary):
    with Server(tmp_path, binary=binary) as server:
        for login in ({}, {"password": "x"}, {"username": "default", "password": "x"}):
            with pytest.raises(redis.AuthenticationError):
                redis.Redis(port=server.port, protocol=2, retry=None, **login).get("turnlog:meta")
        # RESET turns a connection back to the default user, which has every right.
        line = server.login("integrator").connection_pool.get_connection()
        line.send_command("RESET")
        line.read_response()
        line.send_command("KEYS", "*")
        with pytest.raises(redis.AuthenticationError):
            line.read_response()


def test_a_backup_restores_to_a_working_installation(tmp_path, binary):
    """The steps in docs/backup.md."""
    old, new = tmp_path / "old", tmp_path / "new"
    new.mkdir()
    with (
        Server(old, "repl-diskless-sync-delay 0", binary=binary) as server,
        Service(server.url, old, namespace="turnlog") as service,
    ):
        service.run(Worker)
        ended = service.quick_match("ended")
        with service.run(Archiver, archive_after_seconds=0):
            until(lambda: not service.redis.exists(service.keys_of("ended").log("ended")))
        service.client.create("m", "tiles", options={"abilities": False})
        kept = service.client.send("m", KEEP, seat=0, id="k")
        cli = shutil.which("redis-cli") or server_binary().with_name("valkey-cli")
        backup = [cli, "-u", server.url_for("backup"), "--rdb", new / "appendonly.aof"]
        subprocess.run(backup, check=True)
    shutil.move(old / "archive", new)
    with (
        Server(new, binary=binary) as server,
        Service(server.url, new, namespace="turnlog") as service,
    ):
        service.run(Worker)
        assert service.client.send("m", KEEP, seat=0, id="k").head == kept.head
        head = service.finish("m").head
        server.restart()
        assert service.client.observe("ended").head == ended.head
        assert service.log("m").verify([kept.head, head]).ok
