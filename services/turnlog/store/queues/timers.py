"""Timers, which wait in a sorted set for each partition.

A timer stays in its set until a worker's commit removes it, and is sent again if that takes too
long. So it does no harm to lose the message that carries one.
"""

from collections.abc import Iterable
from typing import NamedTuple

from turnlog.store.queues.wakeup import Wakeup
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import CLAIM

RESEND_MS = 3000
MAX_EFFECTS = 256
MAX_OTHERS = 20
"""How many other timers one claim takes from a partition: too few to delay a timed effect."""


class Timer(NamedTuple):
    kind: str
    match: str


def timer_name(kind: str, match: str) -> str:
    return f"{kind}/{match}"


class Timers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, partitions: Iterable[int], *, effects_only: bool) -> list[Timer]:
        """Claim the timers that are due, timed effects first. A claim postpones each one."""
        limits = (
            self._database.clock.now(),
            RESEND_MS,
            MAX_EFFECTS,
            0 if effects_only else MAX_OTHERS,
            self._database.clock.dictated(),
        )
        keys = (self._database.partitions[number] for number in partitions)
        due = self._database.run_all(
            [CLAIM([each.timers, each.commands], *limits) for each in keys]
        )
        return [Timer(*name.decode().partition("/")[::2]) for names in due for name in names]

    def due_between(self, first: int, last: int, limit: int) -> list[str]:
        """Some of the streams whose timers fall due in this span."""
        span = (first, last, "BYSCORE", "LIMIT", 0, limit)
        found = self._database.ask_all(
            [("ZRANGE", keys.timers, *span) for keys in self._database.partitions]
        )
        return [name.decode().partition("/")[2] for names in found for name in names][:limit]

    def wakeup(self) -> Wakeup:
        """A listener that hears of each timed effect as soon as it is committed."""
        return Wakeup(self._database, "effects")
