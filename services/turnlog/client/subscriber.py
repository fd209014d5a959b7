"""Listening for matches' updates. A client hears only the matches that it follows, each once."""

import asyncio
import random
from collections import deque
from collections.abc import Callable
from typing import Any

from redis import ResponseError

from turnlog.client.connection import LOST, STALL_SECONDS, Connection
from turnlog.client.messages import Answer
from turnlog.store.errors import boundary, is_transient
from turnlog.store.server.wire import pack
from turnlog_domain.aggregates import Audience

MAX_HELD = 64
"""A follower that falls further behind loses the oldest updates, and closes the gap itself."""
QUIET_SECONDS = 20
"""After about this long with no update, a follower checks that it has missed none."""
RETRY_SECONDS = 1.0


class Inbox:
    """One follower's updates."""

    def __init__(self, line: "Line", channel: bytes) -> None:
        self._line = line
        self.channel = channel
        self._updates: deque[Answer | None] = deque(maxlen=MAX_HELD)
        self._waiter: asyncio.Future[None] | None = None
        self.quiet_seconds = -random.randrange(QUIET_SECONDS // 2)

    @property
    def lost(self) -> bool:
        return self._line.lost

    def put(self, update: Answer | None) -> None:
        self._updates.append(update)
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def take(self) -> Answer | None:
        """The next update, or None if some may have been missed."""
        if not self._updates:
            if self.lost:  # The server was away, so wait a little before listening again.
                await asyncio.sleep(RETRY_SECONDS)
                return None
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        return self._updates.popleft()

    def close(self) -> None:
        self._line.remove(self)


class Subscriber:
    def __init__(self, connection: Connection, decode: Callable[[bytes], Answer]) -> None:
        self._connection = connection
        self._decode = decode
        self._lines: dict[object, Line] = {}
        connection.on_change.append(self._drop_all)

    async def listen(self, match: str, audience: Audience) -> Inbox:
        """Subscribe to a match. The inbox gets every later update, or reports that it is lost.

        Raises the server's error if it does not let this user listen.
        """
        connection = self._connection
        if connection.closed:
            raise ConnectionError("the client is closed")
        channel = connection.keys_of(match).updates(audience, match)
        node = connection.node_of(channel)
        line = self._lines.get(node)
        if line is None or line.lost:
            line = self._lines[node] = Line(connection, node, self._decode)
        inbox = Inbox(line, channel.encode())
        try:
            await line.add(inbox)
        except BaseException:
            inbox.close()
            raise
        return inbox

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
        self._inboxes: dict[bytes, set[Inbox]] = {}
        self._confirmations: dict[bytes, asyncio.Future[None]] = {}
        self._expected: deque[tuple[bytes, bytes, asyncio.Future[None] | None]] = deque()
        """The answers that the server still owes on this connection, in order."""
        self._unsent: list[bytes] = []
        self._posted = asyncio.Event()
        self._silent_seconds = 0
        self._task = connection.spawn(self._run(node))
        self._task.add_done_callback(self._tell_everyone)

    async def add(self, inbox: Inbox) -> None:
        if inbox.channel not in self._inboxes:
            self._inboxes[inbox.channel] = set()
            self._confirmations[inbox.channel] = future = asyncio.get_running_loop().create_future()
            self._post(b"ssubscribe", inbox.channel, future)
        self._inboxes[inbox.channel].add(inbox)
        await asyncio.shield(self._confirmations[inbox.channel])

    def remove(self, inbox: Inbox) -> None:
        if (inboxes := self._inboxes.get(inbox.channel)) is not None:
            inboxes.discard(inbox)
            if not inboxes:
                del self._inboxes[inbox.channel], self._confirmations[inbox.channel]
                self._post(b"sunsubscribe", inbox.channel, None)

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
        for channel, inboxes in self._inboxes.items():
            if not self._confirmations[channel].done():
                self._confirmations[channel].set_result(None)
                continue
            for inbox in inboxes:
                inbox.put(None)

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
                if inboxes := self._inboxes.get(channel):
                    try:
                        update = self._decode(rest[0])
                    except ValueError:
                        update = None
                    for inbox in inboxes:
                        inbox.put(update)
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
            for inboxes in self._inboxes.values():
                for inbox in inboxes:
                    inbox.quiet_seconds += 1
                    if inbox.quiet_seconds > QUIET_SECONDS:
                        inbox.quiet_seconds = 0
                        inbox.put(None)
