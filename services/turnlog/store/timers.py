"""Timers: a sorted set for each partition, and the dramatiq broker that carries those that are due.

A timer stays in its set until a worker's commit removes it, and is sent again if that takes too
long. So dramatiq's delays, retries and maintenance are off: a lost message does no harm.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from dramatiq import ConnectionClosed, MessageProxy
from dramatiq.brokers.redis import RedisBroker

from turnlog.store.server.database import Database
from turnlog.store.server.scripts import CLAIM
from turnlog.store.wakeup import Wakeup

QUEUE = "alarms"
RESEND_MS = 3000
MAX_EFFECTS = 256
MAX_OTHERS = 20
"""Per claim and partition. With so few ahead of it in the queue, a timed effect is not delayed."""


class Timer(NamedTuple):
    kind: str
    match: str


def timer_name(kind: str, match: str) -> str:
    return f"{kind}/{match}"


class Timers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, partitions: Iterable[int], *, effects_only: bool) -> list[Timer]:
        """The timers that are due, timed effects first. They will not be due again for a while."""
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

    def wakeup(self) -> Wakeup:
        """Hears of each timed effect as soon as it is committed."""
        return Wakeup(self._database, "effects")

    def broker(self) -> "TimerBroker":
        return TimerBroker(self._database)


class TimerBroker(RedisBroker):
    """dramatiq's Redis broker, read a message at a time, with a wait that ends when one comes."""

    def __init__(self, database: Database) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            client=database.redis,
            namespace=database.keys.dramatiq,
            middleware=[],
            maintenance_chance=0,  # It would run KEYS.
        )
        # The broker would otherwise probe for this with a keyless script, which a Cluster refuses.
        type(self)._max_unpack_size_val = 1000  # type: ignore[assignment]
        self._key = f"{self.namespace}:{QUEUE}"

    def backlog(self) -> int:
        return int(self.client.llen(self._key))

    def take(self) -> MessageProxy | None:
        """The next message, if there is one. It is acknowledged at once."""
        consumer = self.consume(QUEUE, timeout=0)
        try:
            if message := next(consumer):
                consumer.ack(message)
        except ConnectionClosed as error:
            raise error.message from None
        return message

    def wait(self, seconds: float) -> None:
        # Moving the first item to where it already is waits for one without taking it.
        self.client.blmove(self._key, self._key, math.ceil(seconds), "LEFT", "LEFT")
