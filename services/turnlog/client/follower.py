"""Following one aggregate: first as it stands, and then each change, once and in order."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from turnlog.client.messages import Answer, Reply
from turnlog.client.subscriber import QUIET_SECONDS, Line, Subscriber
from turnlog_domain.aggregates import Audience

MAX_HELD = 64
"""A follower that falls further behind loses the oldest updates, and closes the gap itself."""
RETRY_SECONDS = 1.0


class Recipient(Protocol):
    @property
    def is_ready(self) -> bool:
        """While this is false, changes are held. Call the follower's `go_on` once it is true."""

    def take(self, change: Any) -> None: ...

    def fail(self, error: Exception) -> None:
        """The follower has stopped."""


class Follower:
    """An update that follows the last is passed straight on. A task runs only to close a gap."""

    def __init__(
        self,
        subscriber: Subscriber,
        stream: str,
        audience: Audience,
        observe: Callable[[int], Awaitable[Reply]],
        since: int,
        recipient: Recipient,
    ) -> None:
        self.channel = b""
        self.quiet_seconds = -random.randrange(QUIET_SECONDS // 2)
        self._subscriber = subscriber
        self._stream = stream
        self._audience = audience
        self._observe = observe
        self._recipient = recipient
        self._line: Line | None = None
        self._version = since
        self._head: str | None = ""
        self._held: list[Answer | None] = []
        self._is_closed = False
        self._task: asyncio.Task[None] | None = asyncio.create_task(self._catch_up())

    @property
    def is_listening(self) -> bool:
        """Whether the next update can be expected to reach it."""
        return not (self._task or self._line is None or self._line.lost)

    def put(self, update: Answer | None) -> None:
        """None says that some updates may have been missed."""
        self._held.append(update)
        if len(self._held) > MAX_HELD:
            del self._held[0]
        self.go_on()

    def go_on(self) -> None:
        while self._held and not self._task and self._recipient.is_ready:
            update = self._held.pop(0)
            if update and update.prev == self._head:
                self.quiet_seconds = 0
                self._give(update)
            elif not (update and (update.version < self._version or update.head == self._head)):
                self._task = asyncio.create_task(self._catch_up())

    def close(self) -> None:
        self._is_closed, self._held = True, []
        if self._task:
            self._task.cancel()
        if self._line:
            self._line.remove(self)
        self._task = self._line = None

    def _give(self, change: Reply) -> None:
        self._version, self._head = change.version, change.head
        if change.result is not None:
            self.close()
        self._recipient.take(change)

    async def _catch_up(self, after_seconds: float = 0) -> None:
        try:
            if after_seconds:
                await asyncio.sleep(after_seconds)
            if self._line is None or self._line.lost:
                self._line, self.channel = self._subscriber.line_for(self._stream, self._audience)
                await self._line.add(self)
            fresh = await self._observe(self._version)
        except Exception as error:
            self._task = None
            self.close()
            self._recipient.fail(error)
            return
        is_away, self._task = self._line.lost, None
        if fresh.head != self._head:
            self._give(fresh)
        if is_away and not self._is_closed:
            self._task = asyncio.create_task(self._catch_up(RETRY_SECONDS))
        self.go_on()


class Mailbox(asyncio.Queue[Reply | Exception]):
    """A recipient for a caller that awaits each change in turn."""

    @property
    def is_ready(self) -> bool:
        return self.empty()

    def take(self, change: Reply | Exception) -> None:
        self.put_nowait(change)

    fail = take
