"""`turnlog upgrade`, `turnlog recover` and `turnlog erase`."""

import sys

from turnlog import catalog
from turnlog.cli import complain
from turnlog.cli.output import emit, progress, say
from turnlog.launch.roles import reach
from turnlog.operations import erase as erasing
from turnlog.operations import recover as recovering
from turnlog.operations.upgrade import Upgrade
from turnlog.runtime import logs
from turnlog.runtime.settings import DEFAULTS, HERE, Location, Settings
from turnlog_domain.kernel.contract.prose import counted


def upgrade(*, location: Location = HERE) -> int:
    """Migrate what an earlier release stored, while no role runs. If it is stopped, run it again.

    The status is 1 if an archived file could not be moved. A later run tries that file again.
    """
    with reach(location, mending="upgrade") as store:
        change = Upgrade(store, location.data)
        with progress("Upgrading", change.size()) as advance:
            change.run(advance)
    for match, cause in change.faults.items():
        complain(f"{match} could not be moved: {cause}")
    print("The data is upgraded. No file has been deleted.", file=sys.stderr)
    return int(bool(change.faults))


def recover(*, json: bool = False, settings: Settings = DEFAULTS) -> None:
    """Bring an empty or older Redis back into step with the archive, while no role runs.

    Parameters
    ----------
    json
        Report as JSON.
    """
    logs.configure("error")
    with (
        reach(settings, mending="recover", partitions=settings.partitions) as store,
        progress("Recovering", None) as advance,
    ):
        report = recovering.recover(store, settings, advance)
    if json:
        counts = {f"{k}es" if k == "match" else f"{k}s": report.kept[k] for k in catalog.KINDS}
        emit(counts | {"lost": report.lost, "rolled_back": report.rolled_back})
        return
    for match in report.lost:
        say(f"Lost while it was running: {match}")
    for match in report.rolled_back:
        say(f"Still running, but without its last commits: {match}")
    matches = counted(report.kept.pop("match", 0), "ended match", "ended matches")
    say(f"Recovered {matches} and {counted(report.kept.pop('player', 0), 'player')}.")
    for kind, count in report.kept.items():
        say(f"Recovered {counted(count, kind)}. Any that were running go on.")


def erase(match: str, *, location: Location = HERE) -> None:
    """Erase an ended match for good. Its id stays used, and its players' ratings stand."""
    logs.configure("error")
    with reach(location) as store:
        erasing.erase(store, match)
    say(f"{match} has been erased.")
