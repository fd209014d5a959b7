"""One outcome for each command id, whichever kind of aggregate the command is for."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from msgspec import Raw, UnsetType

from turnlog.protocol.messages import Envelope, PlayerEnvelope, Reply
from turnlog.roles.worker.batch import Batch
from turnlog.roles.worker.cache import REUSED, UNREMEMBERED, Cached, Refused, id_key
from turnlog.roles.worker.loader import Loader
from turnlog_domain.kernel import Command, Refusal
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.kernel.log.records import head_of

C = TypeVar("C", bound=Cached)
E = TypeVar("E", Envelope, PlayerEnvelope)


class IdempotentHandler(ABC, Generic[C, E]):
    loader: Loader

    @abstractmethod
    def _reply(self, cached: C, envelope: E, error: Refusal | None = None) -> Reply:
        """A reply that says how the aggregate stands."""

    @abstractmethod
    def _decide_new(
        self, cached: C, envelope: E, command: Command, queued: int, batch: Batch
    ) -> Raw | Refusal:
        """Decide a command whose id has no outcome yet, and give its events for the reply."""

    @abstractmethod
    def _events_if_same(
        self, cached: C, envelope: E, command: Command, line: bytes, batch: Batch
    ) -> Raw | UnsetType | None:
        """A commit's events for the reply, or None if this command is not the one that made it."""

    def _decide_once(
        self, cached: C, envelope: E, command: Command, queued: int, batch: Batch
    ) -> Reply:
        key = id_key(envelope.seat, envelope.id)
        is_known = key in cached.accepted or key in cached.refused
        if is_known and (first := self._earlier_outcome(cached, envelope, command, batch)):
            return first
        outcome = self._decide_new(cached, envelope, command, queued, batch)
        if isinstance(outcome, Raw):
            reply = self._reply(cached, envelope)
            reply.events = outcome
            return reply
        reply = self._reply(cached, envelope, outcome)
        if outcome.code not in UNREMEMBERED:
            refused = Refused(key, digest(command), outcome, reply.version, reply.head, batch.now)
            batch.refuse(cached, refused)
        return reply

    def _earlier_outcome(
        self, cached: C, envelope: E, command: Command, batch: Batch
    ) -> Reply | None:
        """The first outcome of an id that has been seen before, unless it has been forgotten."""
        key = id_key(envelope.seat, envelope.id)
        if version := cached.accepted.get(key):
            [line] = self.loader.commits(cached, version - 1, version)
            if (events := self._events_if_same(cached, envelope, command, line, batch)) is None:
                return self._reply(cached, envelope, REUSED)
            reply = self._reply(cached, envelope)
            reply.version, reply.head, reply.events = version, head_of(line), events
            return reply
        if refused := cached.refusal(key, batch.now):
            if refused.command != digest(command):
                return self._reply(cached, envelope, REUSED)
            reply = self._reply(cached, envelope, refused.error)
            reply.version, reply.head = refused.version, refused.head
            return reply
        return None
