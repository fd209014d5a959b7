"""One HTTP request's messages, as they pass between the server and the routes."""

from collections.abc import Mapping
from typing import Any

import msgspec

from turnlog.gateway.admission.buffers import PIECE, Buffer, Buffers
from turnlog.gateway.admission.limits import (
    BYTES_PER_REQUEST,
    LOG_BYTES_PER_REQUEST,
    MALFORMED_COST,
    Limits,
)
from turnlog.gateway.denial import DeniedError

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]
NEVER_STORED = (b"cache-control", b"no-store")
REVALIDATED = (b"cache-control", b"no-cache")
NOT_MODIFIED = 304
MALFORMED = 400


async def answer(
    scope: Any, send: Any, status: int, body: object, more_headers: Mapping[str, str]
) -> None:
    prefix = "websocket.http" if scope["type"] == "websocket" else "http"
    headers = [(b"content-type", b"application/json"), *HEADERS, NEVER_STORED]
    headers += ((name.encode(), value.encode()) for name, value in more_headers.items())
    await send({"type": f"{prefix}.response.start", "status": status, "headers": headers})
    await send({"type": f"{prefix}.response.body", "body": msgspec.json.encode(body)})


class Exchange:
    """Adds our headers, and charges the caller for its body and for the memory that it holds."""

    def __init__(
        self, scope: Any, receive: Any, send: Any, limits: Limits, buffers: Buffers, buffer: Buffer
    ) -> None:
        self._scope = scope
        self._receive = receive
        self._send = send
        self._limits = limits
        self._buffers = buffers
        self._buffer = buffer
        self._is_file = not scope["path"].startswith("/api/")
        self._is_uploading = scope["method"] == "POST"
        self._start: Any = None
        self.has_answered = False

    async def receive(self) -> Any:
        if not self._is_uploading:
            return await self._receive()
        self._buffer.expect_progress()
        message = await self._receive()
        self._buffer.expect_progress(False)
        self._is_uploading = message.get("more_body", False)
        size, is_log = len(message.get("body", b"")), self._scope["path"] == "/api/replays"
        cost = size / (LOG_BYTES_PER_REQUEST if is_log else BYTES_PER_REQUEST)
        self._limits.charge(self._buffer.address, cost)
        if size and (is_log or self._is_uploading):
            self._buffers.hold(self._buffer, size)
        return message

    async def send(self, message: Any) -> None:
        """The headers wait for the body, so that an answer that is too long can be refused."""
        if message["type"] == "http.response.start":
            self._start = self._with_headers(message)
            return
        body = b"" if self._start["status"] == NOT_MODIFIED else message["body"]
        is_long = len(body) > PIECE and not message.get("more_body")  # A file comes in parts.
        if not self.has_answered:
            self.has_answered = True
            if is_long:
                try:
                    self._buffers.hold(self._buffer, len(body))
                except DeniedError as no:
                    await answer(self._scope, self._send, no.status, no.body, no.headers)
                    return
                self._buffer.expect_progress()
            if self._start["status"] == MALFORMED:
                self._limits.charge(self._buffer.address, MALFORMED_COST)
            await self._send(self._start)
        if is_long:
            for at in range(0, len(body), PIECE):
                await self._send(message | {"body": body[at : at + PIECE], "more_body": True})
                self._buffer.expect_progress()
        await self._send(message | {"body": b"" if is_long else body})

    def _with_headers(self, start: Any) -> Any:
        """A browser may keep a static file, and is told when its copy is current."""
        tag = dict(start["headers"]).get(b"etag") if self._is_file else None
        if tag:
            held = dict(self._scope["headers"]).get(b"if-none-match", b"")
            if tag in {each.strip().removeprefix(b"W/") for each in held.split(b",")}:
                start = start | {"status": NOT_MODIFIED, "headers": [(b"etag", tag)]}
        caching = REVALIDATED if tag else NEVER_STORED
        return start | {"headers": [*start["headers"], *HEADERS, caching]}
