"""Each game's front end: its terminal drawing, its words and its browser table."""

import functools
import warnings
from importlib import metadata
from typing import Any

from turnlog.fronts.front import Entry, Front, plain

__all__ = ["Entry", "Front", "front_for", "plain"]


@functools.cache
def front_for(game: str) -> Front[Any]:
    """The game's own front end, found by entry point, or the plain one."""
    for entry in metadata.entry_points(group="turnlog.fronts", name=game):
        try:
            front: Front[Any] = entry.load()()
        except Exception as error:
            warnings.warn(f"the front of {game} cannot be loaded: {error!r}", stacklevel=2)
        else:
            return front
    return Front()
