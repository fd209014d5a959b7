"""The query side's work for the workers: reading long or archived logs, and bringing logs back.

The reader never changes an aggregate. If a command would change an archived one, the reader puts
that log back into Redis, and the command back on its worker's queue.
"""

import math
from functools import partial
from random import Random

import msgspec
from cachetools import LRUCache

from turnlog.errors import TurnlogError, for_senders
from turnlog.host.handler import ARCHIVE_AWAY, Handler
from turnlog.host.hosted import Archived, Hosted
from turnlog.host.loader import Loader
from turnlog.host.moment import BatchMoment
from turnlog.host.showing import encode
from turnlog.host.writer import Writer
from turnlog.protocol.envelopes import Inbound, Waking, envelope_for, open_envelope
from turnlog.protocol.intake import Entry
from turnlog.runtime import metrics
from turnlog.runtime.faults import report
from turnlog.store.archive.logs import Tip
from turnlog.store.errors import ArchiveAwayError, ErasedError, is_items_fault
from turnlog.store.logs.outbox import Messages
from turnlog.store.store import Store
from turnlog_domain.aggregates import Reply
from turnlog_domain.kernel import Refusal

MAX_CACHED = 8
"""Archived aggregates, each with its whole log."""


class Reader:
    """Only one thread may use it."""

    def __init__(self, store: Store, loader: Loader, random: Random) -> None:
        self._store = store
        self._loader = loader
        self._random = random
        self._archived = LRUCache[tuple[str, Tip | None], Hosted](MAX_CACHED)

    def answer(self, entry: Entry) -> Messages:
        messages = self._store.outbox.messages()
        if isinstance(opened := open_envelope(entry.body), Refusal):
            return messages  # A worker of a newer version knows a kind that this process lacks.
        stream, envelope = opened
        try:
            reply = self._reply(stream, envelope)
        except Exception as error:
            refusal = self._refusal(stream, error)
            reply = self._loader.blank(stream).reply(envelope.id, envelope.seat, refusal)
        if reply is None:
            self._store.commands.submit([(stream, entry.body or b"")])
        else:
            metrics.COMMANDS.labels(reply.error.code if reply.error else "ok").inc()
            if envelope.reply_to:
                messages.reply(envelope.reply_to, encode(reply))
        return messages

    def wake(self, entry: Entry) -> Messages:
        """Bring back the logs that a stream's held commands wait for, and tell its worker."""
        waiting, *asleep = msgspec.json.decode(entry.body or b"", type=list[str])
        outcome: Waking = "woken"
        for stream in asleep:
            try:
                self._store.archive.link.promptly(partial(self._store.resting.bring_back, stream))
            except Exception as error:
                self._refusal(stream, error)
                outcome = "unwoken"
        self._store.commands.submit([(waiting, envelope_for(waiting, timer=outcome))])
        return self._store.outbox.messages()

    def _refusal(self, stream: str, error: Exception) -> Refusal:
        """What a sender is told of a failure. An error of Redis's is raised."""
        if isinstance(error, ArchiveAwayError):
            return ARCHIVE_AWAY
        if isinstance(error, ErasedError):
            return Refusal("unknown_match", f"Its id stays used, but {error}.")
        if not is_items_fault(error):
            raise error
        self._store.set_aside.add("worker", stream, report("worker", stream, error))
        cause = for_senders(error) if isinstance(error, TurnlogError) else "its log is damaged"
        return Refusal("internal", f"Old events cannot be read: {cause}.")

    def _reply(self, stream: str, envelope: Inbound) -> Reply | None:
        """None if the command must go back to its worker."""
        store, hosted = self._store, self._fetch(stream)
        work, now = store.commits.begin(store.partition_of(stream)), store.clock.now()
        moment = BatchMoment(store, self._loader, self._random, work.partition, now, {})
        writer = Writer(work, moment)
        reply = Handler(moment, writer, max_history=math.inf).answer(hosted, envelope, now)
        if isinstance(reply, Reply) and not writer.changed:
            store.commits.apply_unfenced(work)  # It holds at most an outcome to remember.
            return reply
        self._archived.clear()
        if writer.changed:
            store.resting.bring_back(stream)
        return None

    def _fetch(self, stream: str) -> Hosted:
        [stored] = self._loader.load([stream])
        if not isinstance(stored.state, Archived):
            return stored
        key = stream, self._store.archive.logs.tips([stream]).get(stream)
        hosted = self._archived[key] = self._archived.get(key) or self._loader.fetch(stream)
        hosted.outcomes = stored.outcomes
        return hosted
