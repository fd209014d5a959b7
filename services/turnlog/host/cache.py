"""The aggregates that a worker holds in memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable

from cachetools import TTLCache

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
        self.size = size
        self.live = OrderedDict[str, tuple[Hashable, Hosted]]()
        """The least recently used comes first. Every command looks here, so it is a plain dict."""
        self.ended = TTLCache[str, tuple[Hashable, Hosted]](MAX_ENDED, ENDED_SECONDS, elapsed)
        self._lock = threading.Lock()

    def get(self, owner: Hashable, streams: Iterable[str]) -> dict[str, Hosted]:
        found, live = {}, self.live
        with self._lock:
            for stream in streams:
                if held := live.get(stream):
                    live.move_to_end(stream)
                if (held := held or self.ended.get(stream)) and held[0] is owner:
                    found[stream] = held[1]
        return found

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
            while len(self.live) > self.size:
                self.live.popitem(last=False)
