"""`turnlog status`, `turnlog rebuild` and `turnlog retry`."""

from rich.table import Table

from turnlog.cli.output import console, emit, progress, say
from turnlog.fronts.front import plain
from turnlog.roles.projector import rebuild as rebuilding
from turnlog.runtime import logs
from turnlog.runtime.launch import reach
from turnlog.runtime.settings import Location
from turnlog.store.keys import PartitionKeys
from turnlog.store.scripts import Transaction
from turnlog.store.status import ESSENTIAL_ROLES, set_aside_in, status_of
from turnlog.store.store import Store

HERE = Location()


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
    for example in found.examples:
        label = "Not projected" if example.role == "projector" else f"Set aside by {example.role}"
        say(f"{label}: {example.match}: {example.cause}")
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
        One of views, matches, stats and ratings. By default, all.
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
        unfolded = set_aside_in(store)[0]["projector"]
    if json:
        emit({"rebuilt": names, "unfolded": unfolded})
    else:
        say(f"Rebuilt {', '.join(names)}. Matches that could not be folded: {unfolded}.")
    return int(unfolded > 0)


def retry(*, json: bool = False, location: Location = HERE) -> int:
    """Try the matches that were set aside again, once their cause is mended.

    Parameters
    ----------
    json
        Report as JSON.
    """
    logs.configure("error")
    with reach(location) as store:
        before, _ = set_aside_in(store)
        for keys in store.partitions:
            _take_back(store, keys)
        names = [
            name for name in rebuilding.NAMES if before[name if name == "ratings" else "projector"]
        ]
        with progress("Rebuilding", rebuilding.size(store, names)) as advance:
            rebuilding.rebuild(store, names, advance)
        after, _ = set_aside_in(store)
    tried, failed = sum(before.values()), sum(after.values())
    if json:
        emit({"tried": tried, "set_aside": failed})
    else:
        say(f"Tried again: {tried}. Set aside now: {failed}.")
    return int(failed > 0)


def _take_back(store: Store, keys: PartitionKeys) -> None:
    """The roles try these at their next turn. For a match's clock, an outage ends now."""
    transaction = Transaction()
    if store.redis.exists(keys.set_aside("worker")):
        transaction.write("HSET", keys.state, "resumed", store.now())
    for match in store.redis.hkeys(keys.set_aside("archive")):
        transaction.write("ZADD", keys.ended, "XX", 0, match)
    for role in ("worker", "bots", "archive"):
        transaction.write("UNLINK", keys.set_aside(role))
    store.run(transaction.call())
