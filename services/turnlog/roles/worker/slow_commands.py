"""Commands that need the archive or a long history. They are answered aside, so they delay no move.

None of them can change a match: an archived match is over, and Observe only reads.
"""

import math
import threading
from collections import deque
from typing import NamedTuple

from turnlog.errors import TurnlogError, for_senders
from turnlog.protocol.intake import Entry
from turnlog.protocol.messages import Envelope
from turnlog.roles.role import Role, Wait
from turnlog.roles.worker.batch import Batch
from turnlog.roles.worker.cache import Cache, CachedMatch
from turnlog.roles.worker.command_handler import CommandHandler, command_in
from turnlog.roles.worker.loader import SlowReadError
from turnlog.roles.worker.replies import reply_about
from turnlog.store.errors import is_items_fault
from turnlog_domain.kernel import Refusal

MAX_WAITING = 1000
MAX_CACHED = 8
"""Archived matches, each with its whole log."""


class Deferred(NamedTuple):
    partition: int
    entry: Entry
    envelope: Envelope


class SlowCommands:
    """One queue of them. The store keeps each until it is answered, for the next owner's sake."""

    def __init__(self, role: Role) -> None:
        self._role = role
        self._handler = CommandHandler(role.store, role.random, max_history=math.inf)
        self._archived = Cache[CachedMatch](MAX_CACHED)
        self._waiting: deque[Deferred] = deque()
        self._arrived = threading.Event()

    @property
    def full(self) -> bool:
        return len(self._waiting) >= MAX_WAITING

    def add(self, command: Deferred) -> None:
        self._waiting.append(command)
        self._arrived.set()

    def serve(self) -> Wait:
        self._arrived.clear()
        try:
            command = self._waiting.popleft()
        except IndexError:
            return Wait(0.2, self._arrived.wait)
        try:
            self._answer(*command)
        except Exception:
            self._waiting.append(command)
            raise
        return Wait()

    def _answer(self, partition: int, entry: Entry, envelope: Envelope) -> None:
        store, lease = self._role.store, self._role.held.get(partition)
        if lease is None:
            return
        batch = Batch(
            partition, store.events.begin(partition), self._role.clock.now(), self._role.settings
        )
        try:
            cached = self._match(envelope.match, lease)
            command = command_in(envelope, cached)
            reply = self._handler.answer(cached, envelope, command, entry.queued, batch)
        except SlowReadError:  # It was archived in the meantime.
            self._waiting.append(Deferred(partition, entry, envelope))
            return
        except Exception as error:
            if not is_items_fault(error):
                raise
            batch.set_aside(CachedMatch(envelope.match), error)
            cause = for_senders(error) if isinstance(error, TurnlogError) else "its log is damaged"
            refusal = Refusal("internal", f"Old events cannot be read: {cause}.")
            reply = reply_about(None, envelope.id, envelope.match, envelope.seat, refusal)
        batch.answer(entry, envelope.reply_to, reply)
        store.replication.confirm([partition])
        store.events.finish_deferred(entry, batch.work)

    def _match(self, name: str, lease: str) -> CachedMatch:
        if found := self._archived.get(lease, [name]):
            found[name].voided = bool(self._role.store.voids.of([name]))
            return found[name]
        cached = self._handler.loader.fetch(name)
        if cached.tail:
            self._archived.put(lease, {name: cached})
        return cached
