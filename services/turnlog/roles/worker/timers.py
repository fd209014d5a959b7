"""Which timer a match has, and what to do when it rings."""

from typing import NamedTuple

from turnlog.protocol.messages import TimerKind
from turnlog.runtime.settings import Settings
from turnlog_domain.kernel.match.commands import (
    Clock,
    ExpireMatch,
    ResolveEffect,
    RestartClocks,
    TimeOut,
    TimerCommand,
)
from turnlog_domain.kernel.match.lifecycle import Lifecycle, Status


class Outages(NamedTuple):
    """When commands last could not be queued or decided, by the server's clock."""

    resumed: int
    """The end of the last long outage. It restarts every clock that was running."""
    interrupted: int
    """The end of the last outage of any length. It restarts those that were about to run out."""


def timer_kind(status: Status, clock: Clock | None) -> TimerKind | None:
    """A match has one timer until it ends."""
    if status == "playing":
        return "clock" if clock else "idle"
    if status == "resolving":
        return "effect"
    return "idle" if status == "open" else None


def due_at(kind: TimerKind, lifecycle: Lifecycle, settings: Settings) -> int:
    if kind == "effect":
        return lifecycle.at
    if kind == "clock":
        return min(due for due in lifecycle.deadlines if due is not None)
    if lifecycle.started:
        return lifecycle.at + int(1000 * settings.idle_seconds)
    return lifecycle.created + int(1000 * settings.open_seconds)


def command_for(
    kind: TimerKind, lifecycle: Lifecycle, due: int, outages: Outages, settings: Settings
) -> TimerCommand:
    if kind == "effect":
        return ResolveEffect()
    if kind == "idle" or lifecycle.clock is None:
        return ExpireMatch()
    # Default moves alone could keep a match that has no turn limit going for ever.
    silent_for = lifecycle.at - (lifecycle.acted or lifecycle.created)
    if silent_for > 1000 * settings.idle_seconds:
        return ExpireMatch()
    asked_at = due - 1000 * lifecycle.clock.move_seconds
    too_near_the_end = due - outages.interrupted < 1000 * settings.outage_seconds
    if asked_at < outages.resumed or (asked_at < outages.interrupted and too_near_the_end):
        return RestartClocks()
    return TimeOut()
