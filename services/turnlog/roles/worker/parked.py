"""Commands for archived matches. They are answered aside, so a slow archive holds up nobody."""

import queue

from turnlog.errors import TurnlogError
from turnlog.protocol.intake import Entry
from turnlog.protocol.messages import Envelope, Reply
from turnlog.roles.worker.batch import Batch, encode
from turnlog.roles.worker.desk import Desk, command_in
from turnlog.roles.worker.loader import host_archived
from turnlog.runtime.settings import Settings
from turnlog.store.errors import STORE_ERRORS, is_items_fault
from turnlog.store.logs import Logs
from turnlog.store.mail import deliver
from turnlog.store.store import Store
from turnlog_domain.kernel import Refusal, known
from turnlog_domain.kernel.log.decoding import Decoder

MAX_WAITING = 1000

_envelope = Decoder[Envelope](Envelope)


class Annex:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._desk = Desk(store)
        self._waiting: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()

    @property
    def full(self) -> bool:
        return self._waiting.qsize() >= MAX_WAITING

    def add(self, partition: int, entry_id: bytes) -> None:
        """The entry itself is in the partition's `parked` hash until it has been answered."""
        self._waiting.put((partition, entry_id))

    def turn(self) -> None:
        try:
            number, entry_id = self._waiting.get(timeout=0.1)
        except queue.Empty:
            return
        try:
            if body := self._store.redis.hget(self._store.partitions[number].parked, entry_id):
                self._answer(number, Entry(entry_id, body))
        except STORE_ERRORS:
            self.add(number, entry_id)
            raise

    def _answer(self, number: int, entry: Entry) -> None:
        store, keys = self._store, self._store.partitions[number]
        envelope = _envelope(known(entry.body))
        batch = Batch(store, self._settings, number)
        [hosted] = self._desk.loader.load([envelope.match])
        try:
            host_archived(hosted, Logs(store).read_archived(*known(hosted.archive)))
            command = command_in(envelope, hosted)
            reply = self._desk.answer(hosted, envelope, command, entry.queued, batch)
        except Exception as error:
            if not is_items_fault(error):
                raise
            batch.set_aside(hosted, error)
            cause = error if isinstance(error, TurnlogError) else "its log is damaged"
            reply = unavailable(envelope, cause)
        if envelope.reply_to:
            deliver(store, {store.keys.replies(envelope.reply_to): [encode(reply)]})
        batch.transaction.write("HDEL", keys.parked, entry.id)
        store.run(batch.transaction.call())


def unavailable(envelope: Envelope, cause: object) -> Reply:
    refusal = Refusal("internal", f"The match is archived, and {cause}.")
    return Reply(envelope.id, envelope.match, envelope.seat, False, 0, error=refusal)
