"""The shipped server settings and users, on a real server."""

import contextlib

import httpx
import pytest
import redis
import trustme

from tests.support.backend import KEY, Backend
from tests.support.servers import PASSWORDS, VARIABLES, Process, Server, turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import BlockingClient
from turnlog.launch.embedded import free_port
from turnlog.roles.archiver import Archiver
from turnlog.roles.bots import Bots
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker


def answers(call):
    with contextlib.suppress(redis.ConnectionError, httpx.TransportError):
        return call()


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secured")
    with Server(folder) as server, Service(server.url, folder, namespace="turnlog") as service:
        service.run(Worker, Effects, Projector, Bots, Archiver, archive_after_seconds=0)
        service.server = server
        yield service


@pytest.mark.parametrize("user", ["backup", "replica", "admin"])
def test_an_optional_user_does_not_exist_without_its_password(tmp_path, user):
    with Server(tmp_path, **{VARIABLES[user]: ""}) as server:
        assert until(lambda: answers(server.login("turnlog").ping))
        for password in ("", VARIABLES[user], PASSWORDS[user]):
            with pytest.raises(redis.AuthenticationError):
                redis.Redis(port=server.port, username=user, password=password, retry=None).ping()


@pytest.mark.full
def test_an_integrator_can_play_follow_and_read_results(secured):
    url = secured.server.url_for("integrator")
    with BlockingClient(url) as client:
        client.create("bots", "tiles", [{"bot": "random"}] * 2)
        *_, last = client.follow("bots")
        assert client.export("bots").count(b"\n") == last.version + 1
    plain = redis.Redis.from_url(url)
    plain.xgroup_create("turnlog:results", "mine", "0", mkstream=True)
    assert until(lambda: plain.xreadgroup("mine", "me", {"turnlog:results": ">"}))
    until(lambda: secured.store.events.archived(["bots"]))
    assert turnlog("rebuild", *secured.flags).returncode == 0


@pytest.mark.parametrize("user", ["integrator", "gateway"])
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
        "GET turnlog:seal-key",
        "HGETALL turnlog:{0}:names",
        "SCAN 0",
        "KEYS *",
    ],
)
def test_neither_an_integrator_nor_the_gateway_can_do_more(secured, user, command):
    with pytest.raises(redis.exceptions.NoPermissionError):
        secured.server.login(user).execute_command(*command.split())


def test_the_gateway_works_under_its_own_user(secured, tmp_path):
    http, url = f"127.0.0.1:{free_port()}", secured.server.url_for("gateway")
    variables = {"TURNLOG_REDIS": url, "TURNLOG_BACKEND_KEY": KEY}
    with Process(tmp_path / "log", "gateway", "--http", http, **variables) as gateway:
        wanted = {"game": "tiles", "seats": [{}, {}]}
        created = until(
            lambda: answers(
                lambda: httpx.post(f"http://{http}/api/matches", json=wanted, trust_env=False)
            )
        )
        assert created.status_code == 201
        with httpx.Client(base_url=f"http://{http}", trust_env=False) as site:
            assert site.post("/api/guests", json={"name": "Guest"}).status_code == 201
            match, [invitation, _] = map(created.json().get, ("match", "invitations"))
            read = site.post(f"/api/matches/{match}/invitation", json={"invitation": invitation})
            assert read.json()["expires"]
            assert site.get("/api/keys").json()["public_key"]
            assert Backend(site, "lobby").send("Observe", {"player": "ann"})["ok"]
    assert "s3cret" not in gateway.said()
    channel = "turnlog:{0}:updates:0:m"
    assert secured.server.login("gateway").execute_command("PUBSUB", "SHARDNUMSUB", channel)[1] == 0
    with pytest.raises(redis.exceptions.NoPermissionError):
        secured.server.login("integrator").get("turnlog:gateway:key")


@pytest.mark.full
@pytest.mark.parametrize("command", ["worker", "gateway", "status"])
def test_a_wrong_password_is_refused_and_never_shown(secured, command):
    done = turnlog(command, "--redis", f"redis://turnlog:wr0ng@{secured.server.address}")
    assert (done.returncode, secured.server.address in done.stderr, "wr0ng" in done.stderr) == (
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
    settings = [f"tls-port {port}", "tls-auth-clients no", *files]
    url = f"rediss://turnlog:{PASSWORDS['turnlog']}@127.0.0.1:{port}?ssl_ca_certs={tmp_path}/ca.pem"
    with Server(tmp_path / "server", *settings), Service(url, tmp_path) as service:
        worker = service.spawn("worker")
        assert service.quick_match("m").status == "finished"
        assert "started" in worker.said()
        assert "s3cret" not in worker.said()
