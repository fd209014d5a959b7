"""What --metrics serves: /live fails only when a restart would help."""

import contextlib
import socket

import httpx
import pytest

from tests.support.servers import Server
from tests.support.service import Service
from tests.support.stepping import ManualClock
from tests.support.waiting import until
from turnlog.gateway.app import Gateway
from turnlog.gateway.settings import GatewaySettings
from turnlog.launch.embedded import free_port
from turnlog.roles.health import Health
from turnlog.roles.worker import Worker
from turnlog.runtime import metrics


@contextlib.contextmanager
def probing(problem, host="127.0.0.1"):
    address = f"{host}:{free_port()}"
    with (
        metrics.serving(address, problem),
        httpx.Client(base_url=f"http://{address}", trust_env=False) as probe,
    ):
        yield probe


def test_a_worker_whose_replicas_are_away_is_unhealthy_but_alive(tmp_path):
    with Server(tmp_path) as server, Service(server.url, tmp_path, replicas=1) as service:
        [worker] = service.run(Worker).roles
        service.post(b"waiting")
        with probing(worker.health.problem) as probe:
            until(lambda: "replicas" in probe.get("/health").text)
            assert probe.get("/live").status_code == 200
            until(lambda: "\nturnlog_unhealthy 1.0" in probe.get("/metrics").text)


@pytest.mark.full
def test_a_worker_that_lacks_a_right_stays_alive_however_long_it_fails(tmp_path, monkeypatch):
    with Server(tmp_path) as server, Service(server.url, tmp_path) as service:
        [worker] = service.run(Worker).roles
        server.redis.execute_command("ACL", "SETUSER", "turnlog", "-xread")
        with probing(worker.health.problem) as probe:
            until(lambda: "xread" in probe.get("/health").text)
            monkeypatch.setattr("turnlog.roles.health.STALLED_SECONDS", 3)
            until(worker.health.stalled)
            assert probe.get("/live").status_code == 200


def test_a_loop_that_fails_and_then_hangs_is_not_alive():
    health = Health("worker", clock := ManualClock())
    health.watch(["loop"])
    with probing(health.problem) as probe:
        for _ in range(3):
            clock.time += 20_000
            health.failed("loop", KeyError())
        assert (probe.get("/health").status_code, probe.get("/live").status_code) == (503, 200)
        clock.time += 31_000
        assert probe.get("/live").status_code == 503


def test_a_worker_whose_loop_has_stalled_is_not_alive(bare, monkeypatch):
    [worker] = bare.run(Worker).roles
    one, other = socket.socketpair()
    with one, other, probing(worker.health.problem) as probe:
        assert probe.get("/live").status_code == 200
        monkeypatch.setattr("turnlog.roles.health.STALLED_SECONDS", 0.5)
        monkeypatch.setattr(bare.store.commands, "read", lambda *_: one.recv(1))
        until(lambda: probe.get("/live").status_code == 503)


def test_a_gateway_whose_event_loop_does_not_turn_is_not_alive(bare, monkeypatch):
    with probing(Gateway(bare.url, bare.namespace, GatewaySettings()).problem) as probe:
        assert probe.get("/live").status_code == 200
        monkeypatch.setattr("turnlog.gateway.app.STALLED_SECONDS", 0)
        assert probe.get("/live").status_code == 503


def test_metrics_are_served_over_ipv6_and_tell_fast_commits_apart():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with probing(lambda: None, "[::1]") as probe:
        served = probe.get("/metrics").text
    assert 'turnlog_commit_seconds_bucket{le="0.00025"}' in served
    assert "\nturnlog_unhealthy 0.0" in served
