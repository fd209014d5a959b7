"""Which timer a match has, and what to do when it rings."""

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
    kind: TimerKind, progress: Progress, due: int, resumed: int, settings: Settings
) -> TimerCommand:
    """`resumed` is when the service last came back from an outage."""
    if kind == "effect":
        return ResolveEffect()
    if kind == "idle" or progress.clock is None:
        return ExpireMatch()
    # Default moves alone could keep a match that has no turn limit going for ever.
    silent_for = progress.at - (progress.acted or progress.created)
    if silent_for > 1000 * settings.idle_seconds:
        return ExpireMatch()
    asked_at = due - 1000 * progress.clock.move_seconds
    return RestartClocks() if asked_at < resumed else TimeOut()
