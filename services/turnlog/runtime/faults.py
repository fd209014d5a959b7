"""Putting a failure into words that are safe to log and to show."""

from turnlog.errors import TurnlogError
from turnlog.runtime import metrics
from turnlog.runtime.logs import log, whereabouts
from turnlog_domain.aggregates import DamagedError


def report(role: str, match: str, error: Exception | str) -> str:
    """Log and count a failure for which a match is set aside, and return its cause."""
    cause = blame(error)
    log.error("a match is set aside", role=role, match=match, cause=cause)
    metrics.SET_ASIDE.labels(role).inc()
    return cause


def blame(error: Exception | str) -> str:
    """An error in words. Only our own messages are quoted: a game's could name a hidden card."""
    return (
        str(error) if isinstance(error, TurnlogError | DamagedError | str) else whereabouts(error)
    )
