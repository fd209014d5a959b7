"""A role is a few loops, each in a thread, that wait out any outage."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from turnlog.runtime.logs import log, whereabouts
from turnlog.runtime.settings import Settings
from turnlog.store.errors import STORE_ERRORS, cause_of, is_transient
from turnlog.store.store import ReplacedError, Store

Turn = Callable[[], object]
"""One pass of a loop. It blocks for a fraction of a second at most."""

RETRY_SECONDS = 0.2
STALLED_SECONDS = 30.0
RECOVERY_SECONDS = 5.0
"""How long a loop must go without failing before its role is healthy again."""


class Failure(NamedTuple):
    cause: str
    until: float


class Role(ABC):
    name: ClassVar[str]

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings
        self.stopping = threading.Event()
        self.fatal: ReplacedError | None = None
        """Why the role stopped by itself, if it did."""
        self.interrupted = 0
        """When one of its loops last failed, by the server's clock."""
        self._failures: dict[Turn, Failure] = {}
        self._turned: dict[Turn, float] = {}
        self._waiting: set[Turn] = set()
        self._lock = threading.Lock()

    @abstractmethod
    def loops(self) -> Sequence[Turn]: ...

    def errands(self) -> Sequence[Turn]:
        """Loops that wait on something slow, and so have no bearing on health."""
        return ()

    def close(self) -> None:  # noqa: B027
        """Called once every loop has stopped."""

    def healthy(self) -> bool:
        return self.problem() is None

    def problem(self) -> str | None:
        """Why the role is unhealthy, if it is. Waiting for the server is healthy."""
        if failures := list(self._failures.values()):
            return failures[0].cause
        return "a loop has stalled" if self.stalled() else None

    def stalled(self) -> bool:
        return any(time.monotonic() - at > STALLED_SECONDS for at in self._turned.values())

    def working(self) -> bool:
        return not self._waiting and self.healthy()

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
            except STORE_ERRORS:
                log.warning("stopped without handing over", role=self.name)

    def _start(self, turn: Turn) -> threading.Thread:
        thread = threading.Thread(target=self._loop, args=(turn,), name=self.name, daemon=True)
        thread.start()
        return thread

    def _loop(self, turn: Turn) -> None:
        while not self.stopping.is_set():
            try:
                turn()
            except ReplacedError as error:
                self.fatal = error
                self.stopping.set()
            except Exception as error:
                self.interrupted = self.store.now()
                if not is_transient(error):
                    self._fail(turn, error)
                    self.stopping.wait(1)
                    continue
                self._note(turn, error)
                self.stopping.wait(RETRY_SECONDS)
            else:
                if turn in self._waiting:
                    self._note(turn, None)
                if (failure := self._failures.get(turn)) and time.monotonic() > failure.until:
                    del self._failures[turn]
                    log.info("a loop has recovered", role=self.name)
            if turn in self._turned:
                self._turned[turn] = time.monotonic()

    def _fail(self, turn: Turn, error: Exception) -> None:
        """Say why once, and not at every try."""
        cause = cause_of(error) if isinstance(error, STORE_ERRORS) else whereabouts(error)
        if all(each.cause != cause for each in list(self._failures.values())):
            log.error("a loop failed, and the role is unhealthy", role=self.name, cause=cause)
        self._failures[turn] = Failure(cause, time.monotonic() + RECOVERY_SECONDS)

    def _note(self, turn: Turn, error: Exception | None) -> None:
        """Say once that the server is away, and once that it is back."""
        with self._lock:
            if error is None:
                self._waiting.discard(turn)
                if not self._waiting:
                    log.info("the server is back", role=self.name)
                return
            if not self._waiting:
                log.warning("waiting for the server", role=self.name, cause=cause_of(error))
            self._waiting.add(turn)
