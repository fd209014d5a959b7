"""Which seats are connected, for the sockets that ask."""

import json
import signal

import httpx
import pytest

from tests.deploy.test_access import answers
from tests.services.gateway.test_gateway import follow, heard, line, move, seated
from tests.support.waiting import until
from turnlog.gateway.following import presence
from turnlog.launch.embedded import free_port

ASKING = {"presence": True, "words": False}
"""Without words, the first update is sure to come before anything else."""


@pytest.fixture(autouse=True)
def looks(monkeypatch):
    """For each look at Redis so far, the matches that had onlookers."""
    seen, look_at = [], presence.Presence._look_at

    async def noting(self, matches):
        await look_at(self, matches)
        seen.append(matches)

    monkeypatch.setattr(presence, "PAUSE_SECONDS", 0.02)
    monkeypatch.setattr(presence.Presence, "_look_at", noting)
    return seen


def told(opened, connected):
    while heard(opened, "presence")["connected"] != connected:
        pass


def kinds_until_pong(opened, looks):
    """The types of the messages that come in the time of some more looks."""
    enough = len(looks) + 4
    until(lambda: len(looks) > enough)
    opened.send('{"type": "ping"}')
    return list(iter(lambda: json.loads(opened.recv(60))["type"], "pong"))


def test_a_seat_is_connected_while_it_has_a_socket_on_any_gateway(gateway, looks):
    http, other_copy = gateway(), gateway()
    path, [mine, theirs] = seated(http)
    with line(http, path, ASKING | {"token": mine}) as me:
        match = path.rpartition("/")[2]
        first = heard(me, "presence")
        assert first == {"type": "presence", "match": match, "connected": [True, False]}
        with line(other_copy, path, {"token": theirs}) as tab:
            heard(tab, "update")
            told(me, [True, True])
            with line(other_copy, path, {"token": theirs}) as second_tab:
                heard(second_tab, "update")
            assert kinds_until_pong(me, looks) == []
            assert kinds_until_pong(tab, looks) == []
        told(me, [True, False])


def test_a_private_match_tells_an_outsider_nothing(gateway, looks):
    http = gateway()
    path, [mine, _] = seated(http, private=True)
    with line(http, path, {"presence": True}) as outsider:
        assert json.loads(outsider.recv(60))["error"]["code"] == "forbidden"
    assert not looks
    with line(http, path, ASKING | {"token": mine}) as me:
        told(me, [True, False])


def test_it_stops_when_the_match_ends_or_the_socket_moves_on(gateway, looks):
    http = gateway()
    (path, [mine, _]), (next_path, _) = seated(http), seated(http)
    with line(http, path, ASKING | {"token": mine}) as me:
        told(me, [True, False])
        move(me, "Resign")
        assert heard(me, "update")["state"]["result"]
        assert "presence" not in kinds_until_pong(me, looks)
        follow(me, next_path, presence=True)
        told(me, [False, False])
        until(lambda: looks[-1] == [next_path.rpartition("/")[2]])


@pytest.mark.full
def test_the_seats_of_a_gateway_that_is_killed_go_with_it(gateway, service):
    http, address = gateway(), f"127.0.0.1:{free_port()}"
    path, [mine, theirs] = seated(http)
    doomed = service.spawn("gateway", "--http", address)
    with (
        httpx.Client(base_url=f"http://{address}", trust_env=False) as other_copy,
        line(http, path, ASKING | {"token": mine}) as me,
    ):
        until(lambda: answers(lambda: other_copy.get("/healthz")))
        with line(other_copy, path, {"token": theirs}):
            told(me, [True, True])
            doomed.stop(signal.SIGKILL)
            told(me, [True, False])
