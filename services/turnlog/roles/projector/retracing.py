"""How a match stood after each of its commits. This needs none of its game's rules."""

import threading
from collections.abc import Iterator

import msgspec
from cachetools import LRUCache

from turnlog.store.logs.event_store import EventStore
from turnlog_domain.kernel.log.records import Header, head_of
from turnlog_domain.kernel.match.aggregate import BareMatch


class Retracer:
    """It keeps running matches where it left them, so that going on reads only new commits."""

    def __init__(self, events: EventStore, cache_size: int) -> None:
        self._events = events
        self._cache = LRUCache[str, BareMatch](cache_size)
        self._lock = threading.Lock()

    def steps(self, name: str, after: int, upto: int) -> Iterator[BareMatch]:
        """Yield one object at each version, from `after` or an earlier one, and up to `upto`."""
        with self._lock:
            match = self._cache.pop(name, None)
        at = match.lifecycle.version if match else 0
        lines = self._events.lines(name, at, upto) if 0 < at <= min(after, upto) else []
        if not (match and lines and head_of(lines[0]) == match.lifecycle.head):
            lines = self._events.whole(name)[: upto + 1]
            match = BareMatch(msgspec.json.decode(lines[0], type=Header))
        yield match
        for line in lines[1:]:
            match.read([line])
            yield match
        if match.lifecycle.outcome is None:
            with self._lock:
                self._cache[name] = match
