"""One address cannot take the gateway, and a class behind one address can use it."""

import contextlib
import itertools
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest

from tests.services.gateway.test_gateway import bearer, code, create, heard, line, move, seated
from tests.services.gateway.test_players import guest
from tests.support.waiting import until
from turnlog.files import MIB
from turnlog.gateway.admission import buffers, limits
from turnlog.gateway.host import Host
from turnlog.gateway.routes import replays
from turnlog.gateway.settings import GatewaySettings
from turnlog.gateway.site import WEB
from turnlog.roles.bots import Bots

PROXIED = {"trusted_proxies": "127.0.0.1"}


def at(number):
    return {"X-Forwarded-For": f"192.0.2.{number}"}


@pytest.fixture
def no_time_passes(monkeypatch):
    """Allowances do not refill, so that a slow machine gains a caller nothing."""
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 1.0))


def admitted(send):
    return next(count for count in itertools.count() if send().status_code == 429)


def tiny_log(http):
    path, [token, _] = seated(http)
    http.post(f"{path}/commands", json={"command": {"type": "Resign"}}, headers=bearer(token))
    return http.get(f"{path}/log").content


@pytest.mark.full
def test_a_class_of_thirty_plays_from_one_address_by_default(service, gateway, no_time_passes):
    service.run(Bots)
    http, all_seated = gateway(), threading.Barrier(30, timeout=600)
    files = [f"/{path.relative_to(WEB)}" for path in WEB.rglob("*") if path.is_file()]
    table = WEB.parents[1] / "fronts/hexwar/table"
    files += (f"/tables/hexwar/{path.relative_to(table)}" for path in table.rglob("*.*s"))

    def get(path, **options):
        return http.get(path, **options).raise_for_status()

    allowance = limits.Limits(GatewaySettings())
    for path in ("/", *files):
        get(path)
        for _ in range(30):
            allowance.spend_on_file("the school")

    def pupil(number):
        for path in ("/api/games", "/api/matches", "/api/games/tiles"):
            get(path)
        token = guest(http, f"Pupil {number}").raise_for_status().json()["token"]
        get("/api/me", headers=bearer(token))
        wanted = {"game": "tiles", "seats": [{}, {"bot": "random"}]}
        made = http.post("/api/matches", json=wanted, headers=bearer(token)).raise_for_status()
        path = f"/api/matches/{made.json()['match']}"
        get(f"{path}?since=0&until=1")
        joining = {"invitation": made.json()["invitations"][0], "player_token": token}
        seat = http.post(f"{path}/join", json=joining).raise_for_status().json()["token"]
        with line(http, None) as own, line(http, path, {"token": seat}) as table:
            own.send(json.dumps({"type": "follow_me", "token": token}))
            heard(own, "update")
            all_seated.wait()
            state, moved = heard(table, "update")["state"], 0
            while moved < 5 and not state.get("result"):
                if state["legal"] and state["waiting"] == [0]:
                    table.send(json.dumps({"type": "move", "command": state["legal"][0]}))
                    moved += 1
                while (message := json.loads(table.recv(60)))["type"] != "update":
                    assert message["reply"]["ok"]
                state = message["state"]
            return moved

    with ThreadPoolExecutor(30) as threads:
        pupils = [threads.submit(pupil, number) for number in range(30)]
        try:
            assert min(each.result() for each in as_completed(pupils)) >= 3
        finally:
            all_seated.abort()


@pytest.mark.full
def test_a_request_is_charged_by_what_it_costs(gateway, no_time_passes):
    http, numbers = gateway(requests_per_second=6, **PROXIED), itertools.count(1)

    def from_a_new_address(send):
        http.headers.update(at(next(numbers)))
        return admitted(send)

    def check(text):
        return http.post("/api/games/duel/check", json={"brings": {"deck": text}})

    plain = from_a_new_address(lambda: http.get("/api/keys"))
    assert plain in (60, 61)
    assert from_a_new_address(lambda: create(http)) == 20
    assert from_a_new_address(lambda: create(http, options={"mode": "9x9"})) == 5
    assert from_a_new_address(lambda: check("x")) == 15
    assert from_a_new_address(lambda: check("x" * 30_000)) == 2
    assert from_a_new_address(lambda: http.get("/icon.svg")) in (300, 301)
    assert http.get("/api/keys").is_success


def test_one_player_gets_half_of_an_address_and_more_guests_get_no_more(gateway, no_time_passes):
    http = gateway(requests_per_second=4, **PROXIED)
    tokens = [guest(http).json()["token"] for _ in range(3)]
    shares = [
        admitted(lambda token=token: http.get("/api/me", headers=bearer(token) | at(1)))
        for token in tokens
    ]
    assert shares == [21, 20, 0]


def test_a_seats_socket_gets_half_of_an_address(gateway, no_time_passes):
    http = gateway(requests_per_second=4, **PROXIED)
    path, [token, _] = seated(http)
    with line(http, path, {"token": token}, additional_headers=at(1)) as opened:
        for _ in range(25):
            move(opened, "KeepHand")
        refusals = [heard(opened, "reply")["reply"].get("error") or {} for _ in range(25)]
    assert [each.get("code") for each in refusals].count("rate_limited") == 6
    assert http.get("/api/keys", headers=at(1)).is_success


