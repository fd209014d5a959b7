"""One leased partition: its cursor, its hot matches, and the commit of each batch."""

import time
from collections import OrderedDict
from collections.abc import Iterable, Sequence

import msgspec

from turnlog.protocol.intake import Entry, Sender, admit, dead_letter, sender_of
from turnlog.protocol.messages import Alarm, Envelope, Reply
from turnlog.roles.worker.batch import Batch, encode
from turnlog.roles.worker.desk import UNREMEMBERED, Desk, command_in
from turnlog.roles.worker.hosted import Hosted
from turnlog.roles.worker.loader import ArchivedError
from turnlog.roles.worker.parked import Annex, unavailable
from turnlog.roles.worker.timers import Outages, command_for, due_at, timer_kind
from turnlog.runtime import catalog
from turnlog.runtime.settings import Settings
from turnlog.runtime.shares import SharedRole
from turnlog.store.keys import partition_of
from turnlog.store.mail import Mail, deliver, post, publish
from turnlog.store.scripts import Transaction
from turnlog.store.store import Store
from turnlog_domain.kernel import Refusal, known
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.match.commands import CreateMatch
from turnlog_domain.kernel.match.decider import Submission

FEED_MS = 24 * 3600 * 1000
HAND_OVER_SECONDS = 0.5

Admitted = tuple[Entry, Envelope | Alarm | Refusal]

_envelopes = Decoder[Envelope](Envelope)
_alarms = Decoder[Alarm](Alarm)


