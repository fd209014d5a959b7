"""Which timer a match has, when it is due, and what to do then."""

from turnlog.protocol.messages import TimerKind
from turnlog.runtime.settings import Settings
from turnlog.store.leases import Outages
from turnlog_domain.kernel.match.commands import (
    Clock,
    ExpireMatch,
    ResolveEffect,
    RestartClocks,
    TimeOut,
    TimerCommand,
)
from turnlog_domain.kernel.match.lifecycle import Lifecycle, Status


def kind_for(status: Status, clock: Clock | None) -> TimerKind | None:
    """A match has one timer until it ends."""
    if status == "playing":
        return "clock" if clock else "idle"
    if status == "resolving":
        return "effect"
    return "idle" if status == "open" else None


def due_at(kind: TimerKind, lifecycle: Lifecycle, settings: Settings) -> int:
    if kind == "effect":
        return 0
    if kind == "clock":
        return min(due for due in lifecycle.deadlines if due is not None)
    if lifecycle.started:
        return lifecycle.at + int(1000 * settings.idle_seconds)
    return lifecycle.created + int(1000 * settings.open_seconds)


def is_due(kind: TimerKind, lifecycle: Lifecycle, now: int, settings: Settings) -> bool:
    has_it = kind == kind_for(lifecycle.status, lifecycle.clock)
    return has_it and due_at(kind, lifecycle, settings) <= now


def command_for(
    kind: TimerKind, lifecycle: Lifecycle, outages: Outages, settings: Settings
) -> TimerCommand:
    """A long outage restarts every clock that it fell in, and a short one those near their end."""
    if kind == "effect":
        return ResolveEffect()
    if kind == "idle" or lifecycle.clock is None:
        return ExpireMatch()
    # Default moves alone could keep a match that has no turn limit going for ever.
    silent_for = lifecycle.at - (lifecycle.acted or lifecycle.created)
    if silent_for > 1000 * settings.idle_seconds:
        return ExpireMatch()
    due = due_at(kind, lifecycle, settings)
    asked_at = due - 1000 * lifecycle.clock.move_seconds
    near_its_end = due - outages.interrupted < 1000 * settings.outage_seconds
    if asked_at < outages.resumed or (asked_at < outages.interrupted and near_its_end):
        return RestartClocks()
    return TimeOut()
