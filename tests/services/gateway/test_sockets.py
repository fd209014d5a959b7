"""How a socket's messages travel: replies inside updates, labels on request, and the framing."""

import asyncio
import contextlib
import json
import socket

import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from tests.services.gateway.test_gateway import heard, line, seated
from tests.support.waiting import until
from turnlog.client import requests
from turnlog.gateway.following import websocket
from turnlog.protocol.messages import BODY_LIMIT
from turnlog.runtime import metrics
from turnlog.store.logs.outbox import Messages
from turnlog.store.logs.unit_of_work import UnitOfWork


def send(opened, **message):
    opened.send(json.dumps(message))


def keep(opened, id="k", kind="KeepHand"):
    send(opened, type="move", id=id, command={"type": kind})


@pytest.fixture
def streamed(monkeypatch):
    """The ids of the replies that workers have put on streams."""
    ids, reply = [], Messages.reply

    def noting(self, reply_to, body):
        ids.append(json.loads(body)["id"])
        reply(self, reply_to, body)

    monkeypatch.setattr(Messages, "reply", noting)
    return ids


def test_a_movers_reply_comes_with_its_update_and_reads_like_any_other(gateway, streamed):
    http = gateway()
    path, [token, _] = seated(http)
    with line(http, path, {"token": token}) as mover, line(http, path, {"token": token}) as twin:
        heard(mover, "update"), heard(twin, "update")
        keep(mover, kind="TakeNewHand")
        first, update = heard(mover, "reply"), heard(mover, "update")
        assert "k" not in streamed
        keep(mover, kind="TakeNewHand")
        assert heard(mover, "reply")["reply"] == first["reply"]
        assert streamed.count("k") == 1
        assert heard(twin, "update") == update
    assert first["reply"]["ok"]
    assert first["reply"]["events"]
    assert update["state"].keys() == first["reply"].keys()
    assert update["state"]["id"] is None


def test_a_mover_whose_update_is_lost_still_gets_both(gateway, monkeypatch):
    monkeypatch.setattr(requests, "RESEND_SECONDS", 0.05)
    http = gateway()
    path, [token, other] = seated(http)
    with line(http, path, {"token": token}) as mover, line(http, path, {"token": other}) as rival:
        heard(mover, "update"), heard(rival, "update")
        with monkeypatch.context() as lossy:
            lossy.setattr(UnitOfWork, "push", lambda *_: None)
            keep(mover)
            assert heard(mover, "reply")["reply"]["ok"]
        keep(rival)
        events = heard(mover, "update")["state"]["events"]
    assert [each["seat"] for each in events if each["type"] == "HandKept"] == [0, 1]


def test_labels_are_made_when_they_are_asked_for(gateway):
    http = gateway()
    path, [token, _] = seated(http)
    with (
        line(http, path, {"token": token}) as eager,
        line(http, path, {"token": token, "labels": False}) as lazy,
    ):
        full, bare = heard(eager, "update"), heard(lazy, "update")
        labels, version = full.pop("labels"), bare["state"]["version"]
        assert (bare["told"], bare["names"]) == (full["told"], full["names"])
        assert "labels" not in bare

        def ask(version, *choices):
            send(lazy, type="label", version=version, choices=choices)
            return heard(lazy, "labels")["labels"]

        assert ask(version, 1, 0) == labels[::-1]
        assert ask(version, 2) is None
        assert ask(version, *[0] * 3) is None
        assert ask(version - 1, 0) is None
        send(lazy, type="label", version=version, choices=[1, 0], previews=True)
        assert heard(lazy, "labels")["previews"] == [{}, {}]
        for asked, choice, sequel in [(version, 0, []), (version, 2, None), (version - 1, 0, None)]:
            send(lazy, type="foresee", version=asked, choice=choice)
            assert heard(lazy, "sequel")["commands"] == sequel


def test_messages_are_answered_in_order_however_they_are_framed(gateway):
    http = gateway()
    path, [token, _] = seated(http)
    with line(http, path, {"token": token}) as opened:
        opened.send(['{"type": "move", "id": "a", ', '"command": {"type": "Keep', 'Hand"}}'])
        opened.send(b'{"type": "move", "id": "b", "command": {"type": "KeepHand"}}')
        keep(opened, "c", "Observe")
        keep(opened, "d", "Resign")
        replies = [heard(opened, "reply")["reply"] for _ in range(4)]
        assert opened.ping().wait(60)
    assert [(each["id"], each["ok"]) for each in replies] == list(
        zip("abcd", (True, False, True, True), strict=True)
    )


@pytest.mark.parametrize("pieces", [1, 2])
def test_a_message_over_the_limit_closes_the_socket(gateway, pieces):
    with line(gateway(), None) as opened:
        with contextlib.suppress(ConnectionClosedError):  # It may close before the last frame.
            opened.send([" " * (BODY_LIMIT // pieces + 1)] * pieces)
        with pytest.raises(ConnectionClosedError, match="1009"):
            opened.recv(60)


def test_a_peer_that_is_still_sending_is_not_reset_before_it_can_read_why(gateway, monkeypatch):
    monkeypatch.setattr("turnlog.gateway.following.websocket.CLOSING_SECONDS", 60)
    with line(gateway(), None) as opened:
        with contextlib.suppress(ConnectionClosedError):
            opened.send(" " * 100 * BODY_LIMIT)
        with pytest.raises(ConnectionClosedError, match="1009"):
            opened.recv(60)


def test_only_the_sockets_own_path_is_upgraded(gateway):
    address = gateway().base_url.netloc.decode()
    for path in ("api/games", "nowhere"):
        with pytest.raises(InvalidStatus, match="40"):
            connect(f"ws://{address}/{path}", proxy=None)


@pytest.mark.parametrize("path", ["nowhere", "api/socket"])
def test_a_refused_handshake_is_no_fault_for_the_log(gateway, monkeypatch, path):
    admit, tasks = websocket.Socket._admit, []

    async def noting(self, request):
        tasks.append(asyncio.current_task())
        await admit(self, request)

    monkeypatch.setattr(websocket.Socket, "_admit", noting)
    address = gateway().base_url.netloc.decode()
    with pytest.raises(InvalidStatus, match="40"):
        connect(f"ws://{address}/{path}", proxy=None, origin="http://other.example")
    until(tasks[0].done)
    assert tasks[0].exception() is None


def test_a_peer_that_answers_no_ping_is_dropped(gateway, monkeypatch):
    monkeypatch.setattr(websocket, "PING_SECONDS", 0.2)
    url = gateway().base_url
    with socket.create_connection((url.host, url.port)) as mute:
        mute.sendall(
            b"GET /api/socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
        received = b"".join(iter(lambda: mute.recv(4096), b""))
    assert received.startswith(b"HTTP/1.1 101")
    assert received.endswith(b"\r\n\r\n\x89\x00")
    until(lambda: metrics.SOCKETS._value.get() == 0)
