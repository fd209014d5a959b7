"""A WebSocket that follows a player, or one match at a time and takes its seat's commands."""

import asyncio
import contextlib
import time
from typing import Any

import msgspec
from litestar import WebSocket
from litestar.exceptions import WebSocketDisconnect

from turnlog.client import OverloadedError, RefusedError, Reply
from turnlog.gateway.access import Holder
from turnlog.gateway.admission.guard import address_of
from turnlog.gateway.admission.limits import BYTES_PER_REQUEST, bearer
from turnlog.gateway.denial import DeniedError, overloaded
from turnlog.gateway.following.names import Called
from turnlog.gateway.following.relay import Relayed
from turnlog.gateway.host import Host
from turnlog.gateway.messages import Answered, Failed, Follow, FollowMe, Ping, Pong, SocketMove
from turnlog.protocol.intake import admit
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.log.decoding import Decoder

GREETING_SECONDS = 10
SLOW_READER_SECONDS = 10
REST_SECONDS = 0.1
"""How long a socket that is over its limit is left unread, so that refusing it costs little."""
REFUSED = 1008
TRY_AGAIN = 1013

_encode = msgspec.json.Encoder().encode
_messages = Decoder[Follow | FollowMe | SocketMove | Ping](Follow | FollowMe | SocketMove | Ping)


class Session:
    def __init__(self, host: Host, socket: WebSocket[Any, Any, Any]) -> None:
        self._host = host
        self._socket = socket
        self._address = address_of(socket.scope)
        self._sending_since: dict[object, float] = {}
        self._withdrawn = asyncio.Queue[DeniedError]()

    async def serve(self) -> None:
        """Until the caller leaves. On a failure it is told why, and may resume from its version."""
        await self._socket.accept()
        try:
            with self._host.limits.socket(self._address):
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._watch())
                    tasks.create_task(self._expel())
                    await self._converse(tasks)
        except* (WebSocketDisconnect, ConnectionError):
            pass
        except* (DeniedError, RefusedError) as group:
            [error, *_] = (
                e.error for e in group.exceptions if isinstance(e, DeniedError | RefusedError)
            )
            passing = error.code in ("rate_limited", "unavailable", "internal")
            await self._hang_up(TRY_AGAIN if passing else REFUSED, Failed(error))
        except* TimeoutError:
            await self._hang_up(TRY_AGAIN, None)

    async def _converse(self, tasks: asyncio.TaskGroup) -> None:
        access, close = self._host.access, self._withdrawn.put_nowait
        async with asyncio.timeout(GREETING_SECONDS):
            message = await self._receive()
        if isinstance(message, FollowMe):
            holder = await access.player(message.token)
            tasks.create_task(self._follow_player(holder.player))
            with access.watching(holder, close):
                await self._receive()
            raise DeniedError("malformed", "A socket that follows a player takes no messages.")
        if not isinstance(message, Follow):
            cause = message.message if isinstance(message, Refusal) else "Send `follow` first."
            raise DeniedError("malformed", cause)
        while True:
            match, token = message.match, message.token
            bearer.set(token)
            self._host.limits.spend(self._address)
            holder = await access.viewer(token, match)
            following = tasks.create_task(self._follow(message, holder))
            with access.watching(holder, close):
                while not isinstance(message := await self._receive(), Follow):
                    await self._send(Answered(reply := await self._answer(message, match, holder)))
                    if reply.error and reply.error.code == "rate_limited":
                        await asyncio.sleep(REST_SECONDS)
            following.cancel()

    async def _expel(self) -> None:
        """End the socket when its player is banned, or its token is revoked."""
        raise await self._withdrawn.get()

    async def _answer(
        self, move: SocketMove | FollowMe | Refusal, match: str, holder: Holder
    ) -> Reply:
        try:
            self._host.limits.spend(self._address)
            if isinstance(move, Refusal):
                raise DeniedError(move.code, move.message)
            if isinstance(move, FollowMe):
                raise DeniedError("malformed", "`follow_me` needs a socket of its own.")
            return await self._host.move(match, holder, move, self._address)
        except (DeniedError, OverloadedError) as error:
            denial = error if isinstance(error, DeniedError) else overloaded()
            return Reply(
                getattr(move, "id", None), match, holder.seat, ok=False, error=denial.error
            )

    async def _follow(self, wanted: Follow, holder: Holder) -> None:
        following = self._host.client.follow(
            wanted.match, holder.seat, since=wanted.since, views=wanted.views
        )
        called = Called(self._host.names) if wanted.views and wanted.words else None
        async with contextlib.aclosing(following):
            first = await self._host.read(following.__anext__, wanted.since, self._address)
            await self._show(holder.admit(first), called)
            async for update in following:
                await self._show(holder.admit(update), called)

    async def _follow_player(self, player: str) -> None:
        async with contextlib.aclosing(self._host.client.follow_player(player)) as following:
            async for update in following:
                await self._show(update, None)

    async def _show(self, update: Reply, called: Called | None) -> None:
        """Without `called`, the update is sent with no words."""
        assert isinstance(update, Relayed)
        if called is None:
            text = update.message()
        else:
            text = await self._host.wording.message(update, await called.at(update.seats or ()))
        # Other sockets make their messages before any is sent. That is quicker than taking turns.
        await asyncio.sleep(0)
        await self._send_text(text)

    async def _receive(self) -> Follow | FollowMe | SocketMove | Refusal:
        """The next message that is not a ping."""
        while True:
            frame: Any = await self._socket.receive()
            if frame["type"] == "websocket.disconnect":
                raise WebSocketDisconnect(detail="the caller left")
            body = frame.get("bytes") or (frame.get("text") or "").encode()
            if len(body) > BYTES_PER_REQUEST:
                self._host.limits.charge(self._address, len(body) / BYTES_PER_REQUEST)
            if not isinstance(message := admit(body, _messages), Ping):
                return message
            await self._pong()

    async def _pong(self) -> None:
        try:
            self._host.limits.spend(self._address)
        except DeniedError:
            await asyncio.sleep(REST_SECONDS)
        await self._send(Pong())

    async def _send(self, message: object) -> None:
        await self._send_text(_encode(message).decode())

    async def _send_text(self, text: str) -> None:
        self._sending_since[id(text)] = time.monotonic()
        try:
            await self._socket.send({"type": "websocket.send", "text": text, "bytes": None})
        finally:
            del self._sending_since[id(text)]

    async def _watch(self) -> None:
        """Drop a reader that lets its buffers fill. This is cheaper than a timeout on each send."""
        while True:
            await asyncio.sleep(SLOW_READER_SECONDS / 4)
            now = time.monotonic()
            if now - min(self._sending_since.values(), default=now) > SLOW_READER_SECONDS:
                raise TimeoutError

    async def _hang_up(self, code: int, last_words: object) -> None:
        with contextlib.suppress(WebSocketDisconnect, OSError, RuntimeError):
            async with asyncio.timeout(1):
                if last_words:
                    await self._send(last_words)
                await self._socket.close(code)
