"""The client's connection to one installation, through outages and changes of layout."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeVar

from redis import ResponseError

from turnlog.errors import UnsupportedError
from turnlog.protocol.intake import Entry
from turnlog.store.errors import STORE_ERRORS, boundary, cause_of, is_transient
from turnlog.store.server.connection import is_cluster
from turnlog.store.server.database import partitions_in
from turnlog.store.server.failover import follow_sentinels_async
from turnlog.store.server.keys import Keys, PartitionKeys, partition_of
from turnlog.store.server.wire import Read, entries, pack, raw_entries, xread

T = TypeVar("T")

RETRY_SECONDS = 0.2
STALL_SECONDS = 6.0
CONFIRM_SECONDS = 0.5
BLOCK_MS = 1000
LOST = (*STORE_ERRORS, OSError)
"""The errors of a lost connection. OSError covers the TimeoutError of a silent one."""


class Connection:
    def __init__(self, redis: Any, keys: Keys, partitions: int) -> None:
        self.redis = redis
        self.keys = keys
        self.cluster = is_cluster(redis)
        self.partitions = [keys.partition(number) for number in range(partitions)]
        self.on_change: list[Callable[[], None]] = []
        """Callbacks to run after a failover, and when the number of partitions has changed."""
        self.problems: dict[str, str] = {}
        """The server's error for each kind of call that it refuses permanently."""
        self.closed = False
        self._spare_lines: list[Any] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self.spawn(self._confirm())

    def keys_of(self, match: str) -> PartitionKeys:
        return self.partitions[partition_of(match, len(self.partitions))]

    def node_of(self, key: str) -> Any:
        """On a Cluster, the primary that has a key's slot, if one has. Otherwise None."""
        if self.cluster:
            with contextlib.suppress(*LOST):
                return self.redis.get_node_from_key(key)
        return None

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something in the background, until it ends or the connection is closed."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def close(self) -> None:
        self.closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        with contextlib.suppress(*LOST):
            await self.redis.aclose()

    async def attempt(self, kind: str, call: Awaitable[T]) -> T | None:
        """The call's answer, or None if the server did not give one."""
        try:
            async with asyncio.timeout(STALL_SECONDS):
                answer = await call
        except LOST as error:
            self.note(kind, error)
            return None
        self.problems.pop(kind, None)
        return answer

    def note(self, kind: str, error: Exception) -> None:
        if not is_transient(error):
            self.problems[kind] = cause_of(error)

    async def read(self, stream: str, after: bytes) -> list[Entry]:
        """Wait for a stream's next entries."""
        if self.cluster:
            found = entries(await self.redis.xread({stream: after}, count=1000, block=BLOCK_MS))
        else:
            [answer] = await self.exchange([xread({stream: after}, 1000, BLOCK_MS)])
            if isinstance(answer, Exception):
                raise answer
            found = raw_entries(answer)
        return found.get(stream, [])

    async def exchange(self, commands: Sequence[Read]) -> list[Any]:
        """Send commands in one round trip. One that the server refuses answers with its error."""
        if self.cluster:
            with boundary:
                pipeline = self.redis.pipeline()
                for command in commands:
                    pipeline.execute_command(*command)
                return list(await pipeline.execute(raise_on_error=False))
        # For why connections are kept, and commands packed in C, see store.server.wire.
        pool, answers = self.redis.connection_pool, []
        if self._spare_lines:
            line = self._spare_lines.pop()
        else:
            with boundary:
                line = await pool.get_connection()
        try:
            await pool.ensure_connection(line)
            await line.send_packed_command(b"".join(map(pack, commands)), False)
            for _ in commands:
                try:
                    answers.append(await line.read_response())
                except ResponseError as error:
                    answers.append(error)
        except BaseException:
            with boundary:
                await line.disconnect(nowait=True)
                raise
        finally:
            self._spare_lines.append(line)
        return answers

    async def _confirm(self) -> None:
        while not self.closed:
            await asyncio.sleep(CONFIRM_SECONDS)
            if await self.attempt("sentinels", follow_sentinels_async(self.redis)):
                self._changed()
            if meta := await self.attempt("meta", self.redis.hgetall(self.keys.meta)):
                try:
                    count = partitions_in(meta, self.keys.namespace)
                except UnsupportedError as error:
                    self.problems["meta"] = str(error)
                    continue
                if count != len(self.partitions):
                    self.partitions = [self.keys.partition(number) for number in range(count)]
                    self._changed()

    def _changed(self) -> None:
        for callback in self.on_change:
            callback()
