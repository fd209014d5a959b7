"""`turnlog show`."""

from turnlog.cli.output import emit, say
from turnlog.launch.roles import reach
from turnlog.runtime.settings import Location
from turnlog.tools.timeline import in_words, timeline

HERE = Location()


def show(match: str, *, json: bool = False, location: Location = HERE) -> None:
    """Say who sent what and when, and how long each seat took. It shows no secrets.

    Parameters
    ----------
    match
        The match's id.
    json
        Print each commit as a line of JSON.
    """
    with reach(location) as store:
        log, void = store.events.log(match), store.events.voids([match]).get(match)
    for entry in timeline(log, void):
        if json:
            emit(entry)
        else:
            for line in in_words(entry):
                say(line)
