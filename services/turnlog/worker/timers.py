"""Which timer a match has, and what to do when it rings."""

from typing import NamedTuple

from turnlog.protocol import TimerKind
from turnlog.settings import Settings
from turnlog_domain.kernel.commands import (
    Clock,
    ExpireMatch,
    ResolveEffect,
    RestartClocks,
    TimeOut,
    TimerCommand,
)
from turnlog_domain.kernel.progress import Progress, Status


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


def due_at(kind: TimerKind, progress: Progress, settings: Settings) -> int:
    if kind == "effect":
        return progress.at
    if kind == "clock":
        return min(due for due in progress.deadlines if due is not None)
    if progress.started:
        return progress.at + int(1000 * settings.idle_seconds)
    return progress.created + int(1000 * settings.open_seconds)


def command_for(
    kind: TimerKind, progress: Progress, due: int, outages: Outages, settings: Settings
) -> TimerCommand:
    if kind == "effect":
        return ResolveEffect()
    if kind == "idle" or progress.clock is None:
        return ExpireMatch()
    # Default moves alone could keep a match that has no turn limit going for ever.
    silent_for = progress.at - (progress.acted or progress.created)
    if silent_for > 1000 * settings.idle_seconds:
        return ExpireMatch()
    asked_at = due - 1000 * progress.clock.move_seconds
    too_near_the_end = due - outages.interrupted < 1000 * settings.outage_seconds
    if asked_at < outages.resumed or (asked_at < outages.interrupted and too_near_the_end):
        return RestartClocks()
    return TimeOut()
