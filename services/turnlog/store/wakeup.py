"""Hearing at once that a commit has left work for a role. Polling catches what is missed."""

from typing import Any

from turnlog.store.server.database import Database

MAX_HEARD = 256
MAX_BOT_TURNS = 200


class Wakeup:
    def __init__(self, database: Database, role: str) -> None:
        self._redis = database.redis
        self._channel = database.keys.wake(role)
        self._listener: Any = None
        self._woken: set[int] = set()

    def wait(self, seconds: float) -> None:
        """Block until some partition has work."""
        try:
            if self._listener is None:
                self._listener = self._redis.pubsub()
                self._listener.subscribe(self._channel)
            for _ in range(MAX_HEARD):
                if not (message := self._listener.get_message(timeout=seconds)):
                    return
                if message["type"] == "message":
                    self._woken.add(int(message["data"]))
                seconds = 0
        except BaseException:
            self.close()
            raise

    def take(self) -> set[int]:
        """The partitions that have been heard from since the last call."""
        woken, self._woken = self._woken, set()
        return woken

    def close(self) -> None:
        listener, self._listener = self._listener, None
        if listener is not None:
            listener.close()


class BotTurns:
    """The matches in which a bot is being asked something."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def some(self, partition: int) -> list[str]:
        key = self._database.partitions[partition].bot_turns
        return [match.decode() for match in self._database.redis.srandmember(key, MAX_BOT_TURNS)]

    def wakeup(self) -> Wakeup:
        return Wakeup(self._database, "bots")
