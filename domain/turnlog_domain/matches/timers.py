"""A match's one timer, what to do when it is due, and how outages are kept from costing time."""

from collections.abc import Sequence

from turnlog_domain.aggregates import NEVER, Moment, Outages, Periods, Timer, TimerKind
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.commands import (
    ExpireMatch,
    PauseMatch,
    ResolveEffect,
    RestartClocks,
    TimeOut,
)
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.lifecycle import Lifecycle

MOST_UNANSWERED = 50
"""Time-outs with no seat acting, after which everyone is taken to have left."""


def timer(lifecycle: Lifecycle, periods: Periods) -> Timer | None:
    if lifecycle.outcome:
        return None
    if lifecycle.started and not lifecycle.waiting:
        return Timer("effect", 0)
    if lifecycle.paused:
        return Timer("idle", NEVER)
    if not lifecycle.started:
        return Timer("idle", max(lifecycle.created, lifecycle.resumed) + periods.open)
    if lifecycle.clock or lifecycle.countdown:
        return Timer("clock", _first_deadline(lifecycle))
    return Timer("idle", lifecycle.at + periods.idle)


def wake(
    kind: TimerKind, lifecycle: Lifecycle, now: int, outages: Outages, periods: Periods
) -> Command | int:
    """A long outage restarts every clock that it fell in, and a short one those near their end."""
    if kind == "effect":
        return ResolveEffect()
    limit = periods.idle if lifecycle.started else periods.open
    spared = min(outages.spared, outages.resumed + limit)
    if kind == "idle":
        return spared if lifecycle.at < outages.resumed and now < spared else ExpireMatch()
    # Before kernel version 3, default moves alone could keep a match going for ever.
    silent_for = lifecycle.at - max(lifecycle.acted, lifecycle.created, lifecycle.resumed)
    if lifecycle.unanswered >= MOST_UNANSWERED or (silent_for > limit and now >= spared):
        return ExpireMatch()
    return RestartClocks() if _lost_time(lifecycle, outages, periods) else TimeOut()


def with_refund(
    match: BareMatch, submission: Submission, moment: Moment, periods: Periods
) -> Sequence[Submission]:
    """A command for a clocked match, and a restart of the clocks if they ran through an outage.

    A bank or a countdown is restarted before the command can charge it. Any other clock would be
    restarted when it ran out, so it needs a restart here only if a pause is about to stop it.
    """
    lifecycle, name = match.lifecycle, match.header.match
    comes_first = lifecycle.countdown or lifecycle.banks
    if lifecycle.countdown:
        is_owed = not lifecycle.paused and _lost_time(lifecycle, moment.outages(name), periods)
    else:
        matters = bool(comes_first) or isinstance(submission.command, PauseMatch)
        is_owed = matters and _ran_through(moment.outages(name).last, lifecycle)
    if not is_owed:
        return (submission,)
    version = lifecycle.version if comes_first else lifecycle.version + 1
    restart = Submission(f"@clock:{version}", None, RestartClocks(), moment.now, moment.now)
    return (restart, submission) if comes_first else (submission, restart)


def _first_deadline(lifecycle: Lifecycle) -> int:
    return min(due for due in lifecycle.deadlines if due is not None)


def _lost_time(lifecycle: Lifecycle, outages: Outages, periods: Periods) -> bool:
    near_its_end = _first_deadline(lifecycle) - outages.interrupted < periods.outage
    if lifecycle.countdown:
        return lifecycle.at < (outages.last if near_its_end else outages.resumed)
    outage_end = outages.last if near_its_end or lifecycle.banks else outages.resumed
    return _ran_through(outage_end, lifecycle)


def _ran_through(outage_end: int, lifecycle: Lifecycle) -> bool:
    """Whether some clock has been running since before an outage ended."""
    return any(each.since is not None and each.since < outage_end for each in lifecycle.clocks)
