"""The server that deploy/ starts keeps everything through a kill, and restores from a backup."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import redis

from tests.released.make import GAMES
from tests.support.games import ROOT
from tests.support.postgres import Postgres, program
from tests.support.servers import PASSWORDS, Server, environment, turnlog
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


@pytest.mark.full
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


@pytest.mark.full
def test_the_documented_steps_back_up_and_restore_redis_with_postgresql(tmp_path, binary):
    back_up, restore, recover = documented_steps()
    old, new = tmp_path / "old", tmp_path / "new"
    new.mkdir()
    with Postgres() as postgres:

        def shell(script, archive, **variables):
            folders = (Path(program("pg_dump")).parent, Path(sys.executable).parent, binary.parent)
            variables |= {
                "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
                "PGHOST": postgres.host,
                "PGPORT": str(postgres.port),
                "PGUSER": "turnlog",
                "PGPASSWORD": postgres.password,
                "PGDATABASE": archive.rpartition("/")[2],
            }
            options = {"cwd": tmp_path, "env": environment(**variables), "text": True}
            return subprocess.run(["sh", "-ec", script], capture_output=True, **options)

        with (
            Server(old, "repl-diskless-sync-delay 0", binary=binary) as server,
            Service(server.url, old, namespace="turnlog", archive=postgres.database()) as service,
        ):
            service.run(Worker, Projector, Archiver, archive_after_seconds=0)
            before = service.quick_match("before")
            until(lambda: service.store.events.archived(["before"]))
            for match in ("between", "running"):
                service.client.create(match, "tiles", options={"abilities": False})
            kept = service.client.send("running", KEEP, seat=0, id="k")
            login = {"REDIS_HOST": "127.0.0.1", "REDIS_PORT": str(server.port)}
            login["REDISCLI_AUTH"] = PASSWORDS["backup"]
            *snapshot, dump = back_up.splitlines()
            shell("\n".join(snapshot), service.settings.archive, **login).check_returncode()
            between = service.finish("between")
            service.projected()
            shell(dump, service.settings.archive).check_returncode()
        shell(restore, archive := postgres.database(), REDIS_FOLDER=str(new)).check_returncode()
        with Server(new, binary=binary) as server:
            flags = {"TURNLOG_REDIS": server.url, "TURNLOG_ARCHIVE": archive}
            # For a few seconds, the roles in the snapshot still seem to be running.
            until(lambda: "Recovered 2 ended" in shell(recover, archive, **flags).stdout)
            with Service(server.url, new, namespace="turnlog", archive=archive) as service:
                service.run(Worker, Projector)
                assert service.client.send("running", KEEP, seat=0, id="k").head == kept.head
                head = service.finish("running").head
                server.restart()
                assert service.client.observe("before").head == before.head
                assert service.client.observe("between").head == between.head
                assert service.log("running").verify([kept.head, head]).ok
                service.projected()
                assert service.store.archive.results.count() == 3


def documented_steps():
    section = (ROOT / "docs/backup.md").read_text().partition("## Redis and PostgreSQL")[2]
    return map(textwrap.dedent, re.findall(r"(?s)```sh\n(.*?) *```", section))
