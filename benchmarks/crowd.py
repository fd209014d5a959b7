"""Many open sockets, and a crash of the gateway: `python -m benchmarks.crowd`.

Each match has two named players on a clock, who follow it as the web app does, and one move every
ten seconds. When a match ends, its players go on to a new one. After the timed part every gateway
is killed, and the players come back as the JavaScript client would.
"""

import argparse
import asyncio
import gc
import itertools
import multiprocessing
import random
import resource
import time
from typing import Any

import msgspec
import psutil
import uvloop
from msgspec.json import encode

from benchmarks.rig import MB, Rig, in_ms, serving, show
from benchmarks.sockets import FLAGS, KEY, Line, frame
from benchmarks.workload import Script, plain_tiles
from turnlog.client import Client, OverloadedError
from turnlog.gateway.tokens import Tokens

MOVE_SECONDS = 10
CLOCK = {"move_seconds": 60}
AFTER_THE_CRASH_SECONDS = 130
"""Long enough for a minute of reconnecting, and for every clock to run out after that."""
MATCHES_PER_PROCESS = 5000
"""So that the load needs no more open files than a gateway does."""
SETTING_UP_AT_ONCE = 20
PATIENCE_SECONDS = 12
"""The JavaScript client then gives a connection up, and does not wait for the system's retries."""


class Ending(msgspec.Struct):
    reason: str


class State(msgspec.Struct):
    match: str
    version: int
    result: Ending | None


class Heard(msgspec.Struct):
    state: State | None = None


_heard = msgspec.json.Decoder(Heard).decode


class Tally(msgspec.Struct):
    waits: list[tuple[float, float]] = []
    """For each move, when it was sent, and how long it took to reach both seats."""
    returns: list[float] = []
    """When each socket that had been lost had an update again."""
    forfeits: int = 0


class Player(Line):
    def __init__(self, table: "Table", seat: int) -> None:
        self.table, self.seat = table, seat
        self.version = self.failures = 0
        self.is_open = False

    async def connect(self) -> None:
        self._unread, loop = b"", asyncio.get_running_loop()
        # From one address, finding a free port among so many would cost more than serving it.
        ours = (f"127.0.0.{random.randrange(2, 255)}", 0)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await loop.create_connection(lambda: self, *self.table.address, local_addr=ours)
        except OSError as error:
            self.connection_lost(error)
        else:
            loop.call_later(PATIENCE_SECONDS, self._give_up, self.transport)

    def _give_up(self, transport: asyncio.Transport) -> None:
        if not self.is_open:
            transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        wait = min(5, 0.25 * 2**self.failures) * (0.5 + random.random())
        self.is_open, self.failures = False, self.failures + 1
        asyncio.get_running_loop().call_later(wait, self._reconnect)

    def _reconnect(self) -> None:
        self._connecting = asyncio.create_task(self.connect())

    def upgraded(self, is_accepted: bool) -> None:
        self.is_open = is_accepted
        self.follow()

    def follow(self) -> None:
        wanted = {"match": self.table.match, "since": self.version, "labels": False}
        self.send(frame(encode({"type": "follow", "token": self.table.tokens[self.seat]} | wanted)))
        if self.table.mover == self.seat:
            self.send(self.table.move)

    def send(self, message: bytes) -> None:
        if self.is_open:
            self.transport.write(message)

    def hear(self, message: bytes) -> None:
        if (state := _heard(message).state) and state.match == self.table.match:
            self.version = state.version
            if self.failures:
                self.failures = 0
                self.table.tally.returns.append(time.monotonic())
            self.table.hear(self.seat, state)


class Table:
    def __init__(
        self, name: str, address: list[str], client: Client, tally: Tally, issuer: Tokens
    ) -> None:
        self._issuer = issuer
        self.name, self.address, self.client, self.tally = name, address, client, tally
        self.players = [Player(self, 0), Player(self, 1)]
        self.mover: int | None = None
        self._numbers = itertools.count()

    async def create(self, script: Script, played: int = 0) -> None:
        """The first moves go by the queue, so that the matches do not all end together."""
        match, names = f"{self.name}-{next(self._numbers)}", [f"{self.name}{s}" for s in "ab"]
        seats = [
            each | {"player": n} for each, n in zip(script.create["seats"], names, strict=True)
        ]
        await self._send(match, script.create | {"seats": seats, "clock": CLOCK})
        self.commands = script.opening + script.moves
        for seat, command in self.commands[:played]:
            await self._send(match, command, seat)
        self.match, self.version = match, 1 + played
        self.tokens = [self._issuer.issue("seat", match, seat, names[seat]) for seat in (0, 1)]
        self.shown = asyncio.get_running_loop().create_future()
        for player in self.players:
            player.version = self.version - 1
            player.follow()

    async def _send(self, match: str, command: Any, seat: int | None = None) -> None:
        while True:
            try:
                (await self.client.send(match, command, seat=seat)).unwrap()
                return
            except OverloadedError:
                await asyncio.sleep(1)

    def hear(self, seat: int, state: State) -> None:
        self.tally.forfeits += seat == 0 and state.result == Ending("timeout")
        if min(each.version for each in self.players) >= self.version and not self.shown.done():
            self.shown.set_result(time.monotonic())

    async def play(self, scripts: list[Script]) -> None:
        """A slow move does not put the next one off. Moves missed in an outage are not made up."""
        phase = random.uniform(0, MOVE_SECONDS)
        while True:
            await asyncio.sleep((phase - time.monotonic()) % MOVE_SECONDS)
            self.mover, command = self.commands[self.version - 1]
            self.move = frame(encode({"type": "move", "id": str(self.version), "command": command}))
            self.version, self.shown = self.version + 1, asyncio.get_running_loop().create_future()
            sent = time.monotonic()
            self.players[self.mover].send(self.move)
            self.tally.waits.append((sent, await self.shown - sent))
            self.mover = None
            if self.version > len(self.commands):
                await self.create(random.choice(scripts))
                await self.shown


