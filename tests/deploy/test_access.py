"""The shipped server settings and users, on a real server."""

import contextlib
import os
import shutil
import subprocess

import httpx
import pytest
import redis
import trustme

from tests.support.games import ROOT
from tests.support.servers import Process, Server, turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.archive import Archiver
from turnlog.bots import Bots
from turnlog.client import BlockingClient
from turnlog.effects import Effects
from turnlog.projector import Projector
from turnlog.runtime import children
from turnlog.runtime.binary import server_binary
from turnlog.runtime.embedded import free_port
from turnlog.worker import Worker

PASSWORDS = {
    "SERVICE_PASSWORD": "s3cret1",
    "INTEGRATOR_PASSWORD": "s3cret2",
    "GATEWAY_PASSWORD": "s3cret3",
    "BACKUP_PASSWORD": "s3cret4",
}


def answers(call):
    with contextlib.suppress(redis.ConnectionError, httpx.TransportError):
        return call()


@contextlib.contextmanager
def shipped_server(folder, **changes):
    port = free_port()
    flags = ["--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder), "--logfile", "log"]
    flags += ["--repl-diskless-sync-delay", "0"]
    variables = os.environ | PASSWORDS | changes | {"SERVER": str(server_binary())}
    process = children.spawn(["sh", str(ROOT / "deploy/redis/start.sh"), *flags], env=variables)
    try:
        client = redis.Redis.from_url(f"redis://turnlog:s3cret1@127.0.0.1:{port}")
        until(lambda: process.poll() is not None or answers(client.ping))
        yield f"127.0.0.1:{port}"
    finally:
        children.stop([process])


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secured")
    with (
        shipped_server(folder) as address,
        Service(f"redis://turnlog:s3cret1@{address}", folder, namespace="turnlog") as service,
    ):
        service.run(Worker, Effects, Projector, Bots, Archiver, archive_after_seconds=0)
        service.address = address
        yield service


def test_the_backup_users_snapshot_restores_under_the_shipped_settings(secured, tmp_path):
    secured.client.create("kept", "tiles")
    cli = shutil.which("redis-cli") or server_binary().with_name("valkey-cli")
    login = f"redis://backup:s3cret4@{secured.address}"
    subprocess.run([cli, "-u", login, "--rdb", tmp_path / "appendonly.aof"], check=True)
    with shipped_server(tmp_path) as address:
        url = f"redis://turnlog:s3cret1@{address}"
        restored = turnlog("export", "kept", "--unsafe-live", "--redis", url)
    assert '"MatchCreated"' in restored.stdout


@pytest.mark.parametrize("password", ["", "BACKUP_PASSWORD"])
def test_there_is_no_backup_user_without_its_password(tmp_path, password):
    with shipped_server(tmp_path, BACKUP_PASSWORD="") as address:
        assert redis.Redis.from_url(f"redis://turnlog:s3cret1@{address}").ping()
        with pytest.raises(redis.AuthenticationError):
            redis.Redis.from_url(f"redis://{address}", username="backup", password=password).ping()


def test_an_integrator_can_play_follow_and_read_results(secured):
    url = f"redis://integrator:s3cret2@{secured.address}"
    with BlockingClient(url) as client:
        client.create("bots", "tiles", [{"bot": "random"}] * 2)
        *_, last = client.follow("bots")
        assert client.export("bots").count(b"\n") == last.version + 1
    plain = redis.Redis.from_url(url)
    plain.xgroup_create("turnlog:results", "mine", "0", mkstream=True)
    assert until(lambda: plain.xreadgroup("mine", "me", {"turnlog:results": ">"}))
    until(lambda: secured.redis.hexists(secured.store.keys_of("bots").archived, "bots"))
    assert turnlog("rebuild", *secured.flags).returncode == 0


@pytest.mark.parametrize("login", ["integrator:s3cret2", "gateway:s3cret3"])
@pytest.mark.parametrize(
    "command",
    [
        "LRANGE turnlog:{0}:log:m 0 -1",
        "XRANGE turnlog:{0}:log:feed - +",
        "HGETALL turnlog:{0}:state",
        "HGETALL turnlog:{0}:live:views",
        "XRANGE turnlog:{0}:commands - +",
        "XREAD STREAMS turnlog:queries 0",
        "XRANGE turnlog:dead - +",
        "XADD turnlog:results * body x",
        "XADD turnlog:{0}:feed * body x",
        "XADD turnlog:replies:other * body x",
        "HSET turnlog:meta partitions 1",
        "XTRIM turnlog:{0}:commands MAXLEN 0",
        "EVAL return 0",
        "SCAN 0",
        "KEYS *",
    ],
)
def test_neither_an_integrator_nor_the_gateway_can_do_more(secured, login, command):
    with pytest.raises(redis.exceptions.NoPermissionError):
        redis.Redis.from_url(f"redis://{login}@{secured.address}").execute_command(*command.split())


def test_the_gateway_works_under_its_own_user(secured, tmp_path):
    http, url = f"127.0.0.1:{free_port()}", f"redis://gateway:s3cret3@{secured.address}"
    with Process(tmp_path / "log", "gateway", "--http", http, TURNLOG_REDIS=url) as gateway:
        wanted = {"game": "tiles", "seats": [{}, {}]}
        created = until(
            lambda: answers(
                lambda: httpx.post(f"http://{http}/api/matches", json=wanted, trust_env=False)
            )
        )
        assert created.status_code == 201
    assert "s3cret" not in gateway.said()
    with pytest.raises(redis.exceptions.NoPermissionError):
        redis.Redis.from_url(f"redis://integrator:s3cret2@{secured.address}").get(
            "turnlog:gateway:key"
        )


@pytest.mark.parametrize("command", ["worker", "gateway", "status"])
def test_a_wrong_password_is_refused_and_never_shown(secured, command):
    done = turnlog(command, "--redis", f"redis://turnlog:wr0ng@{secured.address}")
    assert (done.returncode, secured.address in done.stderr, "wr0ng" in done.stderr) == (
        2,
        True,
        False,
    )


def test_tls_and_a_password_work_together(tmp_path):
    authority, port = trustme.CA(), free_port()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "server.pem"
    )
    files = [f"tls-{kind}-file {tmp_path}/server.pem" for kind in ("cert", "key")]
    settings = [f"tls-port {port}", "tls-auth-clients no", "requirepass s3cret", *files]
    url = f"rediss://:s3cret@127.0.0.1:{port}?ssl_ca_certs={tmp_path}/ca.pem"
    with Server(tmp_path / "server", *settings), Service(url, tmp_path) as service:
        worker = service.spawn("worker")
        assert service.quick_match("m").status == "finished"
        assert "started" in worker.said()
        assert "s3cret" not in worker.said()
