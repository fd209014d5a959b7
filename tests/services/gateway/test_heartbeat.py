"""A page can ask whether its socket is still alive, and a gateway tells the roles that it is."""

import json
from types import SimpleNamespace

import pytest

from tests.services.gateway.test_gateway import line, seated
from tests.services.gateway.test_players import guest
from tests.support.waiting import until
from turnlog.gateway import app
from turnlog.gateway.host import Host


def test_a_ping_is_answered_on_a_matchs_socket_and_on_a_players(gateway):
    http = gateway()
    path, _ = seated(http)
    token = guest(http, "Ann").json()["token"]
    greetings = [
        {"type": "follow", "match": path.rpartition("/")[2]},
        {
            "type": "follow_me",
            "token": token,
        },
    ]
    for greeting in greetings:
        with line(http, None) as socket:
            socket.send(json.dumps(greeting))
            assert json.loads(socket.recv())["type"] == "update"
            for _ in range(2):
                socket.send('{"type": "ping"}')
                assert json.loads(socket.recv()) == {"type": "pong"}


@pytest.mark.parametrize("why", ["the crowd is in", "it has waited long enough"])
def test_a_new_gateway_lets_no_clock_run_while_a_crowd_comes_back(
    bare, gateway_alone, monkeypatch, why
):
    checks, agree_on_key, is_pouring = [], Host.agree_on_key, True
    counts = iter(range(0, 10**9, app.CROWD_SOCKETS))

    async def checking(host):
        checks.append(bare.redis.exists(bare.keys.gateway_seen))
        await agree_on_key(host)

    monkeypatch.setattr(Host, "agree_on_key", checking)
    growing = property(lambda _: is_pouring * next(counts), lambda *_: None)
    monkeypatch.setattr(app.Limits, "all_sockets", growing, raising=False)
    monkeypatch.setattr(app, "CHECK_SECONDS", 0.01)
    monkeypatch.setattr(app, "MAX_CROWD_CHECKS", 10**6 if why == "the crowd is in" else 2)
    gateway_alone()
    if why == "the crowd is in":
        until(lambda: len(checks) > 5)
        assert not any(checks)
        is_pouring = False
    until(lambda: any(checks))


@pytest.mark.parametrize(
    ("gains", "seconds"),
    [
        ([], 1),
        ([49] * 30, 1),
        ([500] * 3, 3 + 20),
        ([500, *[0] * 10, -300, *[0] * 8, 50], 21 + 20),
        ([50] * 1000, 120),
    ],
    ids=["nobody", "a trickle", "one wave", "a lull between waves", "no end"],
)
async def test_a_crowd_is_in_once_its_waves_have_stopped(monkeypatch, gains, seconds):
    limits, slept, arriving = SimpleNamespace(all_sockets=0), [], iter(gains)

    async def sleep(seconds):
        slept.append(seconds)
        limits.all_sockets += next(arriving, 0)

    monkeypatch.setattr(app, "asyncio", SimpleNamespace(sleep=sleep))
    await app._take_crowd_in(limits)
    assert sum(slept) == seconds
