"""One WebSocket connection, driven by callbacks.

uvicorn hands each upgrade to this class in place of its own, whose ASGI interface costs a task for
each socket, and a queue, a future and two system calls for each message. Only the handshake goes
through ASGI, so that it is admitted like any request.
"""

import asyncio
from typing import Any, Protocol
from urllib.parse import unquote

from uvicorn import Config
from uvicorn.server import ServerState
from websockets import CloseCode, Frame, Headers, Opcode, Request, Response, ServerProtocol, State

from turnlog.protocol.messages import BODY_LIMIT

EXTENSION = "turnlog.socket"
"""Where in its scope's `extensions` the route finds the socket."""
PING_SECONDS = 20
"""A socket that has been silent for this long is pinged, and after as long again it is dropped."""
SLOW_READER_SECONDS = 10
CLOSING_SECONDS = 2


class Conversation(Protocol):
    @property
    def is_busy(self) -> bool:
        """While this is true, messages are left unread. Call the socket's `go_on` afterwards."""

    def hear(self, message: bytes) -> None: ...

    def drained(self) -> None:
        """The socket is no longer full."""

    def end(self) -> None: ...


class Socket(asyncio.Protocol):
    def __init__(self, config: Config, server_state: ServerState, app_state: object) -> None:
        self.is_full = False
        """Whether the peer has yet to read much of what was sent."""
        self._config = config
        self._server: Any = server_state
        self._loop = asyncio.get_running_loop()
        self._wire = ServerProtocol(max_size=BODY_LIMIT)
        self._conversation: Conversation | None = None
        self._fragments = bytearray()
        self._unread: list[bytes] = []
        """The next message is the last."""
        self._is_reading = True
        self._is_flushing = False
        self._silences = 0
        self._timer = self._loop.call_later(PING_SECONDS, self._keep_alive)

    def accept(self, conversation: Conversation) -> None:
        if not self._transport.is_closing():
            self._conversation = conversation
            self._respond(self._response)
        else:
            conversation.end()

    def send(self, text: bytes) -> None:
        """All that is sent in one turn of the event loop goes out in one write."""
        if self._wire.state is State.OPEN:
            self._wire.send_text(text)
            if not self._is_flushing:
                self._is_flushing = True
                self._loop.call_soon(self._flush)

    def close(self, code: int) -> None:
        if self._wire.state is State.OPEN:
            self._wire.send_close(code)
            self._flush()
        self._end()
        self._set_timer(CLOSING_SECONDS, self._transport.abort)
        self.go_on()

    def go_on(self) -> None:
        """Pass on what has arrived, and read more only once all of that has been taken."""
        while self._unread and (to := self._conversation) and not (self.is_full or to.is_busy):
            to.hear(self._unread.pop())
        should_read = not (self._unread or self.is_full)
        if should_read != self._is_reading and not self._transport.is_closing():
            self._is_reading = should_read
            (self._transport.resume_reading if should_read else self._transport.pause_reading)()

    # What the transport and the server call

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport
        self._server.connections.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self._server.connections.discard(self)
        self._end()
        self._timer.cancel()

    def data_received(self, data: bytes) -> None:
        wire, self._silences = self._wire, 0
        wire.receive_data(data)
        arrived = []
        for event in wire.events_received():
            if not isinstance(event, Frame):
                assert isinstance(event, Request)
                self._server.tasks.add(task := asyncio.create_task(self._admit(event)))
                task.add_done_callback(self._server.tasks.discard)
            elif event.opcode < Opcode.CLOSE and self._conversation:
                self._fragments += event.data
                if event.fin:
                    arrived.append(bytes(self._fragments))
                    self._fragments.clear()
        self._unread[:0] = reversed(arrived)
        self.go_on()
        if wire.writes and not self._is_flushing:  # A pong, or the answer to a close or a fault.
            self._flush()

    def pause_writing(self) -> None:
        self.is_full = True
        self._set_timer(SLOW_READER_SECONDS, self._transport.abort)

    def resume_writing(self) -> None:
        self.is_full = False
        if self._conversation:
            self._set_timer(PING_SECONDS, self._keep_alive)
            self._conversation.drained()
        self.go_on()

    def shutdown(self) -> None:
        self.close(CloseCode.SERVICE_RESTART)
        self._transport.close()

    def retire(self, within: float) -> None:
        """A WebSocket has no way to ask its peer to move elsewhere."""

    async def _admit(self, request: Request) -> None:
        """Let the application accept the socket, or else give its refusal."""
        self._response = self._wire.accept(request)
        status, headers = 403, Headers()

        async def receive() -> dict[str, str]:
            return {"type": "websocket.connect"}

        async def send(message: Any) -> None:
            nonlocal status
            if message["type"] == "websocket.http.response.start":
                status = message["status"]
                headers.update((n.decode(), v.decode()) for n, v in message["headers"])
            elif message["type"] == "websocket.http.response.body":
                headers.update({"content-length": str(len(message["body"])), "connection": "close"})
                self._respond(Response(status, "Refused", headers, message["body"]))

        try:
            if self._response.status_code != 101:
                self._respond(self._response)
            else:
                await self._config.loaded_app(self._scope(request), receive, send)
        finally:
            self._respond(None)

    def _scope(self, request: Request) -> dict[str, Any]:
        path, _, query = request.path.partition("?")
        peer, headers = self._transport.get_extra_info("peername"), request.headers.raw_items()
        return {
            "type": "websocket",
            "asgi": {"version": "3.0"},
            "scheme": "ws",
            "client": peer and peer[:2],
            "path": unquote(path),
            "raw_path": path.encode(),
            "query_string": query.encode(),
            "headers": [
                (name.lower().encode(), value.encode("latin-1")) for name, value in headers
            ],
            "extensions": {"websocket.http.response": {}, EXTENSION: self},
        }

    def _respond(self, response: Response | None) -> None:
        """Answer the handshake, unless that has been done. None refuses it."""
        is_unanswered = self._wire.state is State.CONNECTING and not self._wire.close_expected()
        if is_unanswered and not self._transport.is_closing():
            self._wire.send_response(response or self._wire.reject(403, "No socket is here.\n"))
            self._flush()
            del self._response

    def _flush(self) -> None:
        self._is_flushing = False
        if (pieces := self._wire.data_to_send()) and not self._transport.is_closing():
            self._transport.write(b"".join(pieces))
            if not pieces[-1]:  # That is how the library says to close.
                self._end()
                self._set_timer(CLOSING_SECONDS, self._transport.abort)
                # Closing with bytes unread resets the connection, and the peer loses our reason.
                self.go_on()
                if not self._transport.is_closing():
                    self._transport.write_eof()

    def _keep_alive(self) -> None:
        self._set_timer(PING_SECONDS, self._keep_alive)
        self._silences += self._is_reading
        if self._silences > 2 or self._wire.state is not State.OPEN:
            self._transport.abort()
        elif self._silences == 2:
            self._wire.send_ping(b"")
            self._flush()

    def _set_timer(self, seconds: float, action: Any) -> None:
        self._timer.cancel()
        self._timer = self._loop.call_later(seconds, action)

    def _end(self) -> None:
        conversation, self._conversation, self._unread = self._conversation, None, []
        if conversation:
            conversation.end()
