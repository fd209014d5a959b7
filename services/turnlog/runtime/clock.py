"""The one source of time for the roles and the store, so that a test can supply another."""

import time


class ServerClock:
    """Redis's time, as this process last heard it, moved on by the process's own stopwatch.

    Deadlines and leases go by the server's time, so no machine's clock is trusted against
    another's.
    """

    def __init__(self) -> None:
        self._offset = 0.0

    def elapsed(self) -> float:
        """Seconds since some fixed moment. Use it for intervals: it never jumps."""
        return time.monotonic()

    def now(self) -> int:
        """The server's time in epoch milliseconds, or a little earlier."""
        return int(time.monotonic() * 1000 + self._offset)

    def set(self, now: int) -> None:
        """Take in the time that the server has just given."""
        self._offset = now - time.monotonic() * 1000

    def dictated(self) -> int:
        """The time that the server's scripts must take it to be, or 0 for them to use their own."""
        return 0
