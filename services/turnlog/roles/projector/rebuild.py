"""Rebuilding read models from the events, while the live generation goes on serving."""

from collections.abc import Callable, Mapping, Sequence

from turnlog import catalog
from turnlog.errors import TurnlogError
from turnlog.host.hosted import Broken
from turnlog.host.loader import Loader
from turnlog.roles.projector import ratings
from turnlog.roles.projector.subscription import PAGE, Subscription
from turnlog.store.errors import RebuildError
from turnlog.store.reads import ratings as stored_ratings
from turnlog.store.store import Store
from turnlog_domain.kernel import unknown
from turnlog_domain.players.aggregate import stream_of
from turnlog_projections import PROJECTIONS
from turnlog_projections.projection import Projection

VIEWS = "views"
"""Views are folded on demand. Rebuilding them drops the copies that Redis format 1 may hold."""
PLAYERS = "players"
"""A player is folded from their log. Rebuilding drops the snapshots, and folds each again."""
ALL = PROJECTIONS | catalog.projections()
NAMES = (VIEWS, *ALL, stored_ratings.NAME, PLAYERS)

Advance = Callable[[int], object]
"""Is told of each number of matches or results that have been gone through."""


def size(store: Store, names: Sequence[str]) -> int:
    """About how many matches and results a rebuild has to go through."""
    results = store.ratings.result_count() if stored_ratings.NAME in names else 0
    return results + (store.events.count() if ALL.keys() & names else 0)


def rebuild(
    store: Store,
    names: Sequence[str] = NAMES,
    advance: Advance = lambda _: None,
    *,
    force: bool = False,
) -> None:
    """Unless forced, it stops at an unreadable archive, whose matches the swap would drop."""
    for name in names:
        if name not in NAMES:
            raise TurnlogError(unknown("projection", name, NAMES))
    projections = {name: each for name, each in ALL.items() if name in names}
    for partition in store.partitions:
        if VIEWS in names:
            store.read_models.of(partition).clear(VIEWS, [VIEWS])
        if projections:
            _rebuild_partition(store, partition, projections, advance, force)
    for player in store.players.ids() if PLAYERS in names else ():
        store.players.drop_snapshot(player)
        [hosted] = Loader(store).load([stream_of(player)])
        if isinstance(hosted.state, Broken):
            store.set_aside.add("worker", hosted.stream, hosted.state.cause)
    if stored_ratings.NAME in names:
        rebuilt = store.ratings.next_generation()
        rebuilt.start(store.voids.count())
        while count := ratings.advance(store, rebuilt):
            advance(count)
        rebuilt.go_live(stored_ratings.NAME, stored_ratings.TABLES, rebuilt.checkpoint().last)


def _rebuild_partition(
    store: Store,
    partition: int,
    projections: Mapping[str, Projection],
    advance: Advance,
    force: bool,
) -> None:
    rebuilt = store.read_models.of(partition, rebuilding=True)
    tables = {each.id: list(map(each.table, each.tables)) for each in projections.values()}
    for name in tables:
        rebuilt.clear(name, tables[name])
    mended = rebuilt.set_aside() if projections == ALL else set()
    subscription = Subscription(store, rebuilt, projections.values(), needs_archive=not force)
    # Stop at what had changed when we began, or a busy partition would never be caught up with.
    [goal] = store.changes.last([partition])
    while subscription.checkpoint < goal:
        [changes] = store.changes.after({partition: subscription.checkpoint}, PAGE)
        if not changes:
            break
        if not subscription.project(changes):
            raise RebuildError
        mended -= subscription.set_aside.keys()
        advance(sum(not change.kind for change in changes))  # Not voids, nor players.
    for name in tables:
        rebuilt.go_live(name, tables[name], subscription.checkpoints[name])
    rebuilt.forget_set_aside(mended)
