"""Which timers a match has, and what to do when one rings."""

from turnlog.protocol import TimerKind
from turnlog.settings import Settings
from turnlog_domain.kernel.commands import (
    ExpireMatch,
    ResolveEffect,
    RestartClocks,
    TimeOut,
    TimerCommand,
)
from turnlog_domain.kernel.progress import Progress

Timers = dict[TimerKind, int]


def timers_of(progress: Progress, settings: Settings) -> Timers:
    """When each falls due."""
    if progress.outcome or not progress.version:
        return {}
    if not progress.started:
        return {"idle": progress.created + int(1000 * settings.open_seconds)}
    if not progress.waiting:
        return {"effect": progress.at}
    if progress.clock:
        return {"clock": min(due for due in progress.deadlines if due is not None)}
    return {"idle": progress.at + int(1000 * settings.idle_seconds)}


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
