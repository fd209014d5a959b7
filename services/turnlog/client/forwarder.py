"""A client that passes on others' envelopes, and gives back the queue's replies byte for byte."""

from collections.abc import Callable
from typing import Any

import msgspec

from turnlog.client.addresses import addressed, stream_in
from turnlog.client.asynchronous import CAN_WAIT, Client
from turnlog.client.messages import Answer, Error, Json
from turnlog.runtime import tracing


class _Outline(msgspec.Struct):
    id: str | None = None
    seat: int | None = None
    error: Error | None = None


class _Verbatim(Answer):
    body: bytes = b""


class Forwarder(Client):
    async def command(self, stream: str, envelope: Json) -> bytes:
        """Send an envelope that has no `reply_to`, to an aggregate of any kind."""
        ours = {"reply_to": self._requests.reply_to, "traceparent": tracing.current.get()}
        key = (stream, envelope.get("seat"), envelope["id"])
        return await self._ask(key, ours | envelope, envelope["command"]["type"] not in CAN_WAIT)

    async def answer(self, query: object) -> bytes:
        id = next(self._ids)
        envelope = {"id": id, "reply_to": self._requests.reply_to, "query": query}
        return await self._ask((None, None, id), envelope, urgent=False)

    async def _ask(self, key: Any, envelope: Json, urgent: bool) -> bytes:
        body = msgspec.json.encode(envelope)
        reply = await self._requests.ask(key, body, self._timeout, urgent=urgent)
        assert isinstance(reply, _Verbatim)
        return reply.body

    def _decoder(self) -> Callable[[bytes], Answer]:
        """Read only what tells which request a reply is for. `match` stands for any stream."""
        outline = msgspec.json.Decoder(addressed(_Outline)).decode

        def decode(body: bytes) -> Answer:
            read = outline(body)
            return _Verbatim(read.id, stream_in(read), read.seat, error=read.error, body=body)

        return decode
