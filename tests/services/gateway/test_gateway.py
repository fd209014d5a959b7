import contextlib
import json
import socket
import time

import jwt
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from tests.support.waiting import until
from turnlog.client.backlog import Backlog
from turnlog.fronts import front_for
from turnlog.gateway.admission import limits
from turnlog.gateway.following import websocket
from turnlog.runtime import metrics

KEEP = {"command": {"type": "KeepHand"}}
KEY = "k" * 32


def create(http, **fields):
    return http.post("/api/matches", json={"game": "tiles", "seats": [{}, {}]} | fields)


def seated(http, **fields):
    """A match's address, and each seat's token."""
    created = create(http, **fields).json()
    path = f"/api/matches/{created['match']}"
    joins = (
        http.post(f"{path}/join", json={"invitation": each}) for each in created["invitations"]
    )
    return path, [join.json()["token"] for join in joins]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def code(response):
    return response.status_code, response.json()["error"]["code"]


@contextlib.contextmanager
def line(http, path, fields=None, **options):
    """A socket that follows the match at this path, or says nothing if there is none."""
    with connect(
        f"ws://{http.base_url.netloc.decode()}/api/socket", proxy=None, **options
    ) as opened:
        if path:
            follow(opened, path, **fields or {})
        yield opened


def follow(opened, path, **fields):
    opened.send(json.dumps({"type": "follow", "match": path.rpartition("/")[2], **fields}))


def move(opened, kind, **fields):
    opened.send(json.dumps({"type": "move", "command": {"type": kind, **fields}}))


def heard(opened, kind):
    while (message := json.loads(opened.recv(60)))["type"] != kind:
        pass
    return message


def test_a_token_is_good_for_one_seat_of_one_match_on_any_copy(gateway):
    http, other_copy = gateway(), gateway()
    path, tokens = seated(http)
    elsewhere, _ = seated(http)
    assert other_copy.get(path, headers=bearer(tokens[1])).json()["view"]["seat"] == 1
    assert http.post(f"{path}/commands", json=KEEP, headers=bearer(tokens[1])).json()[
        "waiting"
    ] == [0]
    assert code(
        http.post(f"{path}/commands", json=KEEP | {"seat": 0}, headers=bearer(tokens[1]))
    ) == (400, "malformed")
    assert code(http.get(elsewhere, headers=bearer(tokens[1]))) == (403, "forbidden")
    assert code(http.get(path, headers=bearer(tokens[1][:-3] + "AAA"))) == (401, "unauthorized")
    assert code(http.post(f"{path}/commands", json=KEEP)) == (401, "unauthorized")
    spectator = http.get(path).json()
    assert (spectator["view"]["hand"], spectator["legal"]) == ([], [])


def test_an_invitation_takes_its_seat_once_and_is_no_seat_token(gateway):
    http = gateway()
    created = create(http).json()
    path, invitation = f"/api/matches/{created['match']}", created["invitations"][0]
    joining = {"invitation": invitation, "attempt": "a" * 16}
    assert [http.post(f"{path}/join", json=joining).status_code for _ in range(2)] == [200, 200]
    assert code(http.post(f"{path}/join", json={"invitation": invitation})) == (409, "seat_taken")
    assert code(http.get(path, headers=bearer(invitation))) == (401, "unauthorized")


def test_what_belongs_to_the_back_end_is_refused(gateway):
    http = gateway()
    path, [token, _] = seated(http)
    for kind in ("AbortMatch", "CreateMatch", "JoinMatch"):
        assert code(
            http.post(f"{path}/commands", json={"command": {"type": kind}}, headers=bearer(token))
        ) == (403, "forbidden")
    assert code(http.get(f"{path}/log")) == (403, "forbidden")
    assert (
        code(create(http, seed="s"))
        == code(create(http, seats=[{"player": "p"}, {}]))
        == (403, "forbidden")
    )
    assert create(http, seed="s", seats=[{}, {"bot": "random"}]).status_code == 201


def test_a_rated_name_comes_only_from_a_token_that_the_back_end_signed(gateway):
    http = gateway(signing_key=KEY)
    created = create(http).json()
    path = f"/api/matches/{created['match']}"

    def join(key=KEY, expires=60, **more):
        claims = {"sub": "champion", "aud": "turnlog:player", "exp": time.time() + expires}
        body = {
            "invitation": created["invitations"][0],
            "player_token": jwt.encode(claims, key, "HS256"),
        }
        return http.post(f"{path}/join", json=body | more)

    assert code(join("x" * 32)) == code(join(expires=-60)) == (401, "unauthorized")
    assert code(join(player_token=None, brings={"player": "champion"})) == (403, "forbidden")
    assert join().status_code == 200
    assert http.get(f"{path}?since=1").json()["events"][0]["player"] == "champion"


