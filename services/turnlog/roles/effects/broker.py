"""dramatiq's Redis broker, made to block for work and to ride out an outage."""

from collections import deque
from typing import Any

from dramatiq import ConnectionClosed, MessageProxy
from dramatiq.brokers.redis import RedisBroker, _RedisConsumer

from turnlog.store.errors import STORE_ERRORS
from turnlog.store.store import Store

QUEUE = "timers"
BLOCK_SECONDS = 0.2


class BlockingConsumer(_RedisConsumer):
    """The stock consumer polls, which adds 300 ms to a Spy's reveal, and dies of a timeout."""

    def __next__(self) -> MessageProxy | None:
        key = f"{self.broker.namespace}:{self.queue_name}"
        try:
            # Moving the first item to where it already is waits for one without taking it.
            if self.message_cache or self.broker.client.blmove(
                key, key, BLOCK_SECONDS, "LEFT", "LEFT"
            ):
                self.misses = 0
                message: MessageProxy | None = super().__next__()  # type: ignore[no-untyped-call]
                return message
        except STORE_ERRORS as error:
            self.broker.failures.append(error)
            raise ConnectionClosed(error) from None  # type: ignore[no-untyped-call]
        return None


class TimerBroker(RedisBroker):
    """It has no retries and no maintenance, which would run KEYS: a lost timer is sent again."""

    def __init__(self, store: Store) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            client=store.redis, namespace=store.keys.dramatiq, middleware=[], maintenance_chance=0
        )
        self.failures: deque[Exception] = deque(maxlen=1)
        """The latest error in one of dramatiq's threads, for the role's own loop to raise."""
        # The broker would otherwise probe for this with a keyless script, which a Cluster refuses.
        type(self)._max_unpack_size_val = 1000  # type: ignore[assignment]

    @property
    def consumer_class(self) -> Any:
        return BlockingConsumer

    def backlog(self) -> int:
        return int(self.client.llen(f"{self.namespace}:{QUEUE}"))
