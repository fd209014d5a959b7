"""The server fills up, loses its data, fails over or takes a right away, under running roles."""

import contextlib
import socket
import threading

import httpx
import pytest

from tests.support.servers import Server, turnlog
from tests.support.service import Service
from tests.support.topologies import REPLICATING, replica_of
from tests.support.waiting import until
from turnlog.launch.embedded import free_port
from turnlog.roles import health
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker

KEEP = {"type": "KeepHand"}
TILES = {"game": "tiles", "seats": [{}, {}]}


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "server", *REPLICATING) as own:
        yield own


@pytest.mark.full
@pytest.mark.parametrize("outage_seconds", [0.5, 10])
def test_nobody_forfeits_for_a_server_that_was_full(server, bare, outage_seconds):
    bare.run(Worker, Effects, outage_seconds=outage_seconds)
    [deadline, _] = bare.client.create("m", "tiles", clock={"move_seconds": 2}).deadlines
    server.redis.config_set("maxmemory", 1)
    until(lambda: bare.store.clock.now() > deadline + 500)
    server.redis.config_set("maxmemory", 0)
    assert until(lambda: bare.commits("m")[1:])[0]["command"] == {"type": "RestartClocks"}
    assert until(lambda: bare.client.observe("m").result).reason == "timeout"


def test_after_a_flush_running_roles_halt_and_a_recovery_brings_all_back(server, service, gateway):
    gateway()
    key = service.redis.get(service.keys.gateway("key"))
    ended = service.quick_match("old")
    service.projected()
    worker = service.spawn("worker")
    until(lambda: "started" in worker.said())
    server.redis.flushall()
    assert (worker.popen.wait(60), "turnlog recover" in worker.said()) == (2, True)
    until(lambda: turnlog("recover", *service.flags).returncode == 0)
    assert service.redis.hget(service.keys.meta, "partitions") == b"4"
    assert service.redis.get(service.keys.gateway("key")) == key
    service.run(Worker, Projector)
    assert service.client.observe("old").head == ended.head
    http = gateway()
    assert http.post("/api/matches", json=TILES).status_code == 201
    head = service.quick_match("m").head
    assert service.log("m").verify([head]).ok


@pytest.mark.parametrize("count", [2, 8])
def test_on_replaced_data_a_role_stops_and_the_client_follows(server, bare, count):
    worker = bare.spawn("worker")
    bare.client.create("m", "tiles")
    next(bare.client.follow("m"))
    replacing = server.redis.pipeline().flushall()
    replacing.hset(
        bare.keys.meta, mapping={"partitions": count, "format": 1, "layout": 2}
    ).execute()
    assert worker.popen.wait(60) == 2
    assert f"it now has {count} partitions and this process serves 4" in worker.said()
    bare.flags = ["--redis", bare.url, "--namespace", bare.namespace]  # Without the old archive.
    bare.spawn("worker")
    for match in (f"m{number}" for number in range(12)):
        bare.client.create(match, "tiles")
        updates = bare.client.follow(match)
        next(updates)
        bare.client.send(match, KEEP, seat=0)
        assert next(updates).version == 2


class OneAddress(contextlib.AbstractContextManager):
    """A port whose new connections go to whichever server is `primary`, as with a DNS name."""

    def __init__(self, primary):
        self.primary = primary
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = primary.url.replace(str(primary.port), str(self._listener.getsockname()[1]))
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self._listener.accept()[0]:
                far = socket.create_connection(("127.0.0.1", self.primary.port))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with source, contextlib.suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *_):
        self._listener.close()


class TestBehindOneAddress:
    @pytest.fixture
    def bare(self, server, tmp_path):
        with (
            replica_of(server, tmp_path / "replica") as replica,
            OneAddress(server) as address,
            Service(address.url, tmp_path) as service,
        ):
            service.address, service.replica = address, replica
            yield service

    def test_every_connection_follows_a_failover(self, server, service, gateway):
        http = gateway()
        assert http.post("/api/matches", json=TILES).status_code == 201
        server.redis.execute_command("FAILOVER")
        until(lambda: server.redis.info()["role"] == "slave")
        until(lambda: server.redis.info()["master_failover_state"] == "no-failover")
        service.address.primary = service.replica
        assert http.post("/api/matches", json=TILES).status_code == 201
        service.client.create("m", "tiles", clock={"move_seconds": 1})
        until(lambda: service.client.observe("m").result)
        until(lambda: service.client.query("GetStats")["games"])


@pytest.mark.parametrize("right", ["xread", "evalsha", "zadd", "xadd"])
def test_a_worker_that_lacks_a_right_says_so_and_damages_nothing(server, bare, monkeypatch, right):
    monkeypatch.setattr(health, "RECOVERY_SECONDS", 1)
    [worker] = bare.run(Worker).roles
    bare.client.create("m", "tiles")
    keep = b'{"id":"k","match":"m","seat":0,"reply_to":"me","command":{"type":"KeepHand"}}'
    server.redis.execute_command("ACL", "SETUSER", "turnlog", f"-{right}")
    if right == "xread":  # A read that is already waiting would still get the command.
        until(worker.health.problem)
    server.redis.xadd(bare.keys_of("m").commands, {"body": keep})
    assert until(worker.health.problem)
    until(
        lambda: "permission" in worker.health.problem() or "may not run" in worker.health.problem()
    )
    assert len(bare.commits("m")) == 1
    server.redis.execute_command("ACL", "SETUSER", "turnlog", f"+{right}")
    assert bare.replies("me")[0]["version"] == len(bare.commits("m")) == 2
    until(lambda: worker.health.problem() is None)


@pytest.mark.parametrize(
    ("name", "right"), [("effects", "blmove"), ("projector", "xreadgroup"), ("gateway", "xread")]
)
def test_the_health_check_names_a_missing_right(server, bare, name, right):
    address = f"127.0.0.1:{free_port()}"
    process = bare.spawn(name, "--metrics", address, TURNLOG_HTTP=f"127.0.0.1:{free_port()}")
    until(lambda: "started" in process.said())
    server.redis.execute_command("ACL", "SETUSER", "turnlog", f"-{right}")
    with httpx.Client(base_url=f"http://{address}", trust_env=False) as probe:
        answer = until(lambda: (got := probe.get("/health")).status_code == 503 and got)
    assert right in answer.text
    assert "waiting for the server" not in process.said()