def test_the_signing_key_is_generated_and_kept(gateway, service):
    gateway()
    key = service.redis.get(service.keys.gateway("key"))
    gateway()
    assert (len(key), service.redis.get(service.keys.gateway("key"))) == (64, key)


def test_host_and_origin_are_checked_and_pages_carry_a_policy(gateway):
    http = gateway(allowed_hosts="games.example")
    assert "default-src 'none'" in http.get("/").headers["content-security-policy"]
    assert http.get("/", headers={"Host": "games.example"}).status_code == 200
    assert code(http.get("/", headers={"Host": "other.example"})) == (403, "forbidden")
    assert code(http.get("/api/games", headers={"Origin": "http://other.example"})) == (
        403,
        "forbidden",
    )
    with pytest.raises(InvalidStatus, match="403"), line(http, None, origin="http://other.example"):
        pass


def test_bad_requests_get_clear_refusals(gateway):
    http = gateway()
    assert code(create(http, title="x" * 70_000)) == (413, "too_large")
    assert code(create(http, options={"mode": "9x9"})) == (400, "invalid_setup")
    for body in (b"{", b"[" * 30_000, b"\xff", b'{"game": 1}', b'{"game": "\xff", "seats": []}'):
        assert code(http.post("/api/matches", content=body)) == (400, "malformed")
    assert code(http.get("/api/matches/none")) == (404, "unknown_match")
    assert code(http.get("/api/matches?status=odd")) == (400, "malformed")
    assert code(http.post("/api/replays", content=b"no log")) == (400, "malformed")
    assert "/api/matches/{match}/join" in http.get("/api/schema/openapi.json").json()["paths"]


def test_the_limits_on_rate_matches_and_sockets_refuse(gateway):
    slow = gateway(requests_per_second=1)
    until(lambda: slow.get("/api/games").status_code == 429)
    http = gateway(matches_per_address=1, sockets_per_address=1)
    path, [token, _] = seated(http)
    assert code(create(http)) == (429, "rate_limited")
    with line(http, path, {"token": token}) as first:
        heard(first, "update")
        with line(http, None) as second:
            assert heard(second, "error")["error"]["code"] == "rate_limited"
        move(first, "Resign")
        assert heard(first, "reply")["reply"]["ok"]
    assert create(http).status_code == 201


def test_a_dropped_socket_resumes_from_its_version_and_misses_nothing(gateway, service):
    http = gateway()
    path, [token, _] = seated(http)
    with line(http, path, {"token": token}) as first:
        state = heard(first, "update")["state"]
        first.send("nonsense")
        assert heard(first, "reply")["reply"]["error"]["code"] == "malformed"
    match = path.rpartition("/")[2]
    service.finish(match)
    with line(http, path, {"token": token, "since": state["version"]}) as second:
        update = heard(second, "update")
    assert state["events"] + update["state"]["events"] == service.client.observe(match, 0, 0).events
    assert "Scores" in update["told"][-1]
    replay = http.post("/api/replays?seat=0", content=http.get(f"{path}/log").content).json()
    assert replay["frames"][-1]["views"] == [update["state"]["view"]]


def test_a_slow_reader_is_dropped_and_holds_up_no_one(gateway, monkeypatch):
    monkeypatch.setattr(websocket, "SLOW_READER_SECONDS", 0.5)
    http = gateway(requests_per_second=100_000)
    path, tokens = seated(http)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect((http.base_url.host, http.base_url.port))
    with (
        line(http, path, {"token": tokens[0]}, sock=narrow, max_queue=1, close_timeout=0) as slow,
        line(http, path, {"token": tokens[1]}) as quick,
    ):
        heard(quick, "update")
        until(lambda: metrics.SOCKETS._value.get() == 2)
        with contextlib.suppress(ConnectionClosedError):  # It may be dropped before the last.
            for _ in range(1500):
                move(slow, "Observe", since=0)
        until(lambda: metrics.SOCKETS._value.get() == 1)
        move(quick, "KeepHand")
        assert heard(quick, "reply")["reply"]["ok"]


def test_a_socket_can_turn_to_another_match_but_not_with_the_first_ones_token(gateway):
    http = gateway()
    (first, [token, _]), (second, _) = seated(http), seated(http)
    with line(http, first, {"token": token}) as opened:
        assert heard(opened, "update")["state"]["legal"]
        follow(opened, second, views=False)
        assert heard(opened, "update")["state"]["legal"] == []
        move(opened, "Resign")
        assert heard(opened, "reply")["reply"]["error"]["code"] == "unauthorized"
        follow(opened, second, token=token)
        assert heard(opened, "error")["error"]["code"] == "forbidden"


