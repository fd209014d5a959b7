"""A role checks as it starts that the server has all that we need, as a managed one may not."""

import contextlib
import re
import socket
import socketserver
import threading

import pytest

from tests.support.servers import PASSWORDS, Server, turnlog
from tests.support.service import Service
from tests.support.topologies import LAZY_DISK, REPLICATING, replica_of
from tests.support.waiting import until
from turnlog.errors import TurnlogError
from turnlog.launch.embedded import free_port
from turnlog.launch.roles import new_role
from turnlog.roles.archiver import Archiver
from turnlog.roles.bots import Bots
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.operations.health import inspect_server


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("needs"), LAZY_DISK) as server:
        yield server


@contextlib.contextmanager
def proxy(server, pattern, replacement):
    """The URL of a proxy that changes the server's answers, as a managed service's does."""

    def relay(source, target, change):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 20):
                target.sendall(change(data))
            target.shutdown(socket.SHUT_RDWR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", server.port)) as far:
                threading.Thread(target=relay, args=(self.request, far, bytes)).start()
                relay(far, self.request, lambda data: re.sub(pattern, replacement, data))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,)).start()
        try:
            yield f"redis://turnlog:{PASSWORDS['turnlog']}@127.0.0.1:{listener.server_address[1]}"
        finally:
            listener.shutdown()


def test_the_shipped_server_lacks_nothing_and_is_left_unchanged(own_server):
    assert (inspect_server(own_server.url, "turnlog"), own_server.redis.dbsize()) == ([], 0)


@pytest.mark.parametrize(
    ("right", "need"),
    [
        ("info", "INFO"),
        ("time", "TIME"),
        ("eval", "Lua scripts"),
        ("evalsha", "Lua scripts"),
        ("xread", "streams"),
        ("xreadgroup", "streams"),
        ("xautoclaim", "streams"),
        ("blmove", "BLMOVE"),
        ("spublish", "sharded pub/sub"),
        ("ssubscribe", "sharded pub/sub"),
        ("pubsub|shardnumsub", "sharded pub/sub"),
        ("publish", "pub/sub"),
        ("subscribe", "pub/sub"),
    ],
)
def test_a_command_that_is_refused_is_named(own_server, right, need):
    own_server.redis.execute_command(
        *["ACL", "SETUSER", "poor", "reset", "on", ">x", "~*", "&*", "+@all", f"-{right}"]
    )
    with pytest.raises(TurnlogError, match=rf"needs: {need} \([^;]*'{re.escape(right)}'[^;]*$"):
        inspect_server(f"redis://poor:x@{own_server.address}", "turnlog")


def test_a_role_names_all_that_a_server_lacks_and_stops(tmp_path):
    hidden = [f"rename-command {name} hidden-{name}" for name in ("SSUBSCRIBE", "BLMOVE")]
    with Server(tmp_path, *hidden) as server:
        done = turnlog("worker", "--redis", server.url)
    assert done.returncode == 2
    assert "BLMOVE (unknown command 'BLMOVE'); sharded pub/sub (unknown command" in done.stderr


def test_wait_is_needed_once_there_is_a_replica(tmp_path):
    with Server(tmp_path / "primary", *REPLICATING, "rename-command WAIT hidden") as server:
        [warning] = inspect_server(server.url, "turnlog")
        assert "lacks WAIT" in warning
        with replica_of(server, tmp_path / "replica"):
            until(lambda: server.redis.info()["slave0"]["state"] == "online")
            assert inspect_server(server.url, "turnlog", waits=False) == [warning]
            with pytest.raises(TurnlogError, match="needs: WAIT"):
                inspect_server(server.url, "turnlog")


def test_a_primary_that_has_just_become_a_replica_is_not_said_to_lack_wait(tmp_path):
    with (
        Server(tmp_path / "new", *REPLICATING) as new,
        replica_of(new, tmp_path / "old") as old,
    ):
        assert inspect_server(old.url, "turnlog") == []


def test_a_role_waits_for_a_server_that_has_gone_since_the_check(tmp_path):
    with Server(tmp_path, LAZY_DISK) as server, Service(server.url, tmp_path) as service:
        server.kill()
        for kind in (Worker, Effects, Projector, Bots, Matchmaker, Archiver):
            role = new_role(kind, service.store, service.settings)
            role.turn(role.keep_leases)
            health = role.health
            assert (health.fatal, health.problem(), health.working()) == (None, None, False)


@pytest.mark.parametrize(
    ("field", "said"),
    [
        (b"maxmemory_policy", ["maxmemory-policy"]),
        (b"aof_enabled", ["persists"]),
        (b"connected_slaves", ["replicas"]),
        (b"redis_version", []),
    ],
)
def test_a_field_that_info_leaves_out_is_named(own_server, field, said):
    with proxy(own_server, field, b"x" * len(field)) as url:
        warnings = inspect_server(url, "turnlog")
    assert all(word in warning for word, warning in zip(said, warnings, strict=True))


def test_a_server_that_hides_its_policy_and_has_evicted_is_refused(tmp_path):
    with Server(tmp_path, LAZY_DISK, "maxmemory-policy allkeys-lru") as server:
        server.redis.set("large", "x" * 4_000_000)
        server.redis.config_set("maxmemory", 3_000_000)
        with (
            proxy(server, b"maxmemory_policy", b"x" * 16) as url,
            pytest.raises(TurnlogError, match="evicts"),
        ):
            inspect_server(url, "turnlog")


def test_a_server_that_has_slots_and_does_not_say_so_is_refused(tmp_path):
    settings = ["cluster-enabled yes", f"cluster-port {free_port()}"]
    with Server(tmp_path, *settings) as server:
        server.redis.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        with (
            proxy(server, rb"\$7\r\ncluster", b"$10\r\nstandalone") as url,
            pytest.raises(TurnlogError, match=r"needs: commands across slots"),
        ):
            inspect_server(url, "turnlog")
