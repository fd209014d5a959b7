"""The words in a socket's updates: players' names, and fronts that hang."""

import asyncio
import contextlib
import json
import threading

import httpx
import pytest

from tests.services.gateway.test_gateway import KEEP, bearer, create, heard, line, move, seated
from tests.services.gateway.test_players import guest, send
from tests.support.waiting import until
from turnlog.fronts import front_for
from turnlog.fronts.narrator import shown_name
from turnlog.gateway.following import names, wording
from turnlog.launch.embedded import free_port


@pytest.mark.parametrize(
    ("player", "name", "shown"),
    [
        ("turnlog-guest:1", "Ann", "Ann (guest)"),
        ("turnlog-guest:1", "Ann (guest)", "Ann (guest) (guest)"),
        ("u-1", "Ann", "Ann"),
        ("u-1", "Ann (guest)", "“Ann (guest)”"),
        ("u-1", "Ann \uff08gu\u0435st\uff09", "“Ann \uff08gu\u0435st\uff09”"),
        ("u-1", "Guest", "“Guest”"),
    ],
)
def test_only_a_guests_name_ends_with_the_mark(player, name, shown):
    assert shown_name(player, name) == shown


def test_an_open_socket_marks_a_guest_and_follows_their_name(gateway, service, monkeypatch):
    monkeypatch.setattr(names, "REFRESH_SECONDS", 0.05)
    http = gateway()
    ann, created = guest(http, "Ann").json(), create(http).json()
    match, [hers, other] = created["match"], created["invitations"]
    path = f"/api/matches/{match}"
    http.post(f"{path}/join", json={"invitation": hers, "player_token": ann["token"]})
    http.post(f"{path}/join", json={"invitation": other})

    def next_name():
        paused = service.client.observe(match).paused
        service.client.send(match, {"type": "ResumeMatch" if paused else "PauseMatch"}).unwrap()
        return heard(watching, "update")["names"][0]

    with line(http, path) as watching:
        first = heard(watching, "update")
        assert (first["names"][0], first["told"][0]) == ("Ann (guest)", "Ann (guest) sits down.")
        send(http, ann["token"], {"type": "RegisterPlayer", "name": "Bea"})
        until(lambda: next_name() == "Bea (guest)")
        service.client.send_player(ann["player"], {"type": "ErasePlayer"}).unwrap()
        until(lambda: next_name() == ann["player"])


async def test_sockets_that_come_together_share_their_queries_for_names():
    asked = []

    class Client:
        async def query(self, type, players):
            asked.append(len(players))
            return {"names": {player: player.title() for player in players}}

    known = names.Names(Client())
    leaver, *stayers = (asyncio.create_task(known.hold([f"p{n}", "both"])) for n in range(250))
    await asyncio.sleep(0)
    leaver.cancel()
    held = await asyncio.gather(*stayers)
    assert asked == [200, 51]
    assert [[name.text for name in each.values()] for each in held] == [
        [f"P{n}", "Both"] for n in range(1, 250)
    ]


def test_a_front_that_blocks_holds_up_nothing_else_and_is_used_again_later(gateway, monkeypatch):
    http, front = gateway(), front_for("tiles")
    (path, tokens), (duel, _) = seated(http), seated(http, game="duel")
    entered, released, tell = threading.Event(), threading.Event(), front.tell

    def blocking(*arguments):
        entered.set()
        released.wait(120)
        return tell(*arguments)

    def told_to_a_newcomer(path):
        with line(http, path) as opened:
            return heard(opened, "update")["told"]

    monkeypatch.setattr(wording, "REST_SECONDS", 0)
    monkeypatch.setattr(front, "tell", blocking)
    with line(http, path, {"token": tokens[0]}) as opened:
        assert entered.wait(60)
        assert http.get(path).is_success
        assert told_to_a_newcomer(duel)
        first = heard(opened, "update")
        assert list(map(json.loads, first["labels"])) == first["state"]["legal"] != []
        move(opened, "KeepHand")
        assert heard(opened, "update")["told"] == []
    released.set()
    until(lambda: told_to_a_newcomer(path))


def test_a_front_that_spins_is_interrupted_and_then_left_alone(gateway, monkeypatch):
    monkeypatch.setattr(wording, "UPDATE_SECONDS", 0.3)
    http, calls, interrupted = gateway(), [], threading.Event()
    path, tokens = seated(http)

    def spinning(*_):
        calls.append(None)
        try:
            while True:
                len(calls)
        finally:
            interrupted.set()

    monkeypatch.setattr(front_for("tiles"), "tell", spinning)
    for token in tokens:
        with line(http, path, {"token": token}) as opened:
            assert heard(opened, "update")["told"] == []
            assert interrupted.wait(60)
            move(opened, "KeepHand")
            assert heard(opened, "update")["told"] == []
    assert len(calls) == 1


HANGING = """
import pathlib, time
from turnlog.fronts import front_for

front = front_for("tiles")
tell = front.tell

def hanging(*arguments):
    while pathlib.Path(__file__).with_name("hang").exists():
        {}
    return tell(*arguments)

front.tell = hanging
"""


@pytest.mark.full
@pytest.mark.parametrize(("hang", "at_first"), [("pass", True), ("time.sleep(9999)", False)])
def test_a_gateways_own_process_outlasts_a_front_that_hangs(service, tmp_path, hang, at_first):
    """Only there does a front run on the event loop."""
    (tmp_path / "sitecustomize.py").write_text(HANGING.format(hang))
    address = f"127.0.0.1:{free_port()}"
    service.spawn("gateway", "--http", address, PYTHONPATH=str(tmp_path))

    def listening():
        with contextlib.suppress(httpx.TransportError):
            return http.get("/healthz")

    with httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=15) as http:
        until(listening)
        path, tokens = seated(http)
        if at_first:
            (tmp_path / "hang").touch()
        with line(http, path, {"token": tokens[0]}) as opened:
            assert bool(json.loads(opened.recv(15))["told"]) != at_first
            (tmp_path / "hang").touch()
            for token in tokens:
                assert http.post(f"{path}/commands", json=KEEP, headers=bearer(token)).json()["ok"]
                assert json.loads(opened.recv(15))["told"] == []