def test_one_socket_may_do_without_words_while_another_of_its_seat_has_them(gateway):
    http = gateway()
    path, [token, _] = seated(http)
    with (
        line(http, path, {"token": token, "words": False}) as plain,
        line(http, path, {"token": token}) as worded,
    ):
        assert heard(plain, "update").keys() == {"type", "state"}
        assert heard(worded, "update")["labels"]
        move(worded, "KeepHand")
        update = heard(worded, "update")
        assert update["told"] == ["Seat 0 keeps the opening hand."]
        assert heard(plain, "update") == {"type": "update", "state": update["state"]}


def test_limits_count_a_whole_ipv6_prefix_as_one_address(gateway):
    http = gateway(matches_per_address=1, trusted_proxies="127.0.0.1")

    def status_from(address):
        http.headers["X-Forwarded-For"] = address
        return create(http).status_code

    addresses = ("2001:db8::1", "2001:db8::2:3", "2001:db8:0:1::1", "192.0.2.1", "::ffff:192.0.2.1")
    assert list(map(status_from, addresses)) == [201, 429, 201, 201, 429]


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        (lambda now: {"iat": now + 3, "nbf": now + 3}, None),
        (lambda now: {"iat": now + 600}, "`iat`"),
        (lambda now: {"nbf": now + 600}, "`nbf`"),
        (lambda now: {"exp": now - 600}, "`exp`"),
        (lambda now: {"exp": "soon"}, "`exp`"),
        (lambda now: {"sub": 7}, "`sub`"),
        (lambda now: {"sub": "x" * 65}, "`sub`"),
        (lambda now: {"aud": "other"}, "`aud`"),
    ],
)
def test_a_well_signed_token_is_allowed_some_skew_or_told_its_wrong_claim(gateway, claims, cause):
    http, now = gateway(signing_key=KEY), int(time.time())
    created = create(http).json()
    token = jwt.encode({"sub": "p", "aud": "turnlog:player", "exp": now + 60} | claims(now), KEY)
    joining = {"invitation": created["invitations"][0], "player_token": token}
    joined = http.post(f"/api/matches/{created['match']}/join", json=joining)
    assert joined.status_code == (401 if cause else 200)
    assert cause is None or cause in joined.json()["error"]["message"]


def test_no_refusal_is_large_and_whole_numbers_may_have_a_point(gateway):
    http = gateway()
    for fields in ({"x" * 60_000: 1}, {"options": {f"o{n}": 1 for n in range(4000)}}):
        refused = create(http, **fields)
        assert (refused.status_code, len(refused.content) < 16_000) == (400, True)
    path, [token, _] = seated(http, clock={"move_seconds": 600.0}, options={"walls": 1.0})
    moved = http.post(f"{path}/commands", json=KEEP | {"expect": 3.0}, headers=bearer(token))
    assert moved.json()["ok"]


def test_a_front_that_fails_costs_only_the_words(gateway, monkeypatch):
    monkeypatch.setattr(front_for("tiles"), "labels", lambda *_: object())
    http = gateway()
    path, [token, _] = seated(http)
    with line(http, path, {"token": token}) as opened:
        update = heard(opened, "update")
    assert list(map(json.loads, update["labels"])) == update["state"]["legal"] != []


def test_history_is_charged_by_its_length_and_can_be_read_in_pieces(gateway, service, monkeypatch):
    monkeypatch.setattr(limits, "COMMITS_PER_REQUEST", 0.01)
    service.client.create("m", "tiles", options={"abilities": False})
    version = service.finish("m").version
    whole = service.client.observe("m", since=0).events
    pieces = [
        gateway().get(f"/api/matches/m?since={a}&until={b}") for a, b in ((0, 5), (5, version))
    ]
    assert [event for piece in pieces for event in piece.json()["events"]] == whole
    http = gateway()
    assert http.get("/api/matches/m?since=0").json()["events"] == whole
    refused = http.get("/api/matches/m?since=0")
    assert (refused.status_code, int(refused.headers["Retry-After"]) > 5) == (429, True)


def test_an_overloaded_service_is_a_503_that_says_when_to_come_back(gateway, monkeypatch):
    http = gateway()
    path, [token, _] = seated(http)
    with line(http, path, {"token": token}) as opened:
        heard(opened, "update")
        monkeypatch.setattr(Backlog, "refuses", lambda *_: True)
        move(opened, "KeepHand")
        assert heard(opened, "reply")["reply"]["error"]["code"] == "overloaded"
    refused = create(http)
    assert (code(refused), refused.headers["Retry-After"]) == ((503, "overloaded"), "1")
