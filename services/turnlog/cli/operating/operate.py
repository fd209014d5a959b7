"""`turnlog url`, `turnlog status`, `turnlog rebuild` and `turnlog retry`."""

from pathlib import Path

from msgspec import structs
from rich.table import Table

from turnlog.cli.output import console, emit, progress, say
from turnlog.errors import TurnlogError
from turnlog.fronts.front import plain
from turnlog.launch.embedded import running_in
from turnlog.launch.roles import reach
from turnlog.operations import rebuild as rebuilding
from turnlog.runtime import logs
from turnlog.runtime.settings import HERE, Location
from turnlog.store.operations.status import ESSENTIAL_ROLES, status_of


def url(*, data: Path = HERE.data) -> None:
    """Print the URL of the running embedded server, with its password.

    Parameters
    ----------
    data
        The folder of the embedded server.
    """
    if not (found := running_in(data)):
        raise TurnlogError(f"no server is running on {data}: start `turnlog serve --data {data}`")
    say(found)


def status(*, json: bool = False, location: Location = HERE) -> int:
    """Show who owns each partition and what is waiting. The status is 1 if there is a problem.

    Parameters
    ----------
    json
        Print it as JSON.
    """
    with reach(location) as store:
        found = status_of(store)
    if json:
        emit(found)
        return int(bool(found.problems))
    table = Table("P", *ESSENTIAL_ROLES, "matches", "backlog", "lag", "overdue", box=None)
    for each in found.partitions:
        owners = (plain(each.owners[role] or "none") for role in ESSENTIAL_ROLES)
        counts = (each.matches, each.backlog, each.projection_lag, each.overdue_timers)
        table.add_row(str(each.partition), *owners, *map(str, counts))
    console().print(table)
    say(f"Queries waiting: {found.queries}. Dead letters: {found.dead_letters}.")
    if any(hooks := structs.astuple(found.webhooks)):
        words = "Webhooks owed: {}. Given up: {}. Changes yet to read: {}. Longest wait: {} s."
        say(words.format(*hooks))
    for name, lag in found.projections.items():
        say(f"Projection {name}: {lag} changes behind.")
    for example in found.examples:
        label = "Not projected" if example.role == "projector" else f"Set aside by {example.role}"
        say(f"{label}: {example.match}: {example.cause}")
    for note in found.notes:
        say(f"Note: {note}.")
    for problem in found.problems:
        say(f"Problem: {problem}.")
    return int(bool(found.problems))


def rebuild(
    name: str | None = None, *, force: bool = False, json: bool = False, location: Location = HERE
) -> int:
    """Rebuild projections from the events, while the old ones go on serving.

    Parameters
    ----------
    name
        One of views, matches, stats, tournaments, ratings and players, or an installed one.
        By default, all.
    force
        Leave out archived matches that cannot be read, in place of stopping.
    json
        Report as JSON.
    """
    logs.configure("error")
    names = rebuilding.NAMES if name is None else (name,)
    with reach(location) as store:
        with progress("Rebuilding", rebuilding.size(store, names)) as advance:
            rebuilding.rebuild(store, names, advance, force=force)
        set_aside = store.set_aside.summary()[0]["projector"]
    if json:
        emit({"rebuilt": names, "set_aside": set_aside})
    else:
        say(f"Rebuilt {', '.join(names)}. Matches that are set aside: {set_aside}.")
    return int(set_aside > 0)


def retry(*, json: bool = False, location: Location = HERE) -> int:
    """Try the matches that were set aside again, once their cause is mended.

    Parameters
    ----------
    json
        Report as JSON.
    """
    logs.configure("error")
    with reach(location) as store:
        before, _ = store.set_aside.summary()
        store.set_aside.take_back()
        names = [
            name for name in rebuilding.NAMES if before[name if name == "ratings" else "projector"]
        ]
        with progress("Rebuilding", rebuilding.size(store, names)) as advance:
            rebuilding.rebuild(store, names, advance)
        after, _ = store.set_aside.summary()
    tried, failed = sum(before.values()), sum(after.values())
    if json:
        emit({"tried": tried, "set_aside": failed})
    else:
        say(f"Tried again: {tried}. Set aside now: {failed}.")
    return int(failed > 0)
