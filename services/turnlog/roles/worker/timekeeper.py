"""Acting on one partition's timers, and keeping outages from costing any seat its time."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from turnlog.protocol.messages import Alarm
from turnlog.roles.worker import timers
from turnlog.roles.worker.batch import Batch
from turnlog.roles.worker.cache import CachedMatch
from turnlog.roles.worker.preparing import read_outages
from turnlog.runtime import metrics
from turnlog.store.leases import Outages
from turnlog_domain.kernel import Refusal, known
from turnlog_domain.kernel.match.commands import Observe, PauseMatch, RestartClocks
from turnlog_domain.kernel.match.committing import Submission

if TYPE_CHECKING:
    from turnlog.roles.worker.role import Worker


RETRY_MS = 10_000
"""After which a timer whose command failed is tried again."""


class Timekeeper:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._interrupted = 0

    def note_interruption(self, batch: Batch) -> None:
        self._interrupted = batch.now
        batch.work.note_interruption(batch.now)

    @contextlib.contextmanager
    def refunding(self, cached: CachedMatch, command: object, batch: Batch) -> Iterator[None]:
        """Around a command for a clocked match: restart the clocks if they ran through an outage.

        A bank is restarted before the command can charge it. Any other clock would be restarted
        when it ran out, so it needs this only if a pause has stopped it first.
        """
        lifecycle = known(cached.bare).lifecycle
        is_read = isinstance(command, Observe | Refusal)
        matters = (
            cached.match and not is_read and (lifecycle.banks or isinstance(command, PauseMatch))
        )
        is_owed = matters and timers.ran_through(self._outages(cached, batch).last, lifecycle)
        if is_owed and lifecycle.banks:
            self._restart(cached, batch)
        yield
        if is_owed and lifecycle.paused and not lifecycle.banks:
            self._restart(cached, batch)

    def _restart(self, cached: CachedMatch, batch: Batch) -> None:
        name = f"@clock:{cached.version}"
        restart = Submission(name, None, RestartClocks(), batch.now, batch.now)
        self._worker.handler.decide(cached, restart, batch)

    def handle_alarm(self, cached: CachedMatch, alarm: Alarm, queued: int, batch: Batch) -> None:
        """Do what is due. An alarm that is early, late or repeated changes nothing."""
        if cached.fault:
            return  # The timer stays until a worker can load the match, or it is aborted.
        batch.work.cancel_timer(alarm.timer, cached.name)
        if cached.bare is None:
            return
        lifecycle, settings = cached.bare.lifecycle, self._worker.settings
        touched = batch.touch(cached, lifecycle)
        touched.alarmed = True
        if not timers.is_due(alarm.timer, lifecycle, queued, settings):
            return
        due = timers.due_at(alarm.timer, lifecycle, settings) or lifecycle.at
        outages = Outages() if alarm.timer == "effect" else self._outages(cached, batch)
        if alarm.timer == "idle" and queued < (
            spared := timers.spared(lifecycle, outages, settings)
        ):
            touched.not_before = spared
            return
        metrics.TIMER_LATENESS.labels(alarm.timer).observe(max(0, batch.now - due) / 1000)
        command = timers.command_for(alarm.timer, lifecycle, outages, settings)
        # No client can take this id: `@` is not among the characters that ids may have.
        name = f"@{alarm.timer}:{lifecycle.version}"
        outcome = self._worker.handler.decide(
            cached, Submission(name, None, command, queued, batch.now), batch
        )
        if isinstance(outcome, Refusal):
            touched.not_before = batch.now + RETRY_MS

    def _outages(self, cached: CachedMatch, batch: Batch) -> Outages:
        """For a match that is set aside, the outage is still going on."""
        if batch.outages is None:
            read_outages(self._worker.store, [batch])
        if cached.name in batch.failed:
            return Outages(batch.now, batch.now)
        stored, leap = known(batch.outages), self._worker.clock.leap
        return Outages(
            max(stored.resumed, leap.end),
            max(stored.interrupted, self._interrupted, self._worker.health.interrupted),
            max(stored.spared, 2 * leap.end - leap.start),
        )
