"""A WebSocket that follows one match and takes its seat's commands."""

import asyncio
import contextlib
import time
from typing import Any, TypeVar

import msgspec
from litestar import WebSocket
from litestar.exceptions import WebSocketDisconnect

from turnlog.client import RefusedError, Reply
from turnlog.errors import UnsupportedError
from turnlog.fronts.narrator import Narrator
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.guard import address_of
from turnlog.gateway.host import Host
from turnlog.gateway.messages import Answered, Greeting, Move, Update
from turnlog.intake import admit
from turnlog_domain.kernel import Refusal

T = TypeVar("T")

GREETING_SECONDS = 10
SLOW_READER_SECONDS = 10
REFUSED = 1008
TRY_AGAIN = 1013

_encode = msgspec.json.Encoder().encode
_greetings = msgspec.json.Decoder(Greeting)
_moves = msgspec.json.Decoder(Move)


class Line:
    def __init__(self, host: Host, socket: WebSocket[Any, Any, Any], match: str) -> None:
        self._host = host
        self._socket = socket
        self._match = match
        self._address = address_of(socket.scope)

    async def serve(self) -> None:
        """Until the caller leaves. On a failure it is told why, and may resume from its version."""
        await self._socket.accept()
        try:
            with self._host.limits.socket(self._address):
                await self._converse()
        except* WebSocketDisconnect:
            pass
        except* (DeniedError, RefusedError) as group:
            error = next(
                e.error for e in group.exceptions if isinstance(e, DeniedError | RefusedError)
            )
            passing = error.code in ("rate_limited", "unavailable", "internal")
            await self._hang_up(
                TRY_AGAIN if passing else REFUSED, {"type": "error", "error": error}
            )
        except* TimeoutError:
            await self._hang_up(TRY_AGAIN, None)

    async def _converse(self) -> None:
        async with asyncio.timeout(GREETING_SECONDS):
            greeting = await self._receive(_greetings)
        token = greeting.token
        seat = None if token is None else self._host.tokens.seat("seat", token, self._match)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._follow(seat, greeting))
            while True:
                await self._send(Answered(await self._take_move(seat)))

    async def _take_move(self, seat: int | None) -> Reply:
        move = None
        try:
            move = await self._receive(_moves)
            self._host.limits.spend(self._address)
            return await self._host.move(self._match, seat, move)
        except DeniedError as denial:
            return Reply(move.id if move else None, self._match, seat, ok=False, error=denial.error)

    async def _follow(self, seat: int | None, greeting: Greeting) -> None:
        client, match = self._host.client, self._match
        narrator = await self._narrator() if greeting.views else None
        updates = client.follow(match, seat, since=greeting.since, views=greeting.views)
        async with contextlib.aclosing(updates):
            async for state in updates:
                await self._send(_in_words(state, narrator) if narrator else Update(state))

    async def _narrator(self) -> Narrator | None:
        events = (await self._host.client.observe(self._match, since=0)).events
        try:
            narrator = Narrator.opening(events[0])
        except UnsupportedError:
            return None
        narrator.tell((event for event in events if event["type"] == "SeatJoined"), None)
        return narrator

    async def _receive(self, decoder: msgspec.json.Decoder[T]) -> T:
        frame: Any = await self._socket.receive()
        if frame["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(detail="the caller left")
        message = admit(frame.get("bytes") or (frame.get("text") or "").encode(), decoder)
        if isinstance(message, Refusal):
            raise DeniedError(message.code, message.message)
        return message

    async def _send(self, message: object) -> None:
        """A reader that lets its buffers fill is dropped."""
        async with asyncio.timeout(SLOW_READER_SECONDS):
            await self._socket.send_data(_encode(message).decode(), "text")

    async def _hang_up(self, code: int, last_words: object) -> None:
        with contextlib.suppress(WebSocketDisconnect, TimeoutError, OSError, RuntimeError):
            async with asyncio.timeout(1):
                if last_words:
                    await self._send(last_words)
                await self._socket.close(code)


def _in_words(state: Reply, narrator: Narrator) -> Update:
    view = narrator.typed(state.view)
    told = narrator.tell(state.events, view)
    labels = narrator.labels(state.legal, view)
    return Update(state, narrator.game, narrator.names, told, labels, int(time.time() * 1000))
