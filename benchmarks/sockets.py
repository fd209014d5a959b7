"""Closed-loop load through the gateway's WebSocket.

A back end creates each match, and both seats' sockets follow it. A move counts once its mover has
the reply and both seats have received it.
"""

import asyncio
import itertools
import resource
import secrets
import time
from typing import Any

import msgspec
import uvloop
from msgspec.json import encode

from benchmarks.rig import WARM_UP_SECONDS, Meter, Rig
from benchmarks.workload import Script
from turnlog.client import Client
from turnlog.gateway.tokens import Tokens

KEY = secrets.token_hex(32)
# All of the load comes from one address, so the limits on one address have to allow for it.
FLAGS = ("--signing-key", KEY, "--requests-per-second", 10**6, "--sockets-per-address", 10**6)
UPGRADE = (
    b"GET /api/socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
NULL = msgspec.Raw(b"null")
TEXT, PING, PONG = 0x81, 0x89, 0x8A


class Position(msgspec.Struct):
    version: int
    ok: bool


class Heard(msgspec.Struct):
    """An update has a `state`, the answer to a move a `reply`, and other messages `labels`."""

    state: Position | None = None
    reply: Position | None = None
    labels: msgspec.Raw = msgspec.Raw(b"")


_heard = msgspec.json.Decoder(Heard).decode


def frame(body: bytes, kind: int = TEXT) -> bytes:
    size = [0x80 | len(body)] if len(body) < 126 else [0xFE, *len(body).to_bytes(2)]
    return bytes([kind, *size, 0, 0, 0, 0]) + body


OPENING_LABELS = frame(encode({"type": "label", "version": 1, "choices": [0, 1]}))
"""The only labels that the web app needs here: the buttons to keep a hand, or take a new one."""


class Table:
    """Two seats' sockets, and the messages that they are still to receive."""

    def __init__(self) -> None:
        self.seats: list[asyncio.Transport] = []

    async def connect(self, address: str) -> None:
        for _ in range(2):
            upgraded = self.hearing(1, version=0)
            seat, _ = await asyncio.get_running_loop().create_connection(
                lambda: Seat(self), *address.split(":")
            )
            self.seats.append(seat)
            await upgraded

    def hearing(self, messages: int, version: int) -> asyncio.Future[None]:
        self._missing, self._version = messages, version
        self._heard = asyncio.get_running_loop().create_future()
        return self._heard

    def hear(self, position: Position | None) -> None:
        self._missing -= 1
        if position != Position(self._version, ok=True):
            self._heard.set_exception(AssertionError(f"heard {position} at {self._version}"))
        elif not self._missing:
            self._heard.set_result(None)


class Line(asyncio.Protocol):
    """The least that will do as a client, so that the load leaves the cores to the service."""

    _unread = b""

    def upgraded(self, is_accepted: bool) -> None:
        raise NotImplementedError

    def hear(self, message: bytes) -> None:
        raise NotImplementedError

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(UPGRADE)

    def data_received(self, data: bytes) -> None:
        unread = self._unread + data
        if unread.startswith(b"HTTP/"):
            if b"\r\n\r\n" in unread:
                self.upgraded(b" 101 " in unread)
                unread = b""
        else:
            while used := self._take_frame(unread):
                unread = unread[used:]
        self._unread = unread

    def _take_frame(self, unread: bytes) -> int:
        """The length of the first frame, or 0 if it is not yet whole."""
        if len(unread) < 2:
            return 0
        start = {126: 4, 127: 10}.get(unread[1], 2)
        end = start + (int.from_bytes(unread[2:start]) if start > 2 else unread[1])
        if len(unread) < end:
            return 0
        if unread[0] == TEXT:
            self.hear(unread[start:end])
        elif unread[0] == PING:
            self.transport.write(frame(unread[start:end], PONG))
        else:
            self.transport.close()
        return end


class Seat(Line):
    def __init__(self, table: Table) -> None:
        self._table = table

    def upgraded(self, is_accepted: bool) -> None:
        self._table.hear(Position(0, ok=is_accepted))

    def hear(self, message: bytes) -> None:
        heard = _heard(message)
        self._table.hear(heard.state or heard.reply or Position(1, ok=heard.labels != NULL))


async def _load(
    rig: Rig, scripts: list[Script], matches: int, seconds: float, wanted: dict[str, bool]
) -> dict[str, float]:
    run, numbers, tokens = secrets.token_hex(3), itertools.count(), Tokens(KEY)

    frames = [
        [(seat, frame(encode({"type": "move", "command": move}))) for seat, move in commands]
        for commands in (script.opening + script.moves for script in scripts)
    ]

    async def keep_playing(client: Client, table: Table, meter: Meter, seconds: float) -> None:
        while meter.elapsed < seconds:
            number = next(numbers)
            match, script = f"{run}-{number}", scripts[number % len(scripts)]
            (await client.send(match, script.create)).unwrap()
            follow = {"type": "follow", "match": match, "since": 1, **wanted}
            for seat, line in enumerate(table.seats):
                line.write(frame(encode(follow | {"token": tokens.issue("seat", match, seat)})))
            await table.hearing(2, version=1)
            if not wanted.get("labels", True):
                for line in table.seats:
                    line.write(OPENING_LABELS)
                await table.hearing(2, version=1)
            for index, (seat, move) in enumerate(frames[number % len(scripts)]):
                sent = time.perf_counter()
                table.seats[seat].write(move)
                await table.hearing(3, version=index + 2)
                if index >= len(script.opening):
                    meter.latencies.append(time.perf_counter() - sent)

    tables = [Table() for _ in range(matches)]
    for table in tables:
        await table.connect(rig.http)
    async with Client(rig.url) as client:
        for span in (WARM_UP_SECONDS, seconds):
            meter = Meter(rig)
            await asyncio.gather(*(keep_playing(client, table, meter, span) for table in tables))
            figures = meter.figures() | {"gateway_mb": rig.megabytes("gateway")}
    for table in tables:
        for line in table.seats:
            line.close()
    return figures


def load(
    rig: Rig, scripts: list[Script], matches: int = 200, seconds: float = 5, **wanted: bool
) -> dict[str, float]:
    """`wanted` has the `views`, `words` and `labels` that each socket follows with."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    return uvloop.run(_load(rig, scripts, matches, seconds, wanted))
