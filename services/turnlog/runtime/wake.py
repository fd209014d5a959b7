"""Hearing at once that a commit has left work for a role. Polling catches what is missed."""

from typing import Any

from turnlog.store.store import Store


class Bell:
    def __init__(self, store: Store, role: str) -> None:
        self._store = store
        self._channel = store.keys.wake(role)
        self._listener: Any = None

    def wait(self, seconds: float) -> set[int]:
        """The partitions that rang."""
        try:
            if self._listener is None:
                self._listener = self._store.redis.pubsub()
                self._listener.subscribe(self._channel)
            rung: set[int] = set()
            while len(rung) < 64 and (message := self._listener.get_message(timeout=seconds)):
                if message["type"] == "message":
                    rung.add(int(message["data"]))
                seconds = 0
        except BaseException:
            self.close()
            raise
        return rung

    def close(self) -> None:
        listener, self._listener = self._listener, None
        if listener is not None:
            listener.close()
