"""Listening for matches' updates. A client hears only the matches that it follows, each once."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from redis import ResponseError

from turnlog.client.connection import LOST, STALL_SECONDS, Connection
from turnlog.client.messages import Answer
from turnlog.store.errors import boundary, is_transient
from turnlog.store.server.wire import pack
from turnlog_domain.aggregates import Audience

QUIET_SECONDS = 20
"""After about this long with no update, a follower checks that it has missed none."""


class Listener(Protocol):
    channel: bytes
    quiet_seconds: int

    def put(self, update: Answer | None) -> None:
        """None says that some updates may have been missed."""


class Subscriber:
    def __init__(self, connection: Connection, decode: Callable[[bytes], Answer]) -> None:
        self._connection = connection
        self._decode = decode
        self._lines: dict[object, Line] = {}
        connection.on_change.append(self._drop_all)

    def line_for(self, stream: str, audience: Audience) -> tuple["Line", bytes]:
        """The line on which to listen for these updates, and their channel."""
        connection = self._connection
        if connection.closed:
            raise ConnectionError("the client is closed")
        channel = connection.keys_of(stream).updates(audience, stream)
        node = connection.node_of(channel)
        line = self._lines.get(node)
        if line is None or line.lost:
            line = self._lines[node] = Line(connection, node, self._decode)
        return line, channel.encode()

    async def listened_for(self, wanted: Iterable[tuple[str, Audience]]) -> list[bool]:
        """Whether any client at all is listening for each of these updates."""
        connection, by_node = self._connection, dict[Any, list[str]]()
        channels = [connection.keys_of(each).updates(audience, each) for each, audience in wanted]
        for channel in channels:
            by_node.setdefault(connection.node_of(channel), []).append(channel)
        counts: dict[bytes, int] = {}
        for node, some in by_node.items():
            if connection.cluster and node is None:
                raise ConnectionError("no node of the Cluster serves this match")
            place = {"target_nodes": node} if node else {}
            async with asyncio.timeout(STALL_SECONDS):
                counts.update(await connection.redis.pubsub_shardnumsub(*some, **place))
        return [counts[channel.encode()] > 0 for channel in channels]

    def _drop_all(self) -> None:
        for line in self._lines.values():
            line.drop()


class Line:
    """One subscribed connection to one server.

    Once it fails, its followers subscribe on a new one.
    """

    def __init__(
        self, connection: Connection, node: Any, decode: Callable[[bytes], Answer]
    ) -> None:
        self._connection = connection
        self._decode = decode
        self.lost = False
        self._listeners: dict[bytes, dict[Listener, None]] = {}
        self._confirmations: dict[bytes, asyncio.Future[None]] = {}
        self._expected: deque[tuple[bytes, bytes, asyncio.Future[None] | None]] = deque()
        """The answers that the server still owes on this connection, in order."""
        self._unsent: list[bytes] = []
        self._posted = asyncio.Event()
        self._silent_seconds = 0
        self._task = connection.spawn(self._run(node))
        self._task.add_done_callback(self._tell_everyone)

    async def add(self, listener: Listener) -> None:
        """The listener gets every later update, unless the line is lost.

        Raises the server's error if it does not let this user listen.
        """
        channel = listener.channel
        if channel not in self._listeners:
            self._listeners[channel] = {}
            self._confirmations[channel] = future = asyncio.get_running_loop().create_future()
            self._post(b"ssubscribe", channel, future)
        self._listeners[channel][listener] = None
        await asyncio.shield(self._confirmations[channel])

    def remove(self, listener: Listener) -> None:
        if (listeners := self._listeners.get(channel := listener.channel)) is not None:
            listeners.pop(listener, None)
            if not listeners:
                del self._listeners[channel], self._confirmations[channel]
                self._post(b"sunsubscribe", channel, None)

    def drop(self) -> None:
        self._task.cancel()

    def _post(self, command: bytes, channel: bytes, future: asyncio.Future[None] | None) -> None:
        self._expected.append((command, channel, future))
        self._unsent.append(pack((command, channel)))
        self._posted.set()

    async def _run(self, node: Any) -> None:
        pool, link = getattr(self._connection.redis, "connection_pool", None), None
        try:
            async with asyncio.timeout(STALL_SECONDS):
                if node is None and pool is None:
                    raise ConnectionError("no node of the Cluster serves this match")
                link = (
                    await pool.get_connection()
                    if pool
                    else node.connection_class(**node.connection_kwargs)
                )
                await link.connect()
            async with asyncio.TaskGroup() as tasks:
                for loop in (self._write(link), self._read(link), self._watch()):
                    tasks.create_task(loop)
        except* LOST as errors:
            self._connection.note("listen", errors.exceptions[0])
        finally:
            self.lost = True
            if link:
                await link.disconnect(nowait=True)
                if pool:
                    await pool.release(link)

    def _tell_everyone(self, _: object) -> None:
        self.lost = True
        for channel, listeners in list(self._listeners.items()):
            if (confirmation := self._confirmations.get(channel)) and not confirmation.done():
                confirmation.set_result(None)
                continue
            for listener in list(listeners):
                listener.put(None)

    async def _write(self, link: Any) -> None:
        while True:
            await self._posted.wait()
            self._posted.clear()
            packed, self._unsent = b"".join(self._unsent), []
            if not link.is_connected:  # Sending would connect again, with no subscriptions.
                raise ConnectionError
            await link.send_packed_command(packed, False)

    async def _read(self, link: Any) -> None:
        while True:
            try:
                with boundary:
                    kind, channel, *rest = await link.read_response()
            except ResponseError as error:
                if is_transient(error) or not self._expected:
                    raise
                self._connection.note("listen", error)
                if refused := self._expected.popleft()[2]:
                    refused.set_exception(error)
                continue
            self._silent_seconds = 0
            if kind == b"smessage":
                if listeners := self._listeners.get(channel):
                    try:
                        update = self._decode(rest[0])
                    except ValueError:
                        update = None
                    for listener in list(listeners):
                        listener.put(update)
            elif kind in (b"ssubscribe", b"sunsubscribe"):
                if not self._expected or self._expected[0][:2] != (kind, channel):
                    raise ConnectionError("a channel has moved to another node")
                if future := self._expected.popleft()[2]:
                    self._connection.problems.pop("listen", None)
                    future.set_result(None)

    async def _watch(self) -> None:
        """Drop the connection if it goes silent, and wake followers that have had no update."""
        while True:
            await asyncio.sleep(1)
            self._silent_seconds += 1
            if self._silent_seconds > STALL_SECONDS:
                raise TimeoutError
            if self._silent_seconds > 1:
                self._unsent.append(pack(("PING",)))
                self._posted.set()
            for listener in [each for some in self._listeners.values() for each in some]:
                listener.quiet_seconds += 1
                if listener.quiet_seconds > QUIET_SECONDS:
                    listener.quiet_seconds = 0
                    listener.put(None)
