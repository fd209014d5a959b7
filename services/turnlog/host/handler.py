"""The command handler: it answers commands and alarms, for aggregates of any kind.

An aggregate says whether a command is allowed. The handler adds what a host must: one outcome for
each id, views, and seeing that a fault in an aggregate's code changes nothing.
"""

import enum
from collections.abc import Callable

import msgspec
from msgspec import Raw

from turnlog.host.hosted import Archived, Broken, Hosted, Outcome, id_key
from turnlog.host.moment import AsleepError, BatchMoment
from turnlog.host.showing import encoded, with_versions
from turnlog.host.writer import Writer, find_listeners
from turnlog.protocol.envelopes import Inbound
from turnlog.protocol.intake import malformed
from turnlog.protocol.messages import NEEDS_ARCHIVE
from turnlog.runtime import metrics
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog_domain.aggregates import Decision, Hold, Reply, TimerKind
from turnlog_domain.kernel import Command, Refusal
from turnlog_domain.kernel.contract.refusal import REUSED
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.aggregate import seen
from turnlog_domain.kernel.match.commands import Observe
from turnlog_domain.kernel.match.committing import Submission

MAX_HISTORY = 200
"""The most commits that an Observe reads in the loop that decides commands."""
MAX_HELD = 32
RETRY_MS = 10_000
"""After which a timer whose command failed is tried again."""
UNREMEMBERED = frozenset({"malformed", "too_large", "wrong_partition", "unknown_match", "internal"})
"""The refusals that are not an id's one outcome: sent again, the command may fare better."""

ARCHIVE_AWAY = Refusal("internal", f"Nothing changed: this {NEEDS_ARCHIVE}.")

_checked_refusal = msgspec.json.Decoder(Refusal).decode


class Elsewhere(enum.Enum):
    """Why the handler has not answered a command. It has changed nothing."""

    ARCHIVED = "archived"
    LONG_HISTORY = "history"
    HELD = "held"
    ANOTHER_WORKER = "another worker"


