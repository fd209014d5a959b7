"""A dramatiq broker whose queue is one list, so that a Cluster can move it while it is in use.

dramatiq's own Redis broker writes keys that it does not declare, which breaks such a move. This one
has no delays, retries or acknowledgements, because its users send again whatever was not done.
"""

import math
from typing import Any

from dramatiq import Broker, Message

from turnlog.store.server.database import Database


class ListBroker(Broker):
    """Each name has a list of its own, so one's backlog delays no other's."""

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
