"""Closed-loop load through the gateway's WebSocket: `python -m benchmarks.sockets`.

A back end creates each match, and both seats' sockets follow it. A move counts once its mover has
the reply and both seats have received it.
"""

import asyncio
import itertools
import json
import resource
import secrets
import time
from typing import Any

import msgspec
import uvloop

from benchmarks.rig import Meter, Rig, serving, show
from benchmarks.workload import Script, plain_tiles
from turnlog.client import Client
from turnlog.gateway.tokens import Tokens

KEY = secrets.token_hex(32)
# All of the load comes from one address, so the limits on one address have to allow for it.
FLAGS = ("--signing-key", KEY, "--requests-per-second", 10**6, "--sockets-per-address", 5000)
UPGRADE = (
    "GET /api/socket HTTP/1.1\r\nHost: {}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
TEXT, PING, PONG = 0x81, 0x89, 0x8A


class Seat:
    """The least that will do as a client, so that the load leaves the cores to the service."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self.writer = writer
        self.version = 0

    @classmethod
    async def connect(cls, address: str) -> "Seat":
        reader, writer = await asyncio.open_connection(*address.split(":"))
        writer.write(UPGRADE.format(address).encode())
        assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
        return cls(reader, writer)

    def send(self, body: bytes, kind: int = TEXT) -> None:
        size = [0x80 | len(body)] if len(body) < 126 else [0xFE, *len(body).to_bytes(2)]
        self.writer.write(bytes([kind, *size, 0, 0, 0, 0]) + body)

    async def hear(self) -> dict[str, Any]:
        kind, size = await self._reader.readexactly(2)
        if size >= 126:
            size = int.from_bytes(await self._reader.readexactly(2 if size == 126 else 8))
        body = await self._reader.readexactly(size)
        if kind == PING:
            self.send(body, PONG)
            return await self.hear()
        message = msgspec.json.decode(body)
        if message["type"] == "update":
            self.version = message["state"]["version"]
        return message

    async def reach(self, version: int) -> None:
        while self.version != version:
            assert (await self.hear())["type"] == "update"

    async def move(self, command: dict[str, Any]) -> int:
        self.send(msgspec.json.encode({"type": "move", "command": command}))
        while (message := await self.hear())["type"] != "reply":
            pass
        assert message["reply"]["ok"], message
        return message["reply"]["version"]


async def _load(
    rig: Rig, scripts: list[Script], matches: int, seconds: float, views: bool
) -> dict[str, float]:
    run, numbers, tokens = secrets.token_hex(3), itertools.count(), Tokens(KEY)

    async def keep_playing(client: Client, seats: list[Seat], meter: Meter, seconds: float) -> None:
        while meter.elapsed < seconds:
            number = next(numbers)
            match, script = f"{run}-{number}", scripts[number % len(scripts)]
            (await client.send(match, script.create)).unwrap()
            for seat, line in enumerate(seats):
                follow = {"type": "follow", "match": match, "since": 1, "views": views}
                line.send(
                    json.dumps(follow | {"token": tokens.issue("seat", match, seat)}).encode()
                )
                line.version = 0
            for line in seats:
                await line.reach(1)
            for index, (seat, command) in enumerate(script.opening + script.moves):
                sent = time.perf_counter()
                version = await seats[seat].move(command)
                for line in seats:
                    await line.reach(version)
                if index >= len(script.opening):
                    meter.latencies.append(time.perf_counter() - sent)

    tables = [[await Seat.connect(rig.http) for _ in range(2)] for _ in range(matches)]
    async with Client(rig.url) as client:
        for span in (1, seconds):
            meter = Meter(rig)
            await asyncio.gather(*(keep_playing(client, seats, meter, span) for seats in tables))
            figures = meter.figures() | {"gateway_mb": rig.megabytes("gateway")}
    for line in itertools.chain(*tables):
        line.writer.close()
    return figures


def load(
    rig: Rig, scripts: list[Script], matches: int = 200, seconds: float = 5, *, views: bool = False
) -> dict[str, float]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    return uvloop.run(_load(rig, scripts, matches, seconds, views))


if __name__ == "__main__":
    scripts = plain_tiles()
    with serving(*FLAGS) as rig:
        show("400 sockets", load(rig, scripts))
        show("400 sockets with views, `legal` and words", load(rig, scripts, views=True))
        show("2,000 sockets with views, `legal` and words", load(rig, scripts, 1000, views=True))
