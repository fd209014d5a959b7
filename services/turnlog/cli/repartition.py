"""`turnlog repartition`."""

from collections.abc import Callable

from turnlog import catalog
from turnlog.cli.output import progress, say
from turnlog.launch.roles import reach
from turnlog.roles.projector.subscription import PAGE, Subscription
from turnlog.runtime import logs
from turnlog.runtime.settings import Location, Partitions, Settings
from turnlog.store.store import Store
from turnlog_projections import PROJECTIONS

HERE = Location()


def repartition(count: Partitions, *, location: Location = HERE) -> None:
    """Change the number of partitions, while no role runs. If it is stopped, run it again.

    Parameters
    ----------
    count
        The new number.
    """
    logs.configure("error")
    with reach(location, half_moved=True) as store, progress("Moving", None) as advance:
        change_count(store, count, advance)
    say(f"There are now {count} partitions.")


def change_count(store: Store, count: int, advance: Callable[[int], object]) -> None:
    change = store.repartition(count)
    change.begin()
    if not change.has_begun_moving():
        for partition in store.partitions:
            _settle(store, partition)
    change.move(advance)


def _settle(store: Store, partition: int) -> None:
    """Do what the roles left undone: send the outbox, and bring the projections up to date."""
    store.leases.evict(partition)
    store.outbox.resend(partition, "", Settings.feed_entries)
    models = store.read_models.of(partition)
    installed = (each for each in catalog.projections().values() if each.id in models.installed())
    subscription = Subscription(store, models, [*PROJECTIONS.values(), *installed])
    while changes := store.changes.after({partition: subscription.checkpoint}, PAGE)[0]:
        subscription.project(changes)
