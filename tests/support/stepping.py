"""Roles that are stepped by hand, on a clock that moves only when it is told to."""

from turnlog.runtime.clock import ServerClock

START = 4_102_444_800_000
"""The year 2100. It must be ahead of the real time, or the server would expire keys by itself."""


class ManualClock(ServerClock):
    def __init__(self, now=START):
        self.time = now

    def elapsed(self):
        return self.time / 1000

    def now(self):
        return self.time

    def set(self, now):
        """The server has only told us what we dictated."""

    def dictated(self):
        return self.time


def bring_streams_to(time, database):
    """Make new entries of the command streams carry this time, which is ahead of the server's."""
    for keys in database.partitions:
        newest = (
            database.redis.xinfo_stream(keys.commands)
            if database.redis.exists(keys.commands)
            else {}
        )
        if int(newest.get("last-generated-id", b"0-").partition(b"-")[0]) < time:
            database.redis.xdel(
                keys.commands, database.redis.xadd(keys.commands, {"": ""}, id=time)
            )
