"""Calls that are sent at once and answered later, so that the server works while we do."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self
from weakref import WeakKeyDictionary

import hiredis
from redis import ResponseError
from redis.exceptions import NoScriptError

from turnlog.protocol.intake import Entry
from turnlog.store.errors import boundary, is_items_fault
from turnlog.store.server.connection import is_cluster
from turnlog.store.server.scripts import Argument, Call

Read = tuple[Argument, ...]
"""A plain command and its arguments."""

pack: Callable[[Any], bytes] = hiredis.pack_command

_spare_lines = WeakKeyDictionary[Any, list[Any]]()
"""For each pool, the connections that are between uses. Giving one back to the pool and taking it
again would be a quarter of a lone move's cost."""


def run(redis: Any, call: Call) -> Any:
    try:
        return redis.evalsha(call.script.sha, *call.arguments)
    except NoScriptError:
        return redis.eval(call.script.source, *call.arguments)


def xread(cursors: Mapping[str, bytes], count: int, block_ms: int | None) -> tuple[Any, ...]:
    block = () if block_ms is None else ("BLOCK", block_ms)
    return ("XREAD", "COUNT", count, *block, "STREAMS", *cursors, *cursors.values())


def raw_entries(answer: Any) -> dict[str, list[Entry]]:
    """Each stream's entries, from XREAD's answer as the wire gives it."""
    return {
        stream.decode(): [
            Entry(id_, fields[1] if fields[0] == b"body" else _body(fields))
            for id_, fields in found
        ]
        for stream, found in answer or ()
    }


def entries(answer: Mapping[bytes, Any] | None) -> dict[str, list[Entry]]:
    """Each stream's entries, from a read's answer as redis-py gives it."""
    return {
        stream.decode(): [Entry(id_, (fields or {}).get(b"body")) for id_, fields in found]
        for stream, found in (answer or {}).items()
    }


def _body(fields: list[bytes]) -> bytes | None:
    return dict(zip(fields[::2], fields[1::2], strict=True)).get(b"body")


class Wire:
    """One of the client's connections, with commands packed in C.

    redis-py packs each argument in Python, which costs a worker more than its rules do. A Cluster
    needs redis-py's routing, so there each call is simply made at once.
    """

    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self._open: deque[Any] = deque()
        self._line: Any = None
        if not is_cluster(redis):
            pool = redis.connection_pool
            self._spare = _spare_lines.setdefault(pool, [])
            try:
                self._line = self._spare.pop()
            except IndexError:
                with boundary:
                    self._line = pool.get_connection()
            else:
                self._reconnect(pool)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._line:
            if failure or self._open:
                self._line.disconnect()
            self._spare.append(self._line)

    def _reconnect(self, pool: Any) -> None:
        """Connect again if the server has closed the connection, or is no longer the primary."""
        try:
            pool.ensure_connection(self._line)
        except BaseException:
            with boundary:
                pool.release(self._line)
                raise

    @property
    def address(self) -> tuple[str, int]:
        assert self._line is not None
        return self._line.host, self._line.port

    def send(self, *calls: Call) -> None:
        if not self._line:
            self._open += (run(self._redis, call) for call in calls)
        elif calls:
            packed = (pack(("EVALSHA", c.script.sha, *c.arguments)) for c in calls)
            self._write(b"".join(packed))
            self._open += calls

    def answers(self) -> Iterator[Any]:
        """The answers to the calls that have been sent, in order, each as soon as it comes."""
        while self._open:
            answer = self._answer() if self._line else self._open[0]
            call = self._open.popleft()
            if isinstance(answer, NoScriptError):
                answer = run(self._redis, call)
            elif isinstance(answer, ResponseError):
                raise answer
            yield answer

    def ask_all(self, commands: Sequence[Read]) -> list[Any]:
        if self._line:
            self._write(b"".join(map(pack, commands)))
            answers = [self._answer() for _ in commands]
        else:
            with boundary:
                pipeline = self._redis.pipeline()
                for command in commands:
                    pipeline.execute_command(*command)
                answers = pipeline.execute(raise_on_error=False)
        for answer in answers:
            if isinstance(answer, Exception) and not is_items_fault(answer):
                raise answer
        return [None if isinstance(answer, Exception) else answer for answer in answers]

    def read(
        self, cursors: Mapping[str, bytes], count: int, block_ms: int | None = None
    ) -> dict[str, list[Entry]]:
        """Read the streams' next entries. On a Cluster, the streams must share a slot."""
        if not self._line:
            return entries(self._redis.xread(cursors, count=count, block=block_ms))
        self._write(pack(xread(cursors, count, block_ms)))
        if isinstance(answer := self._answer(), ResponseError):
            raise answer
        return raw_entries(answer)

    def _write(self, packed: bytes) -> None:
        try:
            self._line.send_packed_command([packed], check_health=False)
        except Exception:
            with boundary:  # Entered only now, so that a call that succeeds pays nothing for it.
                raise

    def _answer(self) -> Any:
        try:
            return self._line.read_response()
        except ResponseError as error:
            return error
        except Exception:
            with boundary:
                raise
