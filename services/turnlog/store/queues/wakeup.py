"""Hearing at once that a commit has left work for a role. Polling catches what is missed."""

from typing import Any

from turnlog.store.errors import boundary
from turnlog.store.server.database import Database

MAX_HEARD = 256
MAX_BOT_TURNS = 200
QUIET_SECONDS = 2.0


class Wakeup:
    def __init__(self, database: Database, role: str) -> None:
        self._redis = database.redis
        self._channel = database.keys.wake(role)
        self._listener: Any = None
        self._woken: set[int] = set()
        self._quiet_seconds = 0.0
        self._pinged = False

    def wait(self, seconds: float) -> None:
        """Block until some partition has work."""
        try:
            with boundary:
                self._listen(seconds)
        except BaseException:
            self.close()
            raise

    def _listen(self, seconds: float) -> None:
        if self._listener is None:
            self._listener = self._redis.pubsub()
            self._listener.subscribe(self._channel)
        for _ in range(MAX_HEARD):
            if not (message := self._listener.get_message(timeout=seconds)):
                self._note_quiet(seconds)
                return
            if message["type"] == "message":
                self._woken.add(int(message["data"]))
            seconds = self._quiet_seconds = 0
            self._pinged = False

    def _note_quiet(self, seconds: float) -> None:
        """Leave a server that does not answer a ping: it may have frozen and been replaced."""
        self._quiet_seconds += seconds
        if self._quiet_seconds > QUIET_SECONDS:
            if self._pinged:
                self.close()
            else:
                self._listener.ping()
            self._quiet_seconds, self._pinged = 0, not self._pinged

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
