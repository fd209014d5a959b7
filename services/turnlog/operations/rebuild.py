"""Rebuilding read models from the events, while the old ones go on serving."""

import time
from collections.abc import Callable, Sequence

from turnlog.errors import TurnlogError
from turnlog.host.hosted import Broken
from turnlog.host.loader import Loader
from turnlog.roles.projector import ratings
from turnlog.roles.projector.rebuilding import every_projection, project_again
from turnlog.store.archive.ratings import NAME as RATINGS
from turnlog.store.operations.recorder import Recorder
from turnlog.store.store import Store
from turnlog_domain.kernel import unknown
from turnlog_domain.players.aggregate import PLAYER

VIEWS = "views"
"""Views are folded on demand, so there is nothing to do for them."""
PLAYERS = "players"
"""A player is folded from their log. Rebuilding drops the snapshots, and folds each again."""
ALL = every_projection()
NAMES = (VIEWS, *ALL, RATINGS, PLAYERS)

Advance = Callable[[int], object]
"""Is told of each number of matches or results that have been gone through."""


def size(store: Store, names: Sequence[str]) -> int:
    """About how many matches and results a rebuild has to go through."""
    results = store.archive.results.count() if RATINGS in names else 0
    return results + (store.events.count() if ALL.keys() & names else 0)


def rebuild(
    store: Store,
    names: Sequence[str] = NAMES,
    advance: Advance = lambda _: None,
    *,
    force: bool = False,
) -> None:
    """Unless forced, it stops at an archived log that cannot be read, which it would drop."""
    for name in names:
        if name not in NAMES:
            raise TurnlogError(unknown("projection", name, NAMES))
    (recorder := Recorder(store)).catch_up()
    recorder.copy_all_results()
    if projections := {name: each for name, each in ALL.items() if name in names}:
        for count in project_again(store, projections, force=force):
            advance(count)
    for stream in store.events.live() if PLAYERS in names else ():
        if stream.startswith(PLAYER):
            store.players.drop_snapshot(stream.removeprefix(PLAYER))
            if isinstance(state := Loader(store).load([stream])[0].state, Broken):
                store.set_aside.add("worker", stream, state.cause)
    if RATINGS in names:
        ratings.start_again(store)
        while count := ratings.advance(store):
            advance(count)
            time.sleep(ratings.BREATHER_SECONDS)
