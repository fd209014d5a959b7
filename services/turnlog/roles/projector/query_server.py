"""Taking requests off one of the query side's streams, one at a time, and sending their answers."""

from collections.abc import Callable
from random import Random

from turnlog.protocol.intake import Entry
from turnlog.roles.role import Wait
from turnlog.store.logs.outbox import Messages
from turnlog.store.queues.query_queue import QueryQueue
from turnlog.store.store import Store

IDLE_SECONDS = 0.2
SWEEP_SECONDS = 1.0


class QueryServer:
    def __init__(
        self, store: Store, queue: QueryQueue, answer: Callable[[Entry], Messages], random: Random
    ) -> None:
        self._store = store
        self._queue = queue
        self._answer = answer
        self._name = random.randbytes(8).hex()
        self._sweep_at = 0.0
        self._taken: Entry | None = None

    def serve(self) -> Wait:
        entry, self._taken = self._taken or self._take(), None
        if entry is None:
            return Wait(IDLE_SECONDS, self._wait)
        messages = self._answer(entry)
        self._store.replication.confirm(self._store.partitions)
        self._store.outbox.send(messages)
        self._queue.finish(entry)
        return Wait()

    def close(self) -> None:
        self._queue.leave(self._name)

    def _wait(self, seconds: float) -> None:
        self._taken = self._queue.take(self._name, seconds)

    def _take(self) -> Entry | None:
        """Now and then, look first for a request that a dead projector had taken."""
        if self._store.clock.elapsed() >= self._sweep_at:
            if abandoned := self._queue.take_abandoned(self._name):
                return abandoned
            self._sweep_at = self._store.clock.elapsed() + SWEEP_SECONDS
        return self._queue.take(self._name)
