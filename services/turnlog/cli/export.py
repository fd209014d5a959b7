"""`turnlog export`."""

import sys

from turnlog.errors import TurnlogError
from turnlog.runtime.launch import reach
from turnlog.runtime.settings import Location

HERE = Location()


def export(match: str, *, unsafe_live: bool = False, location: Location = HERE) -> None:
    """Write a match's log to standard output, as JSON Lines.

    Parameters
    ----------
    match
        The match's id.
    unsafe_live
        Export a match that is still running, although its log holds its secrets.
    """
    with reach(location) as store:
        log = store.events.log(match)
        if not unsafe_live:
            store.replication.confirm([store.partition_of(match)])
    if not unsafe_live and log.bare_match().lifecycle.outcome is None:
        raise TurnlogError(f"{match} is running and its log holds its secrets: give --unsafe-live")
    sys.stdout.buffer.write(log.text())
    sys.stdout.buffer.flush()
