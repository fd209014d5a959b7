"""`turnlog export`."""

import sys

from turnlog.errors import TurnlogError
from turnlog.runtime.launch import reach
from turnlog.runtime.settings import Location
from turnlog.store.logs import Logs, bare_match_of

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
        log = Logs(store).read(match)
    if not unsafe_live and bare_match_of(log).lifecycle.outcome is None:
        raise TurnlogError(f"{match} is running and its log holds its secrets: give --unsafe-live")
    sys.stdout.buffer.write(log.text())
    sys.stdout.buffer.flush()
