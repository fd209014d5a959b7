"""What load balancers, probes and proxies need of the gateway, and what it keeps from visitors."""

import socket
import sys

import pytest
from structlog.testing import capture_logs

from tests.services.gateway.test_gateway import bearer, code, create, heard, line, seated
from tests.support.waiting import until
from turnlog.errors import TurnlogError
from turnlog.gateway.app import Gateway
from turnlog.gateway.settings import GatewaySettings
from turnlog.store.logs.event_store import EventStore


def test_head_is_get_without_a_body(gateway):
    http = gateway()
    for path in ("/", "/app.js", "/api/games", "/api/matches/none", "/healthz"):
        whole = http.get(path)
        head = http.head(path)
        assert (head.status_code, head.content) == (whole.status_code, b"")
        assert head.headers.get("content-length") == whole.headers.get("content-length")


def test_a_wrong_method_is_a_405_that_lists_the_right_ones(gateway):
    http = gateway()
    for method, path, allowed in [
        ("POST", "/", "GET, HEAD, OPTIONS"),
        ("POST", "/healthz", "GET, HEAD"),
        ("PUT", "/api/matches", "GET, HEAD, OPTIONS, POST"),
        ("GET", "/api/replays", "OPTIONS, POST"),
        ("GET", "/api/socket", ""),
    ]:
        refused = http.request(method, path)
        assert (code(refused), refused.headers["allow"]) == ((405, "method_not_allowed"), allowed)


def test_a_401_names_its_scheme(gateway):
    refused = gateway().get("/api/me")
    assert (refused.status_code, refused.headers["www-authenticate"][:6]) == (401, "Bearer")


def test_a_name_that_no_file_can_have_is_not_found(gateway):
    http = gateway()
    assert code(http.get("/%00")) == code(http.get("/" + "é" * 200)) == (404, "not_found")


@pytest.mark.full
def test_an_idle_connection_outlasts_a_load_balancers_minute(gateway):
    http = gateway()
    with socket.create_connection((http.base_url.host, http.base_url.port), 61) as idle:
        idle.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: any\r\n\r\n")
        assert idle.recv(4096).startswith(b"HTTP/1.1 200")
        with pytest.raises(TimeoutError):
            idle.recv(1)


def test_a_probe_needs_no_known_host_has_no_limit_and_learns_no_cause(gateway, monkeypatch):
    http, probe = gateway(requests_per_second=1), {"Host": "10.1.2.3:8390"}
    until(lambda: http.get("/api/keys").status_code == 429)
    assert http.get("/healthz", headers=probe).json() == {"ok": True}
    assert code(http.get("/", headers=probe)) == (403, "forbidden")
    monkeypatch.setattr("turnlog.client.Client.problem", "refused by redis.internal:6379")
    sick = until(lambda: (seen := http.get("/healthz", headers=probe)).is_error and seen)
    assert (sick.status_code, "redis.internal" in sick.text) == (503, False)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"signing_key": "short"}, "32 characters"),
        ({"signing_key": "-----BEGIN PUBLIC KEY-----\nAAAA\n-----END PUBLIC KEY-----"}, "sign"),
        ({"signing_key": "ssh-ed25519 " + "A" * 40}, "cannot sign"),
        ({"signing_key": "\udcff" * 40}, "UTF-8"),
        ({"trusted_proxies": "10.0.0.0/8, ingress"}, "'ingress'"),
    ],
)
def test_a_setting_that_cannot_work_stops_the_start(settings, cause):
    with pytest.raises(TurnlogError, match=cause):
        Gateway("redis://127.0.0.1:1", "turnlog", GatewaySettings(**settings))


@pytest.mark.parametrize(("trusted", "warnings"), [(None, 1), ("10.0.0.1", 1), ("127.0.0.0/8", 0)])
def test_a_proxy_that_is_not_trusted_is_reported_once(gateway, trusted, warnings):
    http = gateway(trusted_proxies=trusted)
    with capture_logs() as logs:
        http.get("/api/keys")
        for visitor in ("192.0.2.1", "192.0.2.2"):
            http.get("/api/keys", headers={"X-Forwarded-For": visitor})
    named = [each["proxy"] for each in logs if "--trusted-proxies" in each["event"]]
    assert named == ["127.0.0.1"] * warnings


def test_the_cause_of_a_failure_is_kept_from_visitors(gateway, monkeypatch):
    http = gateway()
    path, [token, _] = seated(http)
    http.post(f"{path}/commands", json={"command": {"type": "Resign"}}, headers=bearer(token))

    def fail(*_):
        raise TurnlogError("no file at /srv/archive")

    monkeypatch.setattr(EventStore, "log", fail)
    failed = http.get(f"{path}/log")
    assert (code(failed), "/srv" in failed.text) == ((500, "internal"), False)


def test_a_replays_warnings_are_kept_from_visitors(gateway, monkeypatch):
    monkeypatch.setenv("PYTHONVERBOSE", "1")
    refused = gateway().post("/api/replays", content=b"no log")
    assert "not a turnlog log" in refused.text
    assert sys.base_prefix not in refused.text


def test_a_token_that_has_lapsed_does_not_stop_a_match_from_being_created(gateway):
    http = gateway()
    http.headers.update(bearer("lapsed"))
    assert create(http).status_code == 201


def test_a_void_shows_on_the_route_the_socket_and_the_log(gateway, service):
    http = gateway()
    path, [token, _] = seated(http)
    http.post(f"{path}/commands", json={"command": {"type": "Resign"}}, headers=bearer(token))

    def shown():
        with line(http, path) as opened:
            followed = heard(opened, "update")["state"]["voided"]
        header = http.get(f"{path}/log").headers.get("Turnlog-Voided")
        return http.get(path).json()["voided"], followed, header

    assert shown() == (False, False, None)
    void = {"type": "VoidMatch", "reason": "cheating"}
    service.client.send(path.rpartition("/")[2], void).unwrap()
    assert shown() == (True, True, "true")
