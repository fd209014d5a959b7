"""Reading all that some batches will need, before any of them is decided.

Each kind of read takes one round trip for all of them. Later, a read would wait for the commits of
the batches before it.
"""

from collections.abc import Sequence

from turnlog.roles.worker.batch import Batch
from turnlog.roles.worker.loader import Loader
from turnlog.store.store import Store


def prepare(store: Store, loader: Loader, batches: Sequence[Batch]) -> None:
    batches = [each for each in batches if each.missing or each.observed or each.alarms]
    if not batches:
        return
    if missing := [(batch, name) for batch in batches for name in batch.missing]:
        loaded = loader.load([name for _, name in missing])
        for (batch, name), cached in zip(missing, loaded, strict=True):
            batch.cached[name] = cached
            if cached.fault:
                batch.set_aside(cached, cached.fault)
    _find_listeners(store, batches)
    _find_reopened(store, batches)
    if timed := [batch for batch in batches if any(a.timer != "effect" for a in batch.alarms)]:
        read_outages(store, timed)


def read_outages(store: Store, batches: Sequence[Batch]) -> None:
    """Find when each partition was last away, and which of its matches are still set aside."""
    outages = store.leases.outages([batch.partition for batch in batches])
    failed = store.set_aside.among("worker", [name for batch in batches for name in batch.cached])
    for batch, stored in zip(batches, outages, strict=True):
        batch.outages = stored
        batch.failed |= failed


def _find_listeners(store: Store, batches: Sequence[Batch]) -> None:
    """Ask who is listening for updates.

    A follower subscribes and then sends Observe, so it is enough to ask about the streams that are
    observed, and those that are new to the cache.
    """
    asked = {
        (name, audience): batch.cached[name]
        for batch in batches
        for name in (*batch.missing, *batch.observed)
        for audience in batch.cached[name].possible_audiences()
    }
    for name, audience in store.events.listening(asked) if asked else ():
        asked[name, audience].audiences.add(audience)


def _find_reopened(store: Store, batches: Sequence[Batch]) -> None:
    """Find the matches whose ending was made public and then lost, so that their secret is out."""
    running = {
        cached.name: (batch, cached)
        for batch in batches
        for cached in batch.matches(
            [*batch.missing, *(each.match for each in batch.alarms if each.timer == "idle")]
        )
        if cached.bare and not cached.bare.lifecycle.outcome
    }
    for name in sorted(store.events.known_ended(list(running))) if running else ():
        batch, cached = running[name]
        batch.reopened.append(cached)
