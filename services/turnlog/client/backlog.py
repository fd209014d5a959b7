"""Holding requests back while a stream is long, so that what is sent is still answered in time."""

import time
from collections import Counter, deque
from collections.abc import Callable
from typing import Any

from msgspec import Struct

MAX_HELD_SECONDS = 0.75
"""Once a request has been held for this long, new ones of its kind are refused."""
MEASURE_SECONDS = 0.1


Key = tuple[str | None, int | None, str | None]
"""Identifies a request: its aggregate's stream, or None for a query; its seat; and its id."""


class Request(Struct, eq=False):
    key: Key
    body: bytes
    urgent: bool
    """Whether this is a move in a running match. Moves are sent before new matches and reads."""
    settle: Callable[[Any], object] | None
    """Is given the answer, or an exception. None once the request is over."""
    made_at: float
    give_up_at: float
    resend_at: float = float("inf")
    sends: int = 0
    released: bool = False
    """Whether the client has ever tried to send this request."""


class Backlog:
    """The estimated length of one stream, and this client's requests that wait to be sent to it."""

    def __init__(self, stream: str, limit: int) -> None:
        self.stream = stream
        self._limit = limit
        self._length = 0
        """The stream's length as last measured, plus the requests sent since."""
        self._measure_at = 0.0
        self._urgent: deque[Request] = deque()
        self._others: deque[Request] = deque()
        self._held_matches: Counter[str | None] = Counter()
        """The matches with a request in `_others`. A move must not overtake that request."""

    @property
    def holding(self) -> bool:
        return bool(self._urgent or self._others)

    @property
    def congested(self) -> bool:
        return self._length >= self._limit // 2

    def refuses(self, request: Request) -> bool:
        ahead = self._urgent if request.urgent else self._others
        return (
            bool(ahead) and self.congested and request.made_at - ahead[0].made_at > MAX_HELD_SECONDS
        )

    def add(self, request: Request) -> None:
        if request.urgent and request.key[0] not in self._held_matches:
            self._urgent.append(request)
        else:
            self._others.append(request)
            self._held_matches[request.key[0]] += 1

    def release(self) -> list[Request]:
        """Take the requests that fit. Moves may fill the stream, and other requests half of it."""
        released = []
        for held, limit in ((self._urgent, self._limit), (self._others, self._limit // 2)):
            while held and (self._length < limit or not held[0].settle):
                request = held.popleft()
                if held is self._others:
                    self._held_matches[stream := request.key[0]] -= 1
                    if not self._held_matches[stream]:
                        del self._held_matches[stream]
                if request.settle:
                    request.released = True
                    released.append(request)
                    self._length += 1
        return released

    def wants_measuring(self) -> bool:
        return self._length >= self._limit // 8 or time.monotonic() >= self._measure_at

    def measured(self, length: int) -> None:
        self._length, self._measure_at = length, time.monotonic() + MEASURE_SECONDS
