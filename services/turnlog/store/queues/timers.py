"""Timers: a sorted set for each partition, and the dramatiq broker that carries those that are due.

A timer stays in its set until a worker's commit removes it, and is sent again if that takes too
long. So a lost message does no harm, and the broker has no delays, retries or acknowledgements.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from dramatiq import Broker, Message

from turnlog.store.queues.wakeup import Wakeup
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import CLAIM

QUEUE = "alarms"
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

    def broker(self, name: str = "messages") -> "ListBroker":
        """Each name has a list of its own, so one's backlog delays no other's."""
        return ListBroker(self._database, name)


class ListBroker(Broker):
    """A queue that is one list, so that a Cluster can move it while it is in use.

    dramatiq's own Redis broker writes keys that it does not declare, which breaks such a move.
    """

    def __init__(self, database: Database, name: str) -> None:
        super().__init__(middleware=[])
        self._redis = database.redis
        self._key = f"{database.keys.dramatiq}:{name}"

    def declare_queue(self, queue_name: str) -> None:
        """Do nothing: Redis creates the list with its first message."""

    def enqueue(self, message: Message[Any], *, delay: int | None = None) -> Message[Any]:
        self._redis.rpush(self._key, message.encode())
        return message

    def backlog(self) -> int:
        return int(self._redis.llen(self._key))

    def take(self) -> Message[Any] | None:
        """The next message, if there is one."""
        body = self._redis.lpop(self._key)
        return Message.decode(body) if body else None

    def wait(self, seconds: float) -> None:
        # Moving the first item to where it already is waits for one without taking it.
        self._redis.blmove(self._key, self._key, math.ceil(seconds), "LEFT", "LEFT")