class Handler:
    """It serves for one batch."""

    def __init__(
        self,
        moment: BatchMoment,
        writer: Writer,
        hand_over: Callable[[str], bool] = lambda need: False,
        max_history: float = MAX_HISTORY,
    ) -> None:
        """`hand_over` asks for a worker that has some game, and says whether there is one."""
        self._moment = moment
        self._writer = writer
        self._hand_over = hand_over
        self._max_history = max_history

    def answer(self, hosted: Hosted, envelope: Inbound, queued: int) -> Reply | Elsewhere:
        """Raises AsleepError, having changed nothing, if the command must wait for the archive."""
        if type(hosted.state) is Archived:
            if hosted.aggregate.lasts:
                raise AsleepError([hosted.stream])
            return Elsewhere.ARCHIVED
        command = _command_in(hosted, envelope)
        is_playable = hosted.accepted and type(hosted.state) is not Broken
        if not is_playable and self._is_for_another_worker(hosted, command):
            return Elsewhere.ANOTHER_WORKER
        if isinstance(command, Refusal):
            return hosted.aggregate.reply(envelope.id, envelope.seat, command)
        try:
            if type(command) is Observe:
                return self._observe(hosted, envelope, command)
            reply = self._recall(hosted, envelope, command) or self._decide_new(
                hosted, envelope, command, queued
            )
        except Exception as error:
            refusal = self._writer.fault(hosted, error)
            return hosted.aggregate.reply(envelope.id, envelope.seat, refusal)
        if isinstance(reply, Reply) and hosted.aggregate.shows_after(command, envelope.observe):
            try:
                with guarded():
                    hosted.aggregate.show(reply, self._moment.now)
            except Exception as error:  # The command's outcome stands, even if it cannot be shown.
                self._writer.fault(hosted, error)
        return reply

    def wake(self, hosted: Hosted, kind: TimerKind, queued: int) -> Elsewhere | None:
        """Do what is due. An alarm that is early, late or repeated changes nothing."""
        if isinstance(hosted.state, Broken):  # Its timer stays until it is mended or aborted.
            return Elsewhere.ANOTHER_WORKER if self._is_for_another_worker(hosted, None) else None
        now, timer = self._moment.now, hosted.aggregate.timer()
        self._writer.reset_timer(hosted, kind)
        if timer is None or timer.kind != kind or timer.due > queued:
            return None
        if timer.due:
            metrics.TIMER_LATENESS.labels(kind).observe(max(0, now - timer.due) / 1000)
        command = hosted.aggregate.wake(kind, queued, self._moment)
        if isinstance(command, int):
            self._writer.put_off(hosted, command)
            return None
        # No sender can take this id: `@` is not among the characters that ids may have.
        name = f"@{kind}:{hosted.aggregate.version}"
        if not isinstance(
            self.decide(hosted, Submission(name, None, command, queued, now)), Decision
        ):
            self._writer.put_off(hosted, now + RETRY_MS)
        return None

    def decide(self, hosted: Hosted, submission: Submission) -> Decision | Refusal | Hold:
        """Have the aggregate decide, and record what it accepts. If it fails, it is rolled back."""
        if hosted.audiences is None:  # It was observed earlier in this batch.
            find_listeners(self._moment.store.listeners, [hosted])
        aggregate = hosted.aggregate
        previous = aggregate.head if hosted.audiences else ""
        try:
            with guarded():
                decision = aggregate.decide(submission, self._moment)
                if not isinstance(decision, Decision):
                    is_held = isinstance(decision, Hold)
                    return decision if is_held else _checked_refusal(encoded(decision))
                if decision.shown is None:
                    decision.shown = encoded(seen(decision.events, submission.seat))
        except Exception as error:
            return self._writer.fault(hosted, error, roll_back=True)
        self._writer.record(hosted, submission, decision, previous)
        return decision

    def _is_for_another_worker(self, hosted: Hosted, command: Command | Refusal | None) -> bool:
        need = hosted.aggregate.lacks(command if isinstance(command, Command) else None)
        return need is not None and self._hand_over(need)

    def _decide_new(
        self, hosted: Hosted, envelope: Inbound, command: Command, queued: int
    ) -> Reply | Elsewhere:
        id, seat, now = envelope.id, envelope.seat, self._moment.now
        submission = Submission(
            id, seat, command, queued, now, envelope.expect, envelope.actor, None, envelope.via
        )
        for each in hosted.aggregate.plan(submission, self._moment):
            decision = self.decide(hosted, each)
            if each is submission:
                reply = self._conclude(hosted, submission, decision)
        return reply

    def _conclude(
        self, hosted: Hosted, submission: Submission, decision: Decision | Refusal | Hold
    ) -> Reply | Elsewhere:
        """Make the reply, and remember the outcome if the log will not."""
        if isinstance(decision, Decision) and decision.line:
            reply = hosted.aggregate.reply(submission.id, submission.seat)
            reply.events = decision.shown
            return reply
        if isinstance(decision, Hold):
            if len(hosted.held) < MAX_HELD:
                return Elsewhere.HELD
            decision = decision.refusal
        error = decision if isinstance(decision, Refusal) else None
        reply = hosted.aggregate.reply(submission.id, submission.seat, error)
        if isinstance(decision, Decision):
            reply.events = decision.shown
        if error is None or error.code not in UNREMEMBERED:
            key, marked = id_key(submission.seat, submission.id), digest(submission.command)
            outcome = Outcome(key, marked, error, reply.version, reply.head, self._moment.now)
            self._writer.remember(hosted, outcome)
        return reply

    def _recall(
        self, hosted: Hosted, envelope: Inbound, command: Command
    ) -> Reply | Elsewhere | None:
        """The first outcome of an id that has been seen before, unless it has been forgotten."""
        key, aggregate = id_key(envelope.seat, envelope.id), hosted.aggregate
        if version := hosted.accepted.get(key):
            if (lines := self._moment.loader.commits(hosted, version - 1, version)) is None:
                return Elsewhere.ARCHIVED
            if (events := aggregate.events_if_same(lines[0], command)) is None:
                return aggregate.reply(envelope.id, envelope.seat, REUSED)
            reply = aggregate.reply(envelope.id, envelope.seat)
            reply.version, reply.head = version, head_of(lines[0])
            try:
                with guarded():
                    reply.events = encoded(seen(events, envelope.seat))
            except Exception as error:  # The command's outcome stands, even if it cannot be shown.
                self._writer.fault(hosted, error)
            return reply
        if not (hosted.outcomes and (first := hosted.outcome(key, self._moment.now))):
            return None
        if first.command != digest(command):
            return aggregate.reply(envelope.id, envelope.seat, REUSED)
        reply = aggregate.reply(envelope.id, envelope.seat, first.error)
        reply.version, reply.head = first.version, first.head
        reply.events = reply.events if first.error else Raw(b"[]")
        return reply

    def _observe(self, hosted: Hosted, envelope: Inbound, command: Observe) -> Reply | Elsewhere:
        """A follower subscribes and then sends Observe, so there may be a new listener now."""
        aggregate = hosted.aggregate
        hosted.audiences = None
        after, upto = command.span(aggregate.version)
        if upto - after > self._max_history:
            return Elsewhere.LONG_HISTORY
        if (lines := self._moment.loader.commits(hosted, after, upto)) is None:
            return Elsewhere.ARCHIVED
        reply = aggregate.reply(envelope.id, envelope.seat)
        with guarded(LOG_SECONDS if upto - after > MAX_HISTORY else None):
            commits = ((each.version, each.events) for each in map(aggregate.commit_in, lines))
            reply.events = with_versions(commits, envelope.seat)
            aggregate.show(reply, self._moment.now)
        return reply


def _command_in(hosted: Hosted, envelope: Inbound) -> Command | Refusal:
    aggregate, state = hosted.aggregate, hosted.state
    try:
        command = aggregate.command_in(envelope.command, envelope.seat)
    except (ValueError, RecursionError) as error:
        return malformed(error, "$.command")
    except Exception as error:  # A command's class may have code of its own.
        return Refusal("malformed", f"The command cannot be read ({type(error).__name__}).")
    if isinstance(state, Broken) and not (command and aggregate.version):
        return Refusal("internal", f"The {aggregate.field} cannot be loaded here: {state.cause}.")
    assert command is not None
    if envelope.holder is None or isinstance(command, Refusal):
        return command
    return aggregate.bars(envelope.seat, envelope.holder) or command
