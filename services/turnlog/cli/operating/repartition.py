"""`turnlog repartition`."""

from turnlog.cli.output import progress, say
from turnlog.launch.roles import reach
from turnlog.runtime import logs
from turnlog.runtime.settings import HERE, Location, Partitions
from turnlog.store.operations.repartition import Repartition


def repartition(count: Partitions, *, location: Location = HERE) -> None:
    """Change the number of partitions, while no role runs. If it is stopped, run it again.

    Parameters
    ----------
    count
        The new number.
    """
    logs.configure("error")
    with reach(location, mending="repartition") as store, progress("Moving", None) as advance:
        Repartition(store, count).run(advance)
    say(f"There are now {count} partitions.")