async def _crowd(url: str, http: str, key: str, names: list[str], parent: Any) -> None:
    scripts, tally, slots = plain_tiles(50), Tally(), asyncio.Semaphore(SETTING_UP_AT_ONCE)
    playing = []

    async def set_up(table: Table) -> None:
        async with slots:
            await table.create(
                script := random.choice(scripts), random.randrange(len(script.moves))
            )
            for player in table.players:
                await player.connect()
            await table.shown
        playing.append(asyncio.create_task(table.play(scripts)))

    async with Client(url) as client:
        await asyncio.gather(
            *(set_up(Table(n, http.split(":"), client, tally, Tokens(key))) for n in names)
        )
        gc.disable()  # The load's own pauses would count as the service's.
        parent.send("all are playing")
        await asyncio.to_thread(parent.recv)
        assert not (failed := [each for each in playing if each.done()]), failed[0].exception()
        for each in playing:
            each.cancel()
        parent.send(tally)


def crowd(*arguments: Any) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 3 * MATCHES_PER_PROCESS), most))
    uvloop.run(_crowd(*arguments))


def measure(rig: Rig, matches: int, seconds: float) -> None:
    gateways = [each for each in rig.roles() if each.cmdline()[-1] == "gateway"]
    empty, spawning, pipes = _memory(gateways), multiprocessing.get_context("spawn"), []
    for first in range(0, matches, MATCHES_PER_PROCESS):
        names = [f"t{n}" for n in range(first, min(matches, first + MATCHES_PER_PROCESS))]
        ours, theirs = spawning.Pipe()
        arguments = (rig.url, rig.http, KEY, names, theirs)
        spawning.Process(target=crowd, args=arguments, daemon=True).start()
        theirs.close()
        pipes.append(ours)
    for pipe in pipes:
        pipe.recv()
    time.sleep(MOVE_SECONDS)
    began, cpu = time.monotonic(), rig.cpu_seconds()
    time.sleep(seconds)
    ended, full = time.monotonic(), _memory(gateways)
    cores = {f"{r}_cores": (s - cpu[r]) / seconds for r, s in rig.cpu_seconds().items()}
    megabytes = {f"{role}_mb": rig.megabytes(role) for role in ("worker", "projector", "redis")}
    time.sleep(1)
    crashed = time.monotonic()
    for gateway in gateways:
        gateway.kill()
    time.sleep(AFTER_THE_CRASH_SECONDS)
    tallies = [pipe.send("stop") or pipe.recv() for pipe in pipes]
    waits = [wait for each in tallies for sent, wait in each.waits if began <= sent < ended]
    returns = [at - crashed for each in tallies for at in each.returns if at > crashed]
    show(
        f"{2 * matches:,} sockets on {len(gateways)} gateways",
        {"moves_per_s": len(waits) / seconds, **in_ms(waits), "worst_ms": 1000 * max(waits)}
        | {"percent_within_100_ms": 100 * sum(wait < 0.1 for wait in waits) / len(waits)}
        | {"kb_per_socket": (full - empty) / 2000 / matches, "gateway_mb": full / MB, **megabytes},
    )
    show("cores in use", {role: used for role, used in cores.items() if used > 0.02})
    forfeits = sum(each.forfeits for each in tallies)
    back = {"back": len(returns), "back_within_30_s": sum(each < 30 for each in returns)}
    show("after the crash", back | {"last_s": max(returns), "forfeits": forfeits})


def _memory(processes: list[psutil.Process]) -> int:
    return sum(each.memory_info().rss for each in processes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--gateways", type=int, default=1)
    given = parser.parse_args()
    with serving(*FLAGS, "--gateways", given.gateways) as rig:
        measure(rig, given.matches, given.seconds)
