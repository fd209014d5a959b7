"""The routes under /api/backend."""

import json
import time

import jwt
import pytest

from tests.support.backend import KEY, Backend, bearer
from turnlog import cli
from turnlog.errors import TurnlogError
from turnlog.gateway.app import Gateway
from turnlog.gateway.settings import GatewaySettings

SEATS = [{"player": "ann"}, {"player": "bob"}]
ROUTES = ("/api/backend/commands", "/api/backend/queries")


def test_a_back_end_gets_the_queues_own_replies(gateway, service):
    backend = Backend(gateway(backend_key=KEY), "lobby")
    assert backend.send("CreateMatch", game="tiles", seats=SEATS)["ok"]
    keep = {"id": "k", "match": "m", "seat": 0, "observe": True, "command": {"type": "KeepHand"}}
    first = backend.post("commands", keep | {"actor": "someone else", "holder": "ann"}).json()
    service.post(keep | {"reply_to": "me"})
    assert first["view"]
    assert backend.post("commands", keep).json() == first == service.replies("me")[0]
    assert [each["actor"] for each in service.commits("m")] == ["lobby", "lobby"]
    reused = backend.post("commands", keep | {"command": {"type": "Resign"}})
    assert (reused.status_code, reused.json()["error"]["code"]) == (200, "id_reused")
    assert backend.send("Observe", {"match": "none"})["error"]["code"] == "unknown_match"
    assert backend.send("RegisterPlayer", {"player": "ann"}, name="Ann")["view"]["name"] == "Ann"
    assert backend.ask("GetView", match="m", seat=0)["data"]["view"] == first["view"]
    assert backend.ask("ExportMatch", match="m")["error"]["code"] == "forbidden"


def test_only_a_whole_token_under_the_key_opens_the_routes(gateway):
    http, claims = gateway(backend_key=KEY), {"aud": "turnlog:backend", "sub": "lobby"}
    claims["exp"] = time.time() + 60
    wrong = [
        jwt.encode(claims, "another key" * 4),
        jwt.encode(claims, None, "none"),
        jwt.encode(claims | {"aud": "turnlog:player"}, KEY),
        jwt.encode(claims | {"aud": {"turnlog:backend": 1}}, KEY),
        jwt.encode(claims | {"exp": 1}, KEY),
        jwt.encode(claims | {"sub": ""}, KEY),
        *(jwt.encode({k: v for k, v in claims.items() if k != gone}, KEY) for gone in claims),
    ]
    for route in ROUTES:
        for token in wrong:
            answer = http.post(route, json={}, headers={"Authorization": f"Bearer {token}"})
            assert answer.status_code == 401, token
        off = gateway().post(route, json={}, headers=bearer("lobby"))
        assert (off.status_code, "--backend-key" in off.text) == (404, True)


def test_a_short_key_is_refused():
    with pytest.raises(TurnlogError, match="back end's key needs at least 32"):
        Gateway("", "", GatewaySettings(backend_key="short"))


def test_a_malformed_body_is_refused_with_its_cause(gateway):
    http, good = gateway(backend_key=KEY), {"id": "1", "match": "m", "command": {"type": "Resign"}}
    for body, cause in [
        (good | {"reply_to": "me"}, "reply_to"),
        (good | {"via": "g"}, "via"),
        (good | {"timer": "clock"}, "timer"),
        (good | {"player": "ann"}, "exactly one"),
        (good | {"id": "a b"}, "$.id"),
        (good | {"command": {}}, "`type`"),
        (good | {"command": {"type": "Observe", "since": 2**64}}, "64 bits"),
        ("[" * 5000, "nested"),
        ("", "JSON"),
    ]:
        content = body if isinstance(body, str) else json.dumps(body)
        answer = http.post(ROUTES[0], content=content, headers=bearer("lobby"))
        assert (answer.status_code, cause in answer.json()["error"]["message"]) == (400, True), (
            cause
        )


def test_a_back_end_is_not_held_to_a_visitors_rate(gateway):
    http = gateway(backend_key=KEY, requests_per_second=1)
    observe = {"id": "1", "match": "m", "command": {"type": "Observe"}}
    for support, statuses in ((False, {200}), (True, {200, 429})):
        sender = Backend(http, "someone", support)
        assert {sender.post("commands", observe).status_code for _ in range(20)} == statuses


def test_the_command_line_signs_tokens(gateway, capsys):
    assert cli.run(["token", "sam", "--support", "--backend-key", KEY]) == 0
    headers = {"Authorization": f"Bearer {capsys.readouterr().out.strip()}"}
    http, create = gateway(backend_key=KEY), {"type": "CreateMatch"}
    assert http.post(ROUTES[1], json={"query": {"type": "ListMatches"}}, headers=headers).is_success
    body = {"id": "1", "match": "m", "command": create}
    assert http.post(ROUTES[0], json=body, headers=headers).status_code == 403
