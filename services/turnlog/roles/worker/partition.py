"""One partition under lease: it routes each entry of a batch to its match or its player."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from turnlog.protocol.intake import Entry, admit, is_alarm, sender_of
from turnlog.protocol.messages import (
    PLAYER,
    Alarm,
    Envelope,
    PlayerEnvelope,
    Reply,
    backlog_limit,
)
from turnlog.roles.worker.batch import Batch, Message
from turnlog.roles.worker.cache import CachedMatch
from turnlog.roles.worker.command_handler import command_in
from turnlog.roles.worker.loader import SlowReadError
from turnlog.roles.worker.slow_commands import Deferred
from turnlog.roles.worker.timekeeper import Timekeeper
from turnlog.runtime import catalog, tracing
from turnlog.runtime.clock import STEP_MS
from turnlog.store.command_queue import MAX_BATCH, Position
from turnlog.store.event_store import Unheard
from turnlog_domain.kernel import Command, Refusal
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.commands import AbortMatch, CreateMatch
from turnlog_domain.kernel.match.committing import Submission

if TYPE_CHECKING:
    from turnlog.roles.worker.role import Worker

HAND_OVER_SECONDS = 0.5
TIDY_SECONDS = 60
MAX_WAIT_MS = 2000
MAX_AGE_MS = 24 * 3600 * 1000

_envelopes = Decoder[Envelope](Envelope)
_player_envelopes = Decoder[PlayerEnvelope](PlayerEnvelope)
_alarms = Decoder[Alarm](Alarm)
_BUSY = Refusal("internal", "Nothing changed: too many commands are waiting for old events.")


class Partition:
    def __init__(self, worker: Worker, number: int, lease: str) -> None:
        """Takes up where the last owner stopped, and sends again what it may not have sent."""
        self._worker = worker
        self._store = store = worker.store
        self.number = number
        self.lease = lease
        self.position = store.commands.position(number)
        self.paused_until = 0.0
        self._identity = object()
        """What its matches are cached under, so that none outlives a failed commit."""
        self._tidy_at = 0.0
        self.handled: Entry | None = None
        self.drained_at = worker.clock.now() - MAX_AGE_MS
        """When the queue last held nothing but entries that have now been handled."""
        self._timekeeper = Timekeeper(worker)
        self._kept_packs: set[str] = set()
        self._congested = min(MAX_BATCH, backlog_limit(len(store.partitions)) // 2)
        """A queue this long makes senders hold back, which must not cost a seat its time."""
        worker.seal_key.publish()
        store.leases.require_at_least("worker", number, catalog.NEWEST_KERNEL)
        store.outbox.resend(number, lease, worker.settings.feed_entries)
        for entry in store.commands.deferred(number):
            worker.archived_commands.add(Deferred(number, entry, _envelopes(entry.body or b"")))

    def admit(self, entries: Sequence[Entry]) -> Batch:
        """Read some entries, and find their matches in the cache. `preparing` loads the rest."""
        work = self._store.events.begin(self.number)
        work.fence(self.lease, self.position)
        batch = Batch(self.number, work, self._worker.clock.now(), self._worker.settings)
        names: dict[str, None] = {}
        for entry in entries:
            entry.queued = entry.stamp
            if not self.drained_at - STEP_MS <= entry.queued <= batch.now + STEP_MS:
                entry.queued, batch.oldest = batch.now, self.drained_at
            message = _read(entry)
            if not isinstance(message, Refusal):
                name = message.stream
                if (home := self._store.partition_of(name)) != self.number:
                    message = self._misdirected(message, home)
                else:
                    names[name] = None
                    if isinstance(message, Alarm):
                        batch.alarms.append(message)
                    elif b"Observe" in (entry.body or b""):
                        batch.observed.append(name)
            batch.entries.append((entry, message))
        batch.cached = self._worker.cache.get(self._identity, names)
        if faulty := [name for name, each in batch.cached.items() if each.fault]:
            for name in set(faulty) - self._store.set_aside.among("worker", faulty):
                del batch.cached[name]  # The operator has asked for it to be tried again.
        batch.missing = [name for name in names if name not in batch.cached]
        return batch

    def handle(self, batch: Batch) -> Batch:
        """Decide a batch in memory. If its commit fails, this object must be thrown away."""
        for cached in batch.reopened:
            abort = Submission("@reopened", None, AbortMatch(), batch.now, batch.now)
            self._worker.handler.decide(cached, abort, batch)
        if self._is_behind(batch):
            self._timekeeper.note_interruption(batch)
        for entry, message in batch.entries:
            if isinstance(message, Refusal):
                sender = sender_of(entry.body)
                reply = Reply(sender.id, sender.match, sender.seat, False, 0, error=message)
                reply.player = None if sender.match else sender.player
                batch.answer(entry, sender.reply_to, reply)
            elif not (self._serve_traced if message.traceparent else self._serve)(
                entry, message, batch
            ):
                self.paused_until = self._worker.clock.elapsed() + HAND_OVER_SECONDS
                break
            batch.work.cursor, self.handled = entry.id, entry
        if self.is_untidy():
            self._tidy_at = self._worker.clock.elapsed() + TIDY_SECONDS
            batch.work.tidy(int(1000 * self._worker.settings.seek_seconds))
        batch.close(self._kept_packs)
        return batch

    def committed(self, batch: Batch, unheard: Unheard) -> None:
        self.position = Position(batch.work.cursor, batch.work.sequence)
        for span in batch.spans:
            span.end()
        for name, audience in unheard:
            batch.cached[name].audiences.discard(audience)
        # A match that has ended is seldom asked for again, so it leaves its room to running ones.
        ended, cache = batch.work.messages.results, self._worker.cache
        # An id that names nothing is not kept at all, or anyone could fill the cache with those.
        loaded = (batch.cached[name] for name in batch.missing if name not in ended)
        if worth_keeping := {each.name: each for each in loaded if each.version or each.fault}:
            cache.put(self._identity, worth_keeping)
        if ended:
            cache.drop(ended)
        for entry, envelope in batch.deferred:
            slow_commands = self._worker.slow_commands_for(*batch.matches([envelope.match]))
            slow_commands.add(Deferred(self.number, entry, envelope))

    def is_untidy(self) -> bool:
        return self._worker.clock.elapsed() >= self._tidy_at

    def _misdirected(self, message: Message, home: int) -> Refusal:
        whom = "player" if isinstance(message, PlayerEnvelope) else "match"
        stream = self._store.commands.stream(home)
        return Refusal("wrong_partition", f"Commands for this {whom} go to {stream}.")

    def _is_behind(self, batch: Batch) -> bool:
        """Whether a sender may have been held back, or left waiting for an answer."""
        first = next((entry for entry, each in batch.entries if type(each) is not Alarm), None)
        waited = batch.now - min(first.queued, batch.oldest) if first else 0
        return len(batch.entries) >= self._congested or waited > MAX_WAIT_MS

    def _serve_traced(self, entry: Entry, message: Message, batch: Batch) -> bool:
        """The span lasts from the queueing until the commit, which notes it for later roles."""
        if not tracing.is_on():
            return self._serve(entry, message, batch)
        cached, answered = batch.cached[message.stream], len(batch.outcomes)
        kind, before = "alarm" if isinstance(message, Alarm) else "command", cached.version
        batch.spans.append(span := tracing.Span(kind, message.traceparent or "", entry.queued))
        served = self._serve(entry, message, batch)
        span.note(
            stream=cached.name, version=cached.version, outcome="".join(batch.outcomes[answered:])
        )
        if cached.version > before:
            batch.work.note_trace(cached.name, head_of(cached.tail[-1]), span.traceparent)
        return served

    def _serve(self, entry: Entry, message: Message, batch: Batch) -> bool:
        """False if the entry is left for another worker, which has its game."""
        cached: Any = batch.cached[message.stream]
        if isinstance(message, PlayerEnvelope):
            self._worker.player_handler.serve(cached, entry, message, batch)
            return True
        share = self._worker.share
        if cached.need and share.hand_over(self.number, cached.need):
            return False
        if isinstance(message, Alarm):
            self._timekeeper.handle_alarm(cached, message, entry.queued, batch)
            return True
        command = command_in(message, cached)
        unknown = isinstance(command, CreateMatch) and command.game not in catalog.games()
        if unknown and share.hand_over(self.number, f"{cast(CreateMatch, command).game}@"):
            return False
        if cached.bare and cached.bare.lifecycle.clocks:
            with self._timekeeper.refunding(cached, command, batch):
                self._answer(cached, entry, message, command, batch)
        else:
            self._answer(cached, entry, message, command, batch)
        return True

    def _answer(
        self,
        cached: CachedMatch,
        entry: Entry,
        message: Envelope,
        command: Command | Refusal,
        batch: Batch,
    ) -> None:
        try:
            reply = self._worker.handler.answer(cached, message, command, entry.queued, batch)
        except SlowReadError:
            if not self._worker.slow_commands_for(cached).full:
                batch.defer(entry, message)
                return
            reply = Reply(message.id, message.match, message.seat, False, 0, error=_BUSY)
        batch.answer(entry, message.reply_to, reply)


def _read(entry: Entry) -> Message | Refusal:
    message: Message | Refusal
    message = admit(entry.body, _alarms) if is_alarm(entry) else admit(entry.body, _envelopes)
    if isinstance(message, Refusal) and sender_of(entry.body).stream.startswith(PLAYER):
        return admit(entry.body, _player_envelopes)
    return message
