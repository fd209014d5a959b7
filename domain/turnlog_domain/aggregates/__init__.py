"""What every kind of aggregate has in common. The host knows an aggregate by this contract only."""

from turnlog_domain.aggregates.contract import (
    NEVER,
    Aggregate,
    Audience,
    DamagedError,
    Decision,
    Hold,
    Recorded,
    Reply,
    Send,
    Timer,
    TimerKind,
)
from turnlog_domain.aggregates.journal import Journal, Journaled
from turnlog_domain.aggregates.world import Library, Moment, Outages, Periods, Recovery

__all__ = [
    "NEVER",
    "Aggregate",
    "Audience",
    "DamagedError",
    "Decision",
    "Hold",
    "Journal",
    "Journaled",
    "Library",
    "Moment",
    "Outages",
    "Periods",
    "Recorded",
    "Recovery",
    "Reply",
    "Send",
    "Timer",
    "TimerKind",
]
