"""Which timer a match has, when it is due, and what to do then."""

from turnlog.protocol.messages import TimerKind
from turnlog.runtime.settings import Settings
from turnlog.store.leases import Outages
from turnlog_domain.kernel.match.commands import (
    ExpireMatch,
    ResolveEffect,
    RestartClocks,
    TimeOut,
    TimerCommand,
)
from turnlog_domain.kernel.match.lifecycle import Lifecycle

MOST_UNANSWERED = 50
"""Time-outs with no seat acting, after which everyone is taken to have left."""


def kind_for(lifecycle: Lifecycle) -> TimerKind | None:
    """A match has one timer until it ends."""
    if lifecycle.outcome:
        return None
    if lifecycle.waiting:
        return "clock" if lifecycle.clock and not lifecycle.paused else "idle"
    return "effect" if lifecycle.started else "idle"


def due_at(kind: TimerKind, lifecycle: Lifecycle, settings: Settings) -> int:
    if kind == "effect":
        return 0
    if kind == "clock":
        return min(due for due in lifecycle.deadlines if due is not None)
    if lifecycle.started:
        return lifecycle.at + int(1000 * settings.idle_seconds)
    return max(lifecycle.created, lifecycle.resumed) + int(1000 * settings.open_seconds)


def is_due(kind: TimerKind, lifecycle: Lifecycle, now: int, settings: Settings) -> bool:
    is_stopped = lifecycle.paused and kind != "effect"
    return (
        kind == kind_for(lifecycle) and not is_stopped and due_at(kind, lifecycle, settings) <= now
    )


def spared(lifecycle: Lifecycle, outages: Outages, settings: Settings) -> int:
    """Until when a match may not expire, because its seats could not act during an outage."""
    limit = settings.idle_seconds if lifecycle.started else settings.open_seconds
    is_older = lifecycle.at < outages.resumed
    return min(outages.spared, outages.resumed + int(1000 * limit)) if is_older else 0


def ran_through(outage_end: int, lifecycle: Lifecycle) -> bool:
    """Whether some clock has been running since before an outage ended."""
    return any(each.since is not None and each.since < outage_end for each in lifecycle.clocks)


def command_for(
    kind: TimerKind, lifecycle: Lifecycle, outages: Outages, settings: Settings
) -> TimerCommand:
    """A long outage restarts every clock that it fell in, and a short one those near their end."""
    if kind == "effect":
        return ResolveEffect()
    if kind == "idle" or lifecycle.clock is None:
        return ExpireMatch()
    # Before kernel version 3, default moves alone could keep a match going for ever.
    silent_for = lifecycle.at - max(lifecycle.acted, lifecycle.created, lifecycle.resumed)
    if lifecycle.unanswered >= MOST_UNANSWERED or silent_for > 1000 * settings.idle_seconds:
        return ExpireMatch()
    due = due_at(kind, lifecycle, settings)
    near_its_end = due - outages.interrupted < 1000 * settings.outage_seconds
    outage_end = outages.last if near_its_end or lifecycle.banks else outages.resumed
    return RestartClocks() if ran_through(outage_end, lifecycle) else TimeOut()
