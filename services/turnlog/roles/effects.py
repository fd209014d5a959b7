"""The effects role: it fires timers, such as a Spy's reveal or the end of a seat's time.

Timers that are due become dramatiq messages. Their actors put an alarm on the match's command
stream, and the worker then does whatever is due. So an early, late or repeated alarm is harmless.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

import dramatiq

from turnlog.protocol.envelopes import envelope_for
from turnlog.roles.role import Loop, Role, Wait
from turnlog.runtime import metrics, tracing
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.queues.broker import ListBroker
from turnlog.store.queues.timers import Timer
from turnlog.store.store import Store
from turnlog_domain.aggregates import TimerKind

POLL_SECONDS = 0.2
BUSY_POLL_SECONDS = 0.04
MAX_BACKLOG = 1000
"""The most dramatiq messages that a timed effect is sent behind. Other timers wait for none."""

QUEUE = "alarms"
ACTORS: dict[TimerKind, str] = {
    "effect": "resolve_effect",
    "clock": "run_out_clock",
    "idle": "expire_match",
}


class Effects(Role):
    name = "effects"
    absence_is_outage = True

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        self._wakeup = store.timers.wakeup()
        self._broker = ListBroker(store.database, "messages")
        self._poll_at = 0.0
        for kind in ACTORS:
            self._declare_actor(kind)

    def loops(self) -> Sequence[Loop]:
        return [self.dispatch, self.act]

    def dispatch(self) -> Wait:
        """Send one message for each kind of timer that is due."""
        partitions, others_too = self._wakeup.take() & self.held.keys(), False
        if (now := self.clock.elapsed()) >= self._poll_at:
            backlog = self._broker.backlog()
            partitions, others_too = set(self.held if backlog < MAX_BACKLOG else ()), not backlog
            self._poll_at = now + (BUSY_POLL_SECONDS if backlog else POLL_SECONDS)
        due = self.store.timers.claim(sorted(partitions), effects_only=not others_too)
        self._send(due)
        if due and others_too:
            self._poll_at = now + BUSY_POLL_SECONDS
        return Wait(self._poll_at - self.clock.elapsed(), self._wakeup.wait)

    def act(self) -> Wait:
        """Run the actor of the next message, whichever process sent it."""
        if message := self._broker.take():
            if message.actor_name in self._broker.actors:
                self._broker.get_actor(message.actor_name)(*message.args)
            return Wait()
        return Wait(1, self._broker.wait)

    def close(self) -> None:
        self._wakeup.close()
        super().close()

    def _send(self, timers: Sequence[Timer]) -> None:
        by_kind: dict[str, list[str]] = defaultdict(list)
        for kind, match in timers:
            by_kind[kind].append(match)
        for known_kind, actor in ACTORS.items():  # A newer version may have more kinds.
            if matches := by_kind.get(known_kind):
                self._broker.get_actor(actor).send(*matches)
                metrics.TIMERS.inc(len(matches))

    def _declare_actor(self, kind: TimerKind) -> None:
        def raise_alarms(*matches: str) -> None:
            traced = (
                self.store.changes.traces(matches) if kind == "effect" and tracing.is_on() else {}
            )
            spans = {
                m: tracing.Span("timed effect", parent, stream=m) for m, parent in traced.items()
            }
            parents = {stream: {"traceparent": span.traceparent} for stream, span in spans.items()}
            self.store.commands.submit(
                (each, envelope_for(each, timer=kind, **parents.get(each, {}))) for each in matches
            )
            for span in spans.values():
                span.end()

        dramatiq.actor(actor_name=ACTORS[kind], queue_name=QUEUE, broker=self._broker)(raise_alarms)
