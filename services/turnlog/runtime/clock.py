"""The one source of time for the roles and the store, so that a test can supply another."""

import time
from typing import NamedTuple

STEP_MS = 1000
"""A clock that changes by more than this at once has been stepped."""


class Leap(NamedTuple):
    """A stretch of time that this process did not live through."""

    start: int = 0
    end: int = 0


class ServerClock:
    """The installation's time as this process last heard it, moved on by its own stopwatch.

    The installation's time is Redis's, with any step smoothed out: see `clock.lua`. Deadlines go by
    it, so no machine's clock is trusted against another's.
    """

    def __init__(self) -> None:
        self._offset: float = 0
        self.ahead = 0
        """By how many milliseconds the installation's time is ahead of the server's own clock."""
        self.leap = Leap()
        """This clock's latest jump forward, which counts as an outage."""

    def elapsed(self) -> float:
        """Seconds since some fixed moment. Use it for intervals: it never jumps."""
        return time.monotonic()

    def now(self) -> int:
        """The time in epoch milliseconds."""
        return round(self.elapsed() * 1000 + self._offset)

    def set(self, now: int, asked: float) -> None:
        """Set the clock by the server's time. `asked` is `elapsed()` when the request was sent."""
        earliest, latest = now - self.elapsed() * 1000, now - asked * 1000
        if self._offset and earliest - self._offset > STEP_MS:
            self.leap = Leap(self.now(), now)
        self._offset = min(max(self._offset, earliest), latest) if self._offset else earliest

    def dictated(self) -> int:
        """The time that the server's scripts must use, or 0 to let them read the server's clock."""
        return 0
