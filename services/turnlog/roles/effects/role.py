"""Hands due timers to dramatiq, whose actors put them on the command streams."""

import time
from collections.abc import Sequence

import dramatiq
import msgspec

from turnlog.protocol.messages import Alarm, TimerKind
from turnlog.roles.effects.broker import QUEUE, TimerBroker
from turnlog.runtime import metrics
from turnlog.runtime.role import Turn
from turnlog.runtime.settings import Settings
from turnlog.runtime.shares import SharedRole
from turnlog.runtime.wake import Bell
from turnlog.store.errors import STORE_ERRORS
from turnlog.store.scripts import CLAIM
from turnlog.store.store import Store

POLL_SECONDS = 0.2
RESEND_MS = 3000
CLAIM_AT_ONCE = 64
MAX_BACKLOG = 1000

ACTORS: dict[TimerKind, str] = {
    "effect": "resolve_effect",
    "clock": "run_out_clock",
    "idle": "expire_match",
}


class Effects(SharedRole):
    name = "effects"
    absence_is_outage = True

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._bell = Bell(store, self.name)
        self._broker = TimerBroker(store)
        self._actors = {str(kind): self._actor(kind) for kind in ACTORS}
        self._dramatiq = dramatiq.Worker(
            self._broker, queues={QUEUE}, worker_timeout=100, worker_threads=4
        )
        self._dramatiq.queue_prefetch = 256
        self._next_poll = 0.0

    def loops(self) -> Sequence[Turn]:
        self._dramatiq.start()
        return [self.keep_leases, self.dispatch]

    def problem(self) -> str | None:
        threads = [*self._dramatiq.consumers.values(), *self._dramatiq.workers]
        if not all(thread.is_alive() for thread in threads):
            return "one of dramatiq's threads has died"
        return super().problem()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._dramatiq.stop(timeout=2000)
            self._bell.close()

    def dispatch(self) -> None:
        if self._broker.failures:
            raise self._broker.failures.pop()
        numbers = self._bell.wait(max(0, self._next_poll - time.monotonic())) & self.held.keys()
        if time.monotonic() >= self._next_poll:
            self._next_poll = time.monotonic() + POLL_SECONDS
            numbers = set(self.held) if self._broker.backlog() < MAX_BACKLOG else set()
        partitions = (self.store.partitions[number] for number in numbers)
        limits = (CLAIM_AT_ONCE, RESEND_MS, MAX_BACKLOG)
        for due in self.store.run_all([CLAIM([p.timers, p.commands], *limits) for p in partitions]):
            for timer in due:
                kind, _, match = timer.decode().partition("/")
                if actor := self._actors.get(kind):  # A newer version may have more kinds.
                    actor.send(match)
                    metrics.TIMERS.inc()
            if len(due) == CLAIM_AT_ONCE:
                self._next_poll = 0

    def _actor(self, kind: TimerKind) -> dramatiq.Actor[[str], None]:
        def ring(match: str) -> None:
            body = msgspec.json.encode(Alarm(kind, match))
            try:
                self.store.redis.xadd(self.store.keys_of(match).commands, {"body": body})
            except STORE_ERRORS as error:  # The timer is still stored, and will be sent again.
                self._broker.failures.append(error)

        return dramatiq.actor(actor_name=ACTORS[kind], queue_name=QUEUE, broker=self._broker)(ring)
