"""A role is a few loops, each in a thread, that wait out any outage."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar

from turnlog.runtime.logs import log, whereabouts
from turnlog.settings import Settings
from turnlog.store.connection import AWAY
from turnlog.store.store import Store

Turn = Callable[[], object]
"""One pass of a loop. It blocks for a fraction of a second at most."""

RETRY_SECONDS = 0.2
STALLED_SECONDS = 30.0


class Role(ABC):
    name: ClassVar[str]

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings
        self.stopping = threading.Event()
        self._turned: dict[Turn, float] = {}
        self._failing: set[Turn] = set()
        self._lock = threading.Lock()

    @abstractmethod
    def loops(self) -> Sequence[Turn]: ...

    def errands(self) -> Sequence[Turn]:
        """Loops that wait on something slow, and so have no bearing on health."""
        return ()

    def close(self) -> None:  # noqa: B027
        """Called once every loop has stopped."""

    def healthy(self) -> bool:
        """Whether every loop is still turning. Waiting for the server counts as turning."""
        return all(time.monotonic() - at < STALLED_SECONDS for at in self._turned.values())

    @contextmanager
    def running(self) -> Iterator[None]:
        self._turned = dict.fromkeys(self.loops(), time.monotonic())
        threads = [self._start(turn) for turn in self._turned]
        for errand in self.errands():
            self._start(errand)
        try:
            yield
        finally:
            self.stopping.set()
            deadline = time.monotonic() + 6
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))
            try:
                self.close()
            except AWAY:
                log.warning("stopped without handing over", role=self.name)

    def _start(self, turn: Turn) -> threading.Thread:
        thread = threading.Thread(target=self._loop, args=(turn,), name=self.name, daemon=True)
        thread.start()
        return thread

    def _loop(self, turn: Turn) -> None:
        while not self.stopping.is_set():
            try:
                turn()
            except AWAY as error:
                self._note(turn, error)
                self.stopping.wait(RETRY_SECONDS)
            except Exception as error:
                log.error("a loop failed", role=self.name, error=whereabouts(error))
                self.stopping.wait(1)
                continue
            else:
                if turn in self._failing:
                    self._note(turn, None)
            if turn in self._turned:
                self._turned[turn] = time.monotonic()

    def _note(self, turn: Turn, error: Exception | None) -> None:
        """Say once that the server is away, and once that it is back."""
        with self._lock:
            if error is None:
                self._failing.discard(turn)
                if not self._failing:
                    log.info("the server is back", role=self.name)
                return
            if not self._failing:
                log.warning("waiting for the server", role=self.name, cause=cause_of(error))
            self._failing.add(turn)


def cause_of(error: Exception) -> str:
    """A failed pipeline quotes its command, which may hold secrets, so only the end is kept."""
    return str(error).rpartition("caused error: ")[2][:200]
