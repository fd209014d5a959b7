"""Taking queries off their stream, one at a time, and sending their answers."""

import msgspec

from turnlog.protocol.cursors import CursorError
from turnlog.protocol.intake import Entry, admit, dead_letter, sender_of
from turnlog.protocol.messages import QueryEnvelope, QueryReply
from turnlog.roles.projector.queries import Queries
from turnlog.roles.role import Role, Wait
from turnlog.runtime.logs import log, whereabouts
from turnlog.store.errors import is_items_fault
from turnlog.store.outbox import Messages
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.log.decoding import Decoder

IDLE_SECONDS = 0.2
SWEEP_SECONDS = 1.0

_envelopes = Decoder[QueryEnvelope](QueryEnvelope)


class QueryServer:
    def __init__(self, role: Role, queries: Queries) -> None:
        self._store = role.store
        self._clock = role.clock
        self._queries = queries
        self._name = role.random.randbytes(8).hex()
        self._sweep_at = 0.0
        self._taken: Entry | None = None

    def serve(self) -> Wait:
        entry, self._taken = self._taken or self._take(), None
        if entry is None:
            return Wait(IDLE_SECONDS, self._wait)
        messages = self._reply(entry)
        self._store.replication.confirm(self._store.partitions)
        self._store.outbox.send(messages)
        self._store.queries.finish(entry)
        return Wait()

    def close(self) -> None:
        self._store.queries.leave(self._name)

    def _wait(self, seconds: float) -> None:
        self._taken = self._store.queries.take(self._name, seconds)

    def _take(self) -> Entry | None:
        """Now and then, look first for a query that a dead projector had taken."""
        if self._clock.elapsed() >= self._sweep_at:
            if abandoned := self._store.queries.take_abandoned(self._name):
                return abandoned
            self._sweep_at = self._clock.elapsed() + SWEEP_SECONDS
        return self._store.queries.take(self._name)

    def _reply(self, entry: Entry) -> Messages:
        messages, envelope = self._store.outbox.messages(), admit(entry.body, _envelopes)
        if not isinstance(envelope, Refusal):
            messages.reply(envelope.reply_to, self._answer(envelope))
        elif (sender := sender_of(entry.body)).reply_to:
            reply = QueryReply(sender.id, ok=False, error=envelope)
            messages.reply(sender.reply_to, msgspec.json.encode(reply))
        else:
            messages.dead_letter(dead_letter(self._store.queries.stream, entry, envelope))
        return messages

    def _answer(self, envelope: QueryEnvelope) -> bytes:
        try:
            data = self._queries.answer(envelope.query)
            if not isinstance(data, Refusal):
                return msgspec.json.encode(QueryReply(envelope.id, ok=True, data=data))
        except CursorError as error:
            data = Refusal("malformed", str(error))
        except Exception as error:
            if not is_items_fault(error):
                raise
            log.error("a query failed", error=whereabouts(error))
            data = Refusal("internal", f"The query failed with {type(error).__name__}.")
        return msgspec.json.encode(QueryReply(envelope.id, ok=False, error=data))
