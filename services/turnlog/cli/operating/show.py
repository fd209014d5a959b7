"""`turnlog show`."""

from turnlog.cli.output import emit, say
from turnlog.errors import TurnlogError
from turnlog.launch.roles import reach
from turnlog.protocol.doors import fingerprint
from turnlog.runtime.settings import HERE, Location
from turnlog.tools.timeline import in_words, timeline


def show(
    match: str, *, token: str | None = None, json: bool = False, location: Location = HERE
) -> None:
    """Say who sent what, when and by which door, and how long each seat took. It shows no secrets.

    Parameters
    ----------
    match
        The match's id.
    token
        Show only the commits that were sent under this token.
    json
        Print each commit as a line of JSON.
    """
    with reach(location) as store:
        log, void = store.events.log(match), store.events.voids([match]).get(match)
    entries = list(timeline(log, void))
    if token is not None:
        try:
            wanted = fingerprint(match, token)
        except ValueError:
            raise TurnlogError("--token is not a JSON Web Token") from None
        if not (entries := [entry for entry in entries if entry.token == wanted]):
            raise TurnlogError(f"nothing in {match} was sent under that token")
    for entry in entries:
        if json:
            emit(entry)
        else:
            for line in in_words(entry):
                say(line)
