"""Serving the queries stream. Queries change nothing, so a consumer group can share them out."""

import secrets
import time

import msgspec
from redis import ResponseError

from turnlog.protocol.intake import Entry, admit, dead_letter, sender_of
from turnlog.protocol.messages import QueryEnvelope, QueryReply
from turnlog.roles.projector import queries
from turnlog.runtime.logs import log, whereabouts
from turnlog.store.errors import is_items_fault
from turnlog.store.mail import deliver
from turnlog.store.store import Store
from turnlog.store.wire import entries
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.log.decoding import Decoder

GROUP = "projectors"
ABANDONED_MS = 3000

_envelopes = Decoder[QueryEnvelope](QueryEnvelope)


class QueryServer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._stream = store.keys.queries
        self._name = secrets.token_hex(8)
        self._next_claim = 0.0

    def turn(self) -> None:
        redis = self._store.redis
        try:
            taken = self._take()
        except ResponseError as error:
            if not str(error).startswith(("NOGROUP", "UNBLOCKED")):
                raise
            try:
                redis.xgroup_create(self._stream, GROUP, "0", mkstream=True)
            except ResponseError as again:
                if not str(again).startswith("BUSYGROUP"):  # Another projector was first.
                    raise
            return
        for entry in taken:
            deliver(self._store, self._reply(entry))
            redis.xdel(self._stream, entry.id)
            redis.xack(self._stream, GROUP, entry.id)

    def _take(self) -> list[Entry]:
        redis = self._store.redis
        if time.monotonic() > self._next_claim:
            claimed = redis.xautoclaim(self._stream, GROUP, self._name, ABANDONED_MS, count=1)[1]
            if claimed:
                return entries({b"": claimed})[""]
            self._next_claim = time.monotonic() + 1
        found = redis.xreadgroup(GROUP, self._name, {self._stream: ">"}, count=1, block=200)
        return entries(found).get(self._stream, [])

    def _reply(self, entry: Entry) -> dict[str, list[bytes]]:
        keys, envelope = self._store.keys, admit(entry.body, _envelopes)
        if isinstance(envelope, Refusal):
            sender = sender_of(entry.body)
            if sender.reply_to is None:
                return {keys.dead: [dead_letter(self._stream, entry, envelope)]}
            name, reply = sender.reply_to, QueryReply(sender.id, ok=False, error=envelope)
        else:
            name, reply = envelope.reply_to, self._answer(envelope)
        return {keys.replies(name): [msgspec.json.encode(reply)]}

    def _answer(self, envelope: QueryEnvelope) -> QueryReply:
        try:
            data = queries.answer(self._store, envelope.query)
            if not isinstance(data, Refusal):
                data = msgspec.Raw(msgspec.json.encode(data))
        except Exception as error:
            if not is_items_fault(error):
                raise
            log.error("a query failed", error=whereabouts(error))
            data = Refusal("internal", f"The query failed with {type(error).__name__}.")
        if isinstance(data, Refusal):
            return QueryReply(envelope.id, ok=False, error=data)
        return QueryReply(envelope.id, ok=True, data=data)
