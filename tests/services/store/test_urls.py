"""The forms of a server's URL."""

import tempfile

import httpx
import pytest

from tests.support.servers import PASSWORDS, Server, turnlog
from tests.support.service import Service
from tests.support.topologies import SENTINEL_PASSWORD, Sentinels
from tests.support.waiting import until
from turnlog.errors import TurnlogError
from turnlog.launch.embedded import free_port
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.server.connection import connect
from turnlog.store.server.urls import parse, without_password


@pytest.mark.parametrize(
    ("url", "shown", "password"),
    [
        ("redis://u:hush%23%2F%3F%40@a:1/2", "redis://a:1/2", "hush#/?@"),
        ("redis://u:hush@hush@a:1", "redis://a:1", "hush@hush"),
        ("redis://u:hush,1@a:1,b:2", "redis://a:1,b:2", "hush,1"),
        ("redis://:hush@[::1]:1,[::1]:2", "redis://[::1]:1,[::1]:2", "hush"),
        ("rediss://a:1?password=hush@&ssl_ca_certs=/a@b", "rediss://a:1", "hush@"),
        ("redis+sentinel://:hush@a,b/m?sentinel_password=hush@", "redis+sentinel://a,b/m", "hush"),
        ("unix://u:hush@/run/redis.sock?db=1", "unix:///run/redis.sock", "hush"),
        ("unix:///run/a@b.sock?password=hush", "unix:///run/a@b.sock", "hush"),
    ],
)
def test_a_password_is_read_and_not_shown(url, shown, password):
    assert (without_password(url), parse(url).options["password"]) == (shown, password)


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        *((f"redis://u:{n}{c}hush@a:1", "percent-encode") for c in "#/?" for n in ("hush", 1)),
        ("redis://u:1?hush=hush@a:1", "percent-encode"),
        ("unix://u:hush/hush@/run/redis.sock", "percent-encode"),
        ("redis+sentinel://a/main?sentinel_password=hush#hush", "percent-encode"),
        ("redis://u:hush", "use redis://"),
        ("redis://u:hush@a:1,b:port", "use redis://"),
        ("redis://u:hush@a:1?db=first", "use redis://"),
        ("redis+sentinel://u:hush@a:1", "use redis://"),
        ("unix://u:hush@redis.sock", "use redis://"),
        ("http://u:hush@a:1", "use redis://"),
        ("u:hush@a:1", "use redis://"),
    ],
)
def test_a_bad_url_gets_advice_and_is_not_shown(url, advice):
    with pytest.raises(TurnlogError, match=advice) as refusal:
        parse(url)
    assert "hush" not in f"{refusal.value} {without_password(url)}"


def test_several_servers_that_are_no_cluster_are_refused(tmp_path):
    with Server(tmp_path) as server, pytest.raises(TurnlogError, match="not a Cluster"):
        connect(f"{server.url},127.0.0.1:{free_port()}")


@pytest.mark.full
def test_a_mistake_in_a_sentinels_url_is_named(tmp_path):
    with Sentinels(tmp_path) as servers:
        plain = f"redis://:{SENTINEL_PASSWORD}@{servers.sentinel.address}"
        assert "is a sentinel" in turnlog("status", "--redis", plain).stderr
        said = turnlog("status", "--redis", servers.url.partition("?")[0]).stderr
    assert "AuthenticationError" in said
    assert "ConnectionPool" not in said


@pytest.mark.full
def test_roles_commands_the_client_and_the_gateway_work_over_a_unix_socket(tmp_path):
    with (
        tempfile.TemporaryDirectory() as short,  # A socket's path holds about 100 characters.
        Server(tmp_path, f"unixsocket {short}/socket"),
        Service(f"unix://turnlog:{PASSWORDS['turnlog']}@{short}/socket", tmp_path) as service,
    ):
        service.run(Worker, Effects, Projector)
        address = f"127.0.0.1:{free_port()}"
        gateway = service.spawn("gateway", "--http", address)
        service.client.create("m", "tiles")
        next(updates := service.client.follow("m"))
        assert turnlog("abort", "m", *service.flags).returncode == 0
        assert next(updates).result
        until(lambda: "started" in gateway.said())
        assert httpx.get(f"http://{address}/api/matches/m", trust_env=False).status_code == 200