def test_matches_count_against_their_player_within_the_bound_of_their_address(gateway):
    http = gateway(matches_per_player=2, matches_per_address=5)
    shares = []
    for token in [guest(http).json()["token"] for _ in range(4)]:
        http.headers.update(bearer(token))
        shares.append(admitted(lambda: create(http)))
    assert shares == [2, 2, 1, 0]


def test_matches_between_bots_have_a_small_limit_of_their_own(gateway, service):
    http, bots = gateway(), [{"bot": "search"}] * 2
    matches = [create(http, seats=bots).json()["match"] for _ in range(4)]
    assert code(create(http, seats=bots)) == (429, "rate_limited")
    assert create(http, seats=[{}, bots[0]]).is_success
    assert service.store.origins.of(matches[0]) == b"127.0.0.1"
    service.client.send(matches[0], {"type": "Resign"}, seat=0).unwrap()
    assert create(http, seats=bots).is_success


@pytest.mark.full
def test_ten_replays_at_once_are_all_served_and_another_address_does_not_wait(gateway, monkeypatch):
    monkeypatch.setattr(replays, "WAITING_SECONDS", 600)
    monkeypatch.setattr(replays, "BURST_SECONDS", 600)
    http, served = gateway(**PROXIED), []
    log = tiny_log(http)

    def replay(address):
        http.post("/api/replays", content=log, headers=at(address), timeout=600).raise_for_status()
        served.append(address)

    with ThreadPoolExecutor(10) as threads:
        asked = [threads.submit(replay, 1) for _ in range(10)]
        until(lambda: served)
        replay(2)
    assert [each.exception() for each in asked] == [None] * 10
    assert served.index(2) < 5


@pytest.mark.full
def test_replays_are_limited_in_size_and_charged_by_their_time(gateway, monkeypatch):
    monkeypatch.setattr(replays, "ANSWER_LIMIT", 1000)
    monkeypatch.setattr(replays, "SHARE", 0.00001)
    http = gateway(**PROXIED)
    log = tiny_log(http)
    assert code(http.post("/api/replays", content=log)) == (413, "too_large")
    assert code(http.post("/api/replays", content=log)) == (429, "rate_limited")
    assert code(http.post("/api/replays", content=log, headers=at(1))) == (413, "too_large")


@pytest.fixture
def long_log(monkeypatch):
    """The path of a log that is far longer than a connection's buffers."""
    export = Host.export

    async def padded(*arguments):
        log, is_voided = await export(*arguments)
        return log.ljust(20 * MIB), is_voided

    monkeypatch.setattr(Host, "export", padded)
    return lambda http: f"/api/matches/{json.loads(tiny_log(http).splitlines()[0])['match']}/log"


@contextlib.contextmanager
def left_unread(http, request, address):
    with socket.create_connection((http.base_url.host, http.base_url.port), 60) as caller:
        head = f"{request}\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.{address}\r\n\r\n"
        caller.sendall(head.encode())
        yield caller


@pytest.mark.full
def test_an_address_with_an_unread_answer_gets_no_other_long_one_until_it_is_dropped(
    gateway, long_log, monkeypatch
):
    http = gateway(**PROXIED)
    path = long_log(http)
    with left_unread(http, f"GET {path} HTTP/1.1", 1) as caller:
        assert caller.recv(12) == b"HTTP/1.1 200"
        assert code(http.get(path, headers=at(1))) == (429, "rate_limited")
        assert http.get("/api/games", headers=at(1)).is_success
        assert len(http.get(path, headers=at(2)).content) == 20 * MIB
    monkeypatch.setattr(buffers, "STALLED_SECONDS", 2)
    with left_unread(http, f"GET {path} HTTP/1.1", 3) as caller:
        assert caller.recv(12) == b"HTTP/1.1 200"
        until(lambda: http.get(path, headers=at(3)).is_success)
        assert len(caller.makefile("rb").read()) < 20 * MIB


def test_when_memory_is_full_an_unread_answer_gives_way(gateway, long_log, monkeypatch):
    monkeypatch.setattr(buffers, "IN_ALL", 30 * MIB)
    monkeypatch.setattr(buffers, "STALLED_SECONDS", 600)
    http = gateway(**PROXIED)
    path = long_log(http)
    with left_unread(http, f"GET {path} HTTP/1.1", 1) as caller:
        assert caller.recv(12) == b"HTTP/1.1 200"
        assert len(http.get(path, headers=at(2)).content) == 20 * MIB
        assert len(caller.makefile("rb").read()) < 20 * MIB


def test_an_upload_that_stalls_is_given_up(gateway, monkeypatch):
    monkeypatch.setattr(buffers, "STALLED_SECONDS", 0.2)
    with left_unread(gateway(), "POST /api/replays HTTP/1.1\r\nContent-Length: 9", 1) as caller:
        assert caller.recv(12) == b"HTTP/1.1 503"


def test_no_match_that_the_gateway_creates_rates_a_guest(gateway):
    http = gateway()
    path, _ = seated(http, rated=True)
    assert http.get(f"{path}?since=0&until=1").json()["events"][0]["rate_guests"] is False
