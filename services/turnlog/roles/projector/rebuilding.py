"""Projecting every match again, into new generations, while the old ones go on serving."""

from collections.abc import Iterator, Mapping

from turnlog import catalog
from turnlog.errors import TurnlogError
from turnlog.roles.projector.subscription import Subscription
from turnlog.store.errors import RebuildError
from turnlog.store.store import Store
from turnlog_projections import PROJECTIONS, Projection


def every_projection() -> dict[str, Projection]:
    return PROJECTIONS | catalog.projections()


def project_again(
    store: Store, projections: Mapping[str, Projection], *, force: bool = False
) -> Iterator[int]:
    """Do a page at each step, and yield how many matches it had.

    Unless forced, it stops at an archived log that cannot be read, which it would drop.
    """
    models = store.archive.models
    fresh = {models.start(p.name, p.version, "rebuilding"): p for p in projections.values()}
    mended = store.set_aside.all("projector") if projections == every_projection() else set()
    # Each shard stops at what had changed at the start, or a busy one would never be finished.
    for shard, goal in store.archive.changes.last().items():
        subscription = Subscription(store, shard, fresh, dict.fromkeys(fresh, 0))
        while subscription.checkpoint < goal and (page := subscription.next_page()):
            if not store.archive.models.write([subscription.project(page)]):
                raise RebuildError
            if not force and (lost := store.events.archived(sorted(subscription.unreadable))):
                raise TurnlogError(f"the archived match {lost[0]} cannot be read: see --force")
            mended -= subscription.set_aside
            yield sum(not change.kind for change in page)  # Not voids, nor players.
    for generation in fresh:
        models.serve(generation)
    store.set_aside.remove("projector", mended)
