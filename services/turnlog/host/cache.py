"""The aggregates that a worker holds in memory."""

import threading
from collections.abc import Callable, Hashable, Iterable

from cachetools import LRUCache, TTLCache

from turnlog.host.hosted import Broken, Hosted

MAX_ENDED = 64
ENDED_SECONDS = 5
"""So that a match which has been erased is soon shown no more."""


class Cache:
    """The most recently used aggregates. Each is good only for the owner that put it here.

    Anyone can ask for an id that names nothing, or for an aggregate that has ended. So the first
    kind is not kept, and the second is kept apart, where it cannot push out those in play.
    """

    def __init__(self, size: int, elapsed: Callable[[], float]) -> None:
        self.live = LRUCache[str, tuple[Hashable, Hosted]](size)
        self.ended = TTLCache[str, tuple[Hashable, Hosted]](MAX_ENDED, ENDED_SECONDS, elapsed)
        self._lock = threading.Lock()

    def get(self, owner: Hashable, streams: Iterable[str]) -> dict[str, Hosted]:
        with self._lock:
            found = (
                (stream, self.live.get(stream) or self.ended.get(stream)) for stream in streams
            )
            return {stream: held[1] for stream, held in found if held and held[0] is owner}

    def drop(self, streams: Iterable[str]) -> None:
        with self._lock:
            for stream in streams:
                self.live.pop(stream, None)
                self.ended.pop(stream, None)

    def put(self, owner: Hashable, aggregates: Iterable[Hosted]) -> None:
        with self._lock:
            for hosted in aggregates:
                if hosted.aggregate.ended:
                    self.live.pop(hosted.stream, None)
                    self.ended[hosted.stream] = owner, hosted
                elif hosted.aggregate.version or isinstance(hosted.state, Broken):
                    self.live[hosted.stream] = owner, hosted
