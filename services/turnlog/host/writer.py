"""Turning one batch's decisions into a unit of work: commits, effects, updates and timers."""

from collections.abc import Iterable

from turnlog.host import snapshots
from turnlog.host.hosted import Hosted, Outcome, id_key
from turnlog.host.moment import AsleepError, BatchMoment
from turnlog.host.showing import encode, with_versions
from turnlog.runtime.faults import blame, report
from turnlog.runtime.guard import OverrunError, guarded
from turnlog.store.errors import is_items_fault
from turnlog.store.logs.unit_of_work import UnitOfWork
from turnlog.store.queues.listeners import Listeners
from turnlog_domain.aggregates import NEVER, Audience, Decision, Reply, TimerKind
from turnlog_domain.aggregates.effects import KeepNote
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.match.committing import Submission

LAZY_MS = 10 * 60 * 1000
"""A timer that is further off than this is not pushed back at every commit. It goes off early, and
is then set again."""


class Writer:
    def __init__(self, work: UnitOfWork, moment: BatchMoment) -> None:
        self._work = work
        self._moment = moment
        self.changed: dict[Hosted, int] = {}
        """The aggregates that need writing, each with any time that its timer was put off until."""
        self.resting: list[Hosted] = []
        """Those of them that may now leave Redis, as one that has ended may."""
        self._updates: list[tuple[str, Audience, Reply]] = []
        self._movers: dict[tuple[Hosted, int | None, str | None], Reply] = {}
        """By aggregate, seat and id, the update that a command's own seat is to get."""

    def record(
        self, hosted: Hosted, submission: Submission, decision: Decision, previous: str
    ) -> None:
        for effect in decision.effects:
            self._work.carry_out(hosted.stream, effect)
            if type(effect) is KeepNote:
                hosted.note = effect.note
        if decision.line or decision.effects:
            self.changed[hosted] = 0
        if decision.line:
            hosted.tail.append(decision.line)
            hosted.accepted[id_key(submission.seat, submission.id)] = hosted.aggregate.version
            if hosted.audiences:
                self._push(hosted, submission, decision, previous)

    def reply_by_update(self, hosted: Hosted, seat: int | None, reply: Reply) -> bool:
        """Put a new commit's reply in its seat's update, if there is one."""
        update = self._movers.pop((hosted, seat, reply.id), None) if reply.ok else None
        if update:
            update.id, update.replied = reply.id, reply.events
        return bool(update)

    def remember(self, hosted: Hosted, outcome: Outcome) -> None:
        hosted.remember(outcome)
        self._work.remember_outcome(hosted.stream, encode(outcome))

    def reset_timer(self, hosted: Hosted, kind: TimerKind) -> None:
        """Remove a timer that has gone off. `close` sets whichever the aggregate then needs."""
        self._work.cancel_timer(kind, hosted.stream)
        self.changed.setdefault(hosted, 0)
        if hosted.timer and hosted.timer.kind == kind:
            hosted.timer = None

    def put_off(self, hosted: Hosted, until: int) -> None:
        self.changed[hosted] = until

    def fault(self, hosted: Hosted, error: Exception, *, roll_back: bool = False) -> Refusal:
        """Set an aggregate aside because its code has failed. Any other error is raised."""
        if isinstance(error, AsleepError) or not is_items_fault(error):
            raise error
        self.set_aside(hosted, error)
        if isinstance(error, OverrunError):  # Running its rules again would hold everyone up again.
            self._moment.loader.roll_back(hosted, blame(error))
        elif roll_back:
            self._moment.loader.roll_back(hosted)
        return Refusal(
            "internal", f"The rules failed with {type(error).__name__}; nothing changed."
        )

    def set_aside(self, hosted: Hosted, cause: Exception | str) -> None:
        self._moment.set_aside.add(hosted.stream)
        self._work.set_aside(hosted.stream, report("worker", hosted.stream, cause))

    def close(self) -> None:
        """Add the updates, and for each aggregate its commits, its snapshot and its timer."""
        for stream, audience, update in self._updates:
            self._work.push(stream, audience, encode(update))
        for hosted, put_off_until in self.changed.items():
            self._work.expects[hosted.stream] = hosted.stored_head
            if hosted.tail:
                self._append(hosted)
            if (since := hosted.aggregate.rests_from(self._moment.now)) is not None:
                self._work.rest(hosted.stream, since)
                self.resting.append(hosted)
            self._set_timer(hosted, put_off_until)

    def _append(self, hosted: Hosted) -> None:
        aggregate, stream, lines, hosted.tail = hosted.aggregate, hosted.stream, hosted.tail, []
        version, head = aggregate.version, aggregate.head
        before = version - len(lines)
        lines = lines if before else [aggregate.header(), *lines]
        self._work.append(stream, lines, head)
        hosted.stored_head = head
        if snapshots.is_due(before, version) and (snapshot := snapshots.take(hosted)):
            self._work.save_snapshot(stream, version, snapshot)

    def _set_timer(self, hosted: Hosted, not_before: int) -> None:
        old, new = hosted.timer, hosted.aggregate.timer()
        soon = self._moment.now + LAZY_MS
        # A timer that is never due is stored at once, because paused matches are listed by it.
        if old and new and old.kind == new.kind and soon < old.due <= new.due < NEVER:
            return
        if old and (new is None or new.kind != old.kind):
            self._work.cancel_timer(old.kind, hosted.stream)
        if new:
            self._work.set_timer(new.kind, hosted.stream, max(new.due, not_before))
        hosted.timer = new

    def _push(self, hosted: Hosted, submission: Submission, decision: Decision, prev: str) -> None:
        """Make a commit's update for each audience that someone is listening for."""
        aggregate, shown = hosted.aggregate, []
        commit, made = [(aggregate.version, decision.events)], []
        for audience in hosted.audiences or ():
            update = aggregate.reply(None, seat := audience if type(audience) is int else None)
            made.append((seat, update))
            self._updates.append((hosted.stream, audience, update))
            if audience != "public":
                shown.append(update)
        try:
            with guarded():
                for seat, update in made:
                    update.events = with_versions(commit, seat)
                aggregate.show_all(shown, self._moment.now)
        except Exception as error:  # Without `prev` they show a gap, and Observe then says why.
            self.fault(hosted, error)
            return
        for seat, update in made:
            update.prev = prev or None
            if seat is not None and seat == submission.seat:
                self._movers[hosted, seat, submission.id] = update


def find_listeners(listeners: Listeners, aggregates: Iterable[Hosted]) -> None:
    """Ask Redis, in one round trip, whose updates someone is listening for."""
    asked = {hosted.stream: hosted for hosted in aggregates}
    heard = listeners.among((s, a) for s, each in asked.items() for a in each.aggregate.audiences())
    for stream, hosted in asked.items():
        hosted.audiences = tuple(heard.get(stream, ()))
