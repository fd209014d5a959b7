"""Setting a bad match aside, so that a role can go on with the others."""

from turnlog.errors import TurnlogError
from turnlog.runtime import metrics
from turnlog.runtime.logs import log, whereabouts
from turnlog.store.keys import PartitionKeys
from turnlog.store.scripts import Transaction


def set_aside(
    transaction: Transaction, keys: PartitionKeys, role: str, match: str, error: Exception | str
) -> None:
    """Log it, count it, and list it for `turnlog status` until `turnlog retry`."""
    transaction.write("HSET", keys.set_aside(role), match, report(role, match, error))


def report(role: str, match: str, error: Exception | str) -> str:
    """Log and count a failure, and return its cause."""
    cause = blame(error)
    log.error("a match is set aside", role=role, match=match, cause=cause)
    metrics.SET_ASIDE.labels(role).inc()
    return cause


def blame(error: Exception | str) -> str:
    """Only our own messages are quoted: a game's could name a hidden card."""
    return str(error) if isinstance(error, TurnlogError | str) else whereabouts(error)
