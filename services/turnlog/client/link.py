"""Requests over streams: batched sending, one reader, and resending until the answer comes."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Awaitable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from turnlog.client.messages import Answer
from turnlog.errors import UnsupportedError
from turnlog.protocol.intake import Entry
from turnlog.store.connection import is_cluster
from turnlog.store.errors import STORE_ERRORS, cause_of, is_transient
from turnlog.store.keys import Keys, partition_of
from turnlog.store.store import read_meta
from turnlog.store.wire import entries, pack, raw_entries, xread

RESEND_SECONDS = 2.0
RETRY_SECONDS = 0.2
TRIM_BYTES = 1 << 20
BLOCK_MS = 2000
STALL_SECONDS = 6.0
CONFIRM_SECONDS = 1.0
LOST = (*STORE_ERRORS, OSError)
"""Among them TimeoutError, for a connection that has gone silent."""

T = TypeVar("T")
Key = tuple[str | None, int | None, str | None]
"""The match, the seat and the id."""

_answer = msgspec.json.Decoder(Answer).decode


@dataclass(slots=True)
class Request:
    match: str | None
    """None for a query."""
    body: bytes
    answer: asyncio.Future[Answer]
    resend_at: float
    give_up_at: float
    patience: float = RESEND_SECONDS


class Link:
    def __init__(self, redis: Any, keys: Keys, prefix: str, partitions: int) -> None:
        self.redis = redis
        self.partitions = [keys.partition(number) for number in range(partitions)]
        """Replaced by a new list if the server's data is replaced by some with another count."""
        self.problems: dict[str, str] = {}
        """For each kind of call that is being refused for good, what the server says."""
        self._keys = keys
        self.name = f"{prefix}-{secrets.token_hex(8)}"
        self._replies = keys.replies(self.name)
        self._open: dict[Key, Request] = {}
        self._unsent: list[Request] = []
        self._posted = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self.closed = False
        for loop in (self._send(), self._receive(), self._watch(), self._confirm()):
            self.spawn(loop)

    def spawn(self, loop: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(asyncio.create_task(loop))

    async def ask(self, key: Key, body: bytes, seconds: float) -> Answer:
        if self.closed:
            raise ConnectionError("the client is closed")
        # Replies under one id cannot be told apart, so its requests go one at a time.
        while earlier := self._open.get(key):
            await asyncio.wait([earlier.answer])
            await asyncio.sleep(0)
        now, future = time.monotonic(), asyncio.get_running_loop().create_future()
        request = self._open[key] = Request(
            key[0], body, future, now + RESEND_SECONDS, now + seconds
        )
        self._post(request)
        try:
            return await request.answer
        finally:
            del self._open[key]

    async def close(self) -> None:
        self.closed = True
        for request in self._open.values():
            if not request.answer.done():
                request.answer.set_exception(ConnectionError("the client was closed"))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        with contextlib.suppress(*LOST):
            await self.redis.aclose()

    def _post(self, request: Request) -> None:
        self._unsent.append(request)
        self._posted.set()

    async def _send(self) -> None:
        while not self.closed:
            await self._posted.wait()
            self._posted.clear()
            batch, self._unsent = self._unsent, []
            if await self.attempt("send", self._add(batch)) is None:
                for request in batch:
                    request.resend_at = time.monotonic() + RETRY_SECONDS

    async def attempt(self, kind: str, call: Awaitable[T]) -> T | None:
        """The call's answer, or None if the server did not give one."""
        try:
            async with asyncio.timeout(STALL_SECONDS):
                answer = await call
        except LOST as error:
            if not is_transient(error):
                self.problems[kind] = cause_of(error)
            return None
        self.problems.pop(kind, None)
        return answer

    async def read(self, cursors: dict[str, bytes]) -> dict[str, list[Entry]]:
        """Wait for entries. While the server is away, there are none."""
        found = await self.attempt(f"read {next(iter(cursors))}", self._read(cursors))
        if found is None:
            await asyncio.sleep(RETRY_SECONDS)
        return found or {}

    async def _read(self, cursors: dict[str, bytes]) -> dict[str, list[Entry]]:
        if is_cluster(self.redis):
            return entries(await self.redis.xread(cursors, count=1000, block=BLOCK_MS))
        return raw_entries(await _exchange(self.redis, [xread(cursors, 1000, BLOCK_MS)]))

    def _stream(self, request: Request) -> str:
        if request.match is None:
            return self._keys.queries
        return self.partitions[partition_of(request.match, len(self.partitions))].commands

    async def _confirm(self) -> None:
        """Take up the server's count of partitions, which changes if its data is replaced."""
        while not self.closed:
            await asyncio.sleep(CONFIRM_SECONDS)
            if meta := await self.attempt("meta", self.redis.hgetall(self._keys.meta)):
                try:
                    count = read_meta(meta, self._keys.namespace)
                except UnsupportedError as error:
                    self.problems["meta"] = str(error)
                    continue
                if count != len(self.partitions):
                    self.partitions = [self._keys.partition(number) for number in range(count)]
                    for request in self._open.values():
                        request.resend_at = 0

    async def _add(self, batch: list[Request]) -> Any:
        commands = [("XADD", self._stream(each), "*", "body", each.body) for each in batch]
        if not is_cluster(self.redis):
            return await _exchange(self.redis, commands)
        pipeline = self.redis.pipeline()
        for command in commands:
            pipeline.execute_command(*command)
        return await pipeline.execute()

    async def _receive(self) -> None:
        cursor, read_bytes = b"0-0", 0
        while not self.closed:
            if read_bytes > TRIM_BYTES:
                read_bytes = 0
                await self._trim(cursor)
            for entry in (await self.read({self._replies: cursor})).get(self._replies, ()):
                cursor, read_bytes = entry.id, read_bytes + len(entry.body or b"")
                try:
                    answer = _answer(entry.body or b"")
                except ValueError:
                    continue
                if answer.error and answer.error.code == "wrong_partition":
                    continue  # Our count is out of date. The request is resent once it is not.
                request = self._open.get((answer.match, answer.seat, answer.id))
                if request and not request.answer.done():
                    request.answer.set_result(answer)

    async def _trim(self, cursor: bytes) -> None:
        """Free the replies that we have read. A user that may not do so leaves it to the cap."""
        with contextlib.suppress(*LOST):
            async with asyncio.timeout(STALL_SECONDS):
                await self.redis.xtrim(self._replies, minid=cursor, approximate=False)

    async def _watch(self) -> None:
        while not self.closed:
            await asyncio.sleep(0.1)
            now = time.monotonic()
            for request in self._open.values():
                if request.answer.done():
                    continue
                if now >= request.give_up_at:
                    cause = "no reply came; the command may still apply, so resend it under its id"
                    request.answer.set_exception(
                        TimeoutError("; ".join([cause, *{*self.problems.values()}]))
                    )
                elif now >= request.resend_at:
                    request.patience = min(8, 1.5 * request.patience)
                    request.resend_at = now + request.patience
                    self._post(request)


async def _exchange(redis: Any, commands: list[tuple[Any, ...]]) -> Any:
    """The last command's answer, as the wire gives it. See store.wire.Wire for why."""
    line = await redis.connection_pool.get_connection()
    try:
        await line.send_packed_command(b"".join(map(pack, commands)), False)
        for _ in commands:
            answer = await line.read_response()
    except BaseException:
        await line.disconnect(nowait=True)
        raise
    finally:
        await redis.connection_pool.release(line)
    return answer
