"""Requests over streams: batched sending, reading replies, and resending until the answer comes.

On a Cluster, each node has a sender and a stream of replies of its own. So a request needs only the
node that it is sent to, and a node that is away holds up no request for another.
"""

import asyncio
import itertools
import math
import random
import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from redis.exceptions import NoPermissionError

from turnlog.client.addresses import stream_in
from turnlog.client.backlog import Backlog, Key, Request
from turnlog.client.connection import RETRY_SECONDS, Connection
from turnlog.client.messages import Answer, OverloadedError
from turnlog.protocol.messages import backlog_limit
from turnlog.store.server.keys import partition_of
from turnlog.store.server.wire import Read

RESEND_SECONDS = 2.0
MAX_RESEND_SECONDS = 8.0
HELD_POLL_SECONDS = 0.02
TRIM_BYTES = 1 << 20
MAX_NAMES_TRIED = 200
START = b"0-0"


class Requests:
    def __init__(
        self, connection: Connection, prefix: str, decode: Callable[[bytes], Answer]
    ) -> None:
        self._connection = connection
        self._decode = decode
        self._prefix = prefix
        self.reply_to = self._new_name()
        self._names = [self.reply_to]
        """The names of this client's reply streams. A task reads each stream."""
        self._open: dict[Key, Request] = {}
        self._behind: dict[Key, deque[Request]] = {}
        """Replies under one id cannot be told apart, so its further requests wait here."""
        self._queries = Backlog(connection.keys.queries, 2 * backlog_limit(8))
        self._active: dict[Backlog, None] = {}
        """The backlogs that have something to send or to measure."""
        self._sending: set[Backlog] = set()
        self._posted = asyncio.Event()
        self._expecting = asyncio.Event()
        """Cleared briefly when no request is open, so that callers run before the next read."""
        self._lay_out()
        connection.on_change.append(self._lay_out)
        for loop in (self._send(), self._receive(self.reply_to), self._watch()):
            connection.spawn(loop)

    async def ask(self, key: Key, body: bytes, seconds: float, *, urgent: bool = False) -> Answer:
        future: asyncio.Future[Answer | Exception] = asyncio.get_running_loop().create_future()

        def settle(outcome: Answer | Exception) -> None:
            if not future.cancelled():
                future.set_result(outcome)

        request = self.post(key, body, seconds, settle, urgent)
        try:
            outcome = await future
        except asyncio.CancelledError:
            self.withdraw(request)
            raise
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def post(
        self, key: Key, body: bytes, seconds: float, settle: Callable[[Any], object], urgent: bool
    ) -> Request:
        """Send a request. `settle` gets its answer or an exception, once, and must not raise."""
        if self._connection.closed:
            raise ConnectionError("the client is closed")
        now = time.monotonic()
        request = Request(key, body, urgent, settle, now, now + seconds)
        if key in self._open:
            self._behind.setdefault(key, deque()).append(request)
        elif (backlog := self._backlog_for(request)).refuses(request):
            raise OverloadedError
        else:
            self._start(request, backlog)
        return request

    def hear(self, key: Key, answer: Answer) -> None:
        if request := self._open.get(key):
            self._settle(request, answer)

    def withdraw(self, request: Request) -> None:
        """Stop waiting for a request. If it has been sent, it may still apply."""
        request.settle = None
        if self._open.get(key := request.key) is request:
            del self._open[key]
            while key in self._behind and key not in self._open:
                if (following := self._behind[key].popleft()).settle:
                    self._start(following, self._backlog_for(following))
                if not self._behind[key]:
                    del self._behind[key]

    def close(self) -> None:
        self._fail_all(ConnectionError("the client was closed"))

    def _start(self, request: Request, backlog: Backlog) -> None:
        self._open[request.key] = request
        backlog.add(request)
        self._activate(backlog)

    def _settle(self, request: Request, outcome: Answer | Exception) -> None:
        if settle := request.settle:
            self.withdraw(request)
            settle(outcome)

    def _fail_all(self, error: Exception) -> None:
        for request in [*itertools.chain(*self._behind.values()), *self._open.values()]:
            self._settle(request, error)

    def _allowed(self, command: str, answer: object) -> bool:
        """If the server's answer is that our user may not run a command, tell every caller."""
        if isinstance(answer, NoPermissionError):
            cause = f"the client needs the right to run {command}: {answer}"
            self._connection.problems[command] = cause
            self._fail_all(NoPermissionError(f"{cause}; a command that was sent may still apply"))
            return False
        self._connection.problems.pop(command, None)
        return True

    def _new_name(self) -> str:
        return f"{self._prefix}-{secrets.token_hex(8)}"

    def _name_on(self, node: object) -> str:
        """Find a reply stream's name on this node, by trying names until one hashes to it."""
        connection = self._connection
        tried = (self._new_name() for _ in range(MAX_NAMES_TRIED))
        for name in itertools.chain(self._names, tried):
            if connection.node_of(connection.keys.replies(name)) == node:
                if name not in self._names:
                    self._names.append(name)
                    connection.spawn(self._receive(name))
                return name
        return self.reply_to

    def _lay_out(self) -> None:
        partitions = self._connection.partitions
        self._commands = [Backlog(k.commands, backlog_limit(len(partitions))) for k in partitions]
        self._active.clear()
        for request in self._open.values():
            request.resend_at = request.sends = 0

    def _backlog_for(self, request: Request) -> Backlog:
        if (stream := request.key[0]) is None:
            return self._queries
        return self._commands[partition_of(stream, len(self._commands))]

    def _activate(self, backlog: Backlog) -> None:
        self._active[backlog] = None
        self._posted.set()

    async def _send(self) -> None:
        while not self._connection.closed:
            await self._posted.wait()
            self._posted.clear()
            active, self._active = self._active, {}
            if not self._connection.cluster:
                await self._exchange(backlogs := list(active), self.reply_to)
                self._come_back_to(backlogs)
                continue
            by_node = defaultdict(list)
            for backlog in active:
                if backlog in self._sending:  # Its requests must go in order.
                    self._active[backlog] = None
                else:
                    by_node[self._connection.node_of(backlog.stream)].append(backlog)
            for node, backlogs in by_node.items():
                self._sending.update(backlogs)
                self._connection.spawn(self._send_to(node, backlogs))

    async def _send_to(self, node: object, backlogs: list[Backlog]) -> None:
        try:
            await self._exchange(backlogs, self._name_on(node))
        finally:
            self._sending.difference_update(backlogs)
        if not self._active.keys().isdisjoint(backlogs):
            self._posted.set()
        self._come_back_to(backlogs)

    def _come_back_to(self, backlogs: list[Backlog]) -> None:
        if holding := [backlog for backlog in backlogs if backlog.holding]:
            self._active |= dict.fromkeys(holding)
            asyncio.get_running_loop().call_later(HELD_POLL_SECONDS, self._posted.set)

    async def _exchange(self, backlogs: list[Backlog], name: str) -> None:
        """Send what there is room for, and in the same round trip ask how long the streams are."""
        sent = [(each.stream, request) for each in backlogs for request in each.release()]
        measured = [backlog for backlog in backlogs if backlog.wants_measuring()]
        commands: list[Read] = [("XADD", stream, "*", "body", each.body) for stream, each in sent]
        if name != self.reply_to:
            usual, here = (b'"reply_to":"%s"' % each.encode() for each in (self.reply_to, name))
            commands = [
                ("XADD", stream, "*", "body", each.body.replace(usual, here, 1))
                for stream, each in sent
            ]
        commands += [("XLEN", backlog.stream) for backlog in measured]
        if not commands:
            return
        self._expecting.set()
        answers = await self._connection.attempt("send", self._connection.exchange(commands))
        answers, now = answers or [None] * len(commands), time.monotonic()
        for (_, request), answer in zip(sent, answers, strict=False):
            if isinstance(answer, bytes):
                wait = RESEND_SECONDS * 1.5**request.sends
                request.resend_at = now + min(MAX_RESEND_SECONDS, wait)
                request.sends += 1
            else:
                request.resend_at = now + RETRY_SECONDS
                if isinstance(answer, Exception):
                    self._connection.note("send", answer)
        for backlog, length in zip(measured, answers[len(sent) :], strict=True):
            if self._allowed("XLEN", length):
                backlog.measured(length if isinstance(length, int) else 0)

    async def _receive(self, name: str) -> None:
        """Read replies, and from time to time free those that have been read.

        We also do so at first, which shows whether our user may, and whenever a reply is late: the
        server may have lost the stream and started it again, with lower ids than our cursor.
        """
        connection = self._connection
        stream, cursor, read_bytes, late = connection.keys.replies(name), START, 0, True
        while not connection.closed:
            if late or read_bytes > TRIM_BYTES:
                trim = connection.exchange([("XTRIM", stream, "MINID", _after(cursor))])
                [answer] = await connection.attempt("receive", trim) or [None]
                if not self._allowed("XTRIM", answer):
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                if isinstance(answer, int):
                    cursor, read_bytes = START, 0
            found = await connection.attempt("receive", connection.read(stream, cursor))
            late = not found and cursor != START and bool(self._open)
            if found is None:
                await asyncio.sleep(RETRY_SECONDS)
            for entry in found or ():
                cursor, read_bytes = entry.id, read_bytes + len(entry.body or b"")
                try:
                    answer = self._decode(entry.body or b"")
                except ValueError:
                    continue
                if answer.error and answer.error.code == "wrong_partition":
                    continue  # Our count is out of date. The request is resent once it is not.
                self.hear((stream_in(answer), answer.seat, answer.id), answer)
            if found and not self._open:
                self._expecting.clear()
                await self._expecting.wait()

    async def _watch(self) -> None:
        """Resend the requests that are unanswered, and fail those that have timed out.

        Each resend is put off by a random part of a second.
        """
        while not self._connection.closed:
            await asyncio.sleep(0.1)
            self._expecting.set()
            now = time.monotonic()
            for request in list(self._open.values()):
                if now >= request.give_up_at:
                    self._settle(
                        request, self._timeout() if request.released else OverloadedError()
                    )
                elif now >= request.resend_at and random.random() < 0.3:
                    backlog = self._backlog_for(request)
                    # In a long stream it is most likely still waiting its turn.
                    if not (request.sends and backlog.congested):
                        request.resend_at = math.inf
                        backlog.add(request)
                    self._activate(backlog)

    def _timeout(self) -> TimeoutError:
        cause = "no reply came; the command may still apply, so resend it under its id"
        return TimeoutError("; ".join([cause, *{*self._connection.problems.values()}]))


def _after(entry_id: bytes) -> bytes:
    millis, _, number = entry_id.partition(b"-")
    return b"%s-%d" % (millis, int(number) + 1)
