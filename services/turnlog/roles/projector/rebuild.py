"""Rebuilding projections from the events, while the live generation goes on serving."""

from collections.abc import Callable, Sequence

from turnlog.errors import TurnlogError
from turnlog.roles.projector import ratings
from turnlog.roles.projector.follower import Follower
from turnlog.roles.projector.models import MODELS, Model
from turnlog.store.keys import PartitionKeys, ProjectionKeys
from turnlog.store.scripts import SWAP, Transaction
from turnlog.store.store import Store
from turnlog_domain.kernel import unknown

NAMES = (*(model.name for model in MODELS), ratings.NAME)

Advance = Callable[[int], object]


def size(store: Store, names: Sequence[str]) -> int:
    """About how many matches and results a rebuild has to go through."""
    matches = sum(store.redis.zcard(keys.changes) for keys in store.partitions)
    results = store.redis.xlen(store.keys.results) if ratings.NAME in names else 0
    return int(matches * any(model.name in names for model in MODELS) + results)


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
    if models := [model for model in MODELS if model.name in names]:
        for keys in store.partitions:
            _rebuild_partition(store, keys, models, advance, force)
    if ratings.NAME in names:
        live = store.keys.ratings
        _clear(store, live.next, ratings.NAME, ratings.TABLES)
        while count := ratings.advance(store, live.next):
            advance(count)
        reached = store.redis.hget(live.next.checkpoints, ratings.NAME) or b""
        _swap(store, live, ratings.NAME, ratings.TABLES, reached)


def _rebuild_partition(
    store: Store, keys: PartitionKeys, models: Sequence[type[Model]], advance: Advance, force: bool
) -> None:
    live = keys.projections
    for model in models:
        _clear(store, live.next, model.name, model.tables)
    if len(models) == len(MODELS):
        store.redis.unlink(keys.set_aside("projector"))
    follower = Follower(store, keys, live.next, models, needs_archive=not force)
    # Stop at what had changed when we began, or a busy partition would never be caught up with.
    newest = store.redis.zrange(keys.changes, -1, -1, withscores=True)
    goal = int(newest[0][1]) if newest else 0
    while follower.checkpoints[0] < goal and (found := store.run(follower.changes())):
        if store.run(follower.project(found, room=0).call()):
            raise TurnlogError("another rebuild is running")
        advance(len(found))
    for model, reached in zip(models, follower.checkpoints, strict=True):
        _swap(store, live, model.name, model.tables, b"%d" % reached if reached else b"")


def _clear(store: Store, keys: ProjectionKeys, name: str, tables: Sequence[str]) -> None:
    transaction = Transaction()
    transaction.write("HDEL", keys.checkpoints, name)
    for table in tables:
        transaction.write("UNLINK", keys.table(table))
    store.run(transaction.call())


def _swap(
    store: Store, live: ProjectionKeys, name: str, tables: Sequence[str], reached: bytes
) -> None:
    pairs = [keys.table(table) for table in tables for keys in (live, live.next)]
    if store.run(SWAP([live.checkpoints, live.next.checkpoints, *pairs], name, reached)):
        raise TurnlogError("another rebuild is running")