class Partition:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        desk: Desk,
        annex: Annex,
        role: SharedRole,
        number: int,
        token: str,
    ) -> None:
        """Takes up where the last owner stopped, and sends again what it may not have sent."""
        self._store = store
        self._settings = settings
        self._desk = desk
        self._annex = annex
        self._role = role
        self.number = number
        self.token = token
        self.keys = keys = store.partitions[number]
        self.paused_until = 0.0
        self._cache: OrderedDict[str, Hosted] = OrderedDict()
        self._stored_packs: set[str] = set()
        self._parked: list[bytes] = []
        cursor, sequence, outbox = store.redis.hmget(keys.state, "cursor", "sequence", "outbox")
        self.cursor: bytes = cursor or b""
        self._sequence = int(sequence or 0)
        self._tidied = 0.0
        self._outbox_stored = bool(outbox)
        if outbox:
            deliver(store, msgspec.msgpack.decode(outbox, type=Mail))
        endings = store.redis.hgetall(keys.endings)
        publish(store, [(keys, {match.decode(): body for match, body in endings.items()})])
        for entry_id in sorted(store.redis.hkeys(keys.parked)):
            annex.add(number, entry_id)

    def admit(self, entries: Sequence[Entry]) -> list[Admitted]:
        return [(entry, self._admit(entry)) for entry in entries]

    def missing(self, admitted: Sequence[Admitted]) -> list[str]:
        """The matches that must be loaded for `handle`."""
        wanted = {each.match: None for _, each in admitted if not isinstance(each, Refusal)}
        return [name for name in wanted if name not in self._cache or self._is_to_retry(name)]

    def _is_to_retry(self, name: str) -> bool:
        return self._cache[name].fault is not None and not self._is_set_aside(name)

    def _is_set_aside(self, name: str) -> bool:
        return bool(self._store.redis.hexists(self.keys.set_aside("worker"), name))

    def handle(self, admitted: Sequence[Admitted], loaded: Iterable[Hosted]) -> Batch:
        """Decide a batch in memory. If its transaction fails, this object must be thrown away."""
        batch = Batch(self._store, self._settings, self.number)
        self._guard(batch.transaction)
        for hosted in loaded:
            self._cache[hosted.name] = hosted
        for entry, message in admitted:
            if isinstance(message, Refusal):
                self._turn_away(entry, sender_of(entry.body), message, batch)
            elif not self._serve(entry, message, batch):
                self.paused_until = time.monotonic() + HAND_OVER_SECONDS
                break
            self.cursor = entry.id
        self._seal(batch)
        return batch

    def committed(self, room: int) -> None:
        """Call once a batch's transaction has been applied."""
        while self._parked:
            self._annex.add(self.number, self._parked.pop(0))
        while len(self._cache) > room:
            self._cache.popitem(last=False)

    def tidy(self) -> Transaction | None:
        """What an idle partition writes: it forgets replies that are out, and ages its feed."""
        if not self._outbox_stored and time.monotonic() - self._tidied < 60:
            return None
        self._outbox_stored, self._tidied = False, time.monotonic()
        transaction = Transaction()
        self._guard(transaction)
        transaction.write("HDEL", self.keys.state, "outbox")
        transaction.write("XTRIM", self.keys.feed, "MINID", self._store.now() - FEED_MS)
        return transaction

    def _guard(self, transaction: Transaction) -> None:
        transaction.require(self.token, "GET", self.keys.lease("worker"))
        transaction.require(self.cursor, "HGET", self.keys.state, "cursor")

    def _admit(self, entry: Entry) -> Envelope | Alarm | Refusal:
        is_alarm = entry.body is not None and entry.body.startswith(b'{"timer":')
        message = admit(entry.body, _alarms) if is_alarm else admit(entry.body, _envelopes)
        if isinstance(message, Refusal) or message.match in self._cache:
            return message
        home = partition_of(message.match, len(self._store.partitions))
        if home != self.number:
            stream = self._store.partitions[home].commands
            return Refusal("wrong_partition", f"Commands for this match go to {stream}.")
        return message

    def _serve(self, entry: Entry, message: Envelope | Alarm, batch: Batch) -> bool:
        """False if the entry is left for a worker that has its game."""
        hosted = self._cache[message.match]
        self._cache.move_to_end(message.match)
        if hosted.need and self._role.hand_over(self.number, hosted.need):
            return False
        if hosted.fault and not (hosted.name in batch.failed or self._is_set_aside(hosted.name)):
            batch.set_aside(hosted, hosted.fault)
        if isinstance(message, Alarm):
            self._ring(hosted, message, entry.queued, batch)
            return True
        command = command_in(message, hosted)
        if hosted.bare is None and self._leaves_to_another(command):
            return False
        try:
            if hosted.archive:
                raise ArchivedError
            reply = self._desk.answer(hosted, message, command, entry.queued, batch)
        except ArchivedError:
            if not self._annex.full:
                batch.transaction.write("HSET", self.keys.parked, entry.id, known(entry.body))
                self._parked.append(entry.id)
                return True
            reply = unavailable(message, "too many commands are waiting for the archive")
        batch.outcomes.append(reply.error.code if reply.error else "ok")
        if message.reply_to:
            batch.mail[self._store.keys.replies(message.reply_to)].append(encode(reply))
        elif reply.error and reply.error.code in UNREMEMBERED:
            self._bury(entry, reply.error, batch)
        return True

    def _leaves_to_another(self, command: object) -> bool:
        if not isinstance(command, CreateMatch) or command.game in catalog.games():
            return False
        return self._role.hand_over(self.number, f"{command.game}@")

    def _ring(self, hosted: Hosted, alarm: Alarm, queued: int, batch: Batch) -> None:
        """A timer that is early, late or repeated changes nothing."""
        if hosted.fault:
            return  # It keeps ringing until a worker can load the match, or it is aborted.
        batch.forget_timer(alarm.timer, hosted.name)
        if hosted.bare is None:
            return
        lifecycle = hosted.bare.lifecycle
        before = batch.touch(hosted, lifecycle)
        before.rung = True
        if alarm.timer != timer_kind(lifecycle.status, lifecycle.clock):
            return
        due = due_at(alarm.timer, lifecycle, self._settings)
        if due > queued and alarm.timer != "effect":
            return
        outages = self._outages(hosted, batch) if alarm.timer == "clock" else Outages(0, 0)
        command = command_for(alarm.timer, lifecycle, due, outages, self._settings)
        # No client can take this id: `@` is not among the characters that ids may have.
        submission = Submission(
            f"@{alarm.timer}:{lifecycle.version}", None, command, queued, batch.now
        )
        before.failed = isinstance(self._desk.decide(hosted, submission, batch), Refusal)

    def _outages(self, hosted: Hosted, batch: Batch) -> Outages:
        """For a match that is set aside, the outage is still going on."""
        if hosted.name in batch.failed or self._is_set_aside(hosted.name):
            return Outages(batch.now, batch.now)
        resumed, interrupted = self._store.redis.hmget(self.keys.state, "resumed", "interrupted")
        return Outages(int(resumed or 0), max(int(interrupted or 0), self._role.interrupted))

    def _turn_away(self, entry: Entry, sender: Sender, refusal: Refusal, batch: Batch) -> None:
        batch.outcomes.append(refusal.code)
        if sender.reply_to is None:
            self._bury(entry, refusal, batch)
            return
        reply = Reply(sender.id, sender.match, sender.seat, False, 0, error=refusal)
        batch.mail[self._store.keys.replies(sender.reply_to)].append(encode(reply))

    def _bury(self, entry: Entry, refusal: Refusal, batch: Batch) -> None:
        batch.mail[self._store.keys.dead].append(dead_letter(self.keys.commands, entry, refusal))

    def _seal(self, batch: Batch) -> None:
        keys, now = self.keys, batch.now
        # Sequence numbers follow the clock, so that none is used again after a failover.
        self._sequence = batch.seal(max(self._sequence, now * 1000), self._stored_packs)
        batch.transaction.write(
            "HSET", keys.state, "cursor", self.cursor, "sequence", self._sequence
        )
        if self._store.cluster:
            # Replies live in other slots, so they go out after the commit, which keeps a copy.
            batch.transaction.write(
                "HSET", keys.state, "outbox", msgspec.msgpack.encode(batch.mail)
            )
            self._outbox_stored = True
        else:
            while batch.mail:
                post(self._store, batch.transaction, *batch.mail.popitem())
        if self.cursor:
            millis, _, count = self.cursor.partition(b"-")
            batch.transaction.write(
                "XTRIM", keys.commands, "MINID", b"%b-%d" % (millis, int(count) + 1)
            )
        if time.monotonic() - self._tidied > 60:
            self._tidied = time.monotonic()
            batch.transaction.write("XTRIM", keys.feed, "MINID", now - FEED_MS)
