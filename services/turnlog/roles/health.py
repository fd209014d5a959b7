"""How a role's loops are doing, and what a loop does after an error."""

import threading
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from turnlog.runtime.clock import ServerClock
from turnlog.runtime.logs import log, whereabouts
from turnlog.runtime.metrics import STALLED, STALLED_SECONDS
from turnlog.store.errors import (
    STORE_ERRORS,
    ArchiveAwayError,
    ReplacedError,
    ReplicasAwayError,
    cause_of,
    is_transient,
)

RETRY_SECONDS = 0.2
RECOVERY_SECONDS = 5.0
"""How long a loop must go without failing before its role is healthy again."""


class Failure(NamedTuple):
    cause: str
    until: float


class Health:
    def __init__(self, role: str, clock: ServerClock) -> None:
        self._role = role
        self._clock = clock
        self.fatal: ReplacedError | None = None
        """Why the process must stop, if it must."""
        self.is_closing = False
        """If so, an errand that is still under way loses its connection, which is no fault."""
        self.interrupted = 0
        """When a loop last failed, by the server's clock."""
        self._turned: dict[Hashable, float] = {}
        """When each loop last ended a turn without a failure. Waiting for the server is none."""
        self._returned: dict[Hashable, float] = {}
        """When each loop last ended a turn in any way."""
        self._waiting: dict[Hashable, Exception] = {}
        self._failures: dict[Hashable, Failure] = {}
        self._lock = threading.Lock()

    def watch(self, loops: Iterable[Hashable]) -> None:
        """From now on, the role has stalled if one of these loops stops turning."""
        self._turned = dict.fromkeys(loops, self._clock.elapsed())
        self._returned = dict(self._turned)

    def problem(self) -> str | None:
        """Why the role is unhealthy, if it is. Waiting for the primary is healthy."""
        if self._is_overdue(self._returned):
            return f"a loop {STALLED}"
        if failures := list(self._failures.values()):
            return failures[0].cause
        for error in list(self._waiting.values()):
            if isinstance(error, ReplicasAwayError):
                return f"commands wait, because {error}"
        return None

    def stalled(self) -> bool:
        """Whether a loop has long got nothing done, because it hangs or because it fails."""
        return self._is_overdue(self._turned)

    def working(self) -> bool:
        return not self._waiting and self.problem() is None

    def turned(self, loop: Hashable) -> None:
        self._note(loop, self._turned, self._returned)
        if loop in self._waiting:
            with self._lock:
                self._waiting.pop(loop, None)
                if not self._waiting:
                    log.info("the server is back", role=self._role)
        if (failure := self._failures.get(loop)) and self._clock.elapsed() > failure.until:
            del self._failures[loop]
            log.info("a loop has recovered", role=self._role)

    def failed(self, loop: Hashable, error: Exception) -> float:
        """Say what is wrong, once, and return the seconds to wait before trying again."""
        if self.is_closing:
            return 0
        self.interrupted = self._clock.now()
        self._note(loop, self._returned)
        with self._lock:
            if isinstance(error, ReplacedError):
                self.fatal = error
            elif is_transient(error):
                if not self._waiting:
                    what = "archive" if isinstance(error, ArchiveAwayError) else "server"
                    log.warning(f"waiting for the {what}", role=self._role, cause=cause_of(error))
                self._waiting[loop] = error
                self._note(loop, self._turned)
                return RETRY_SECONDS
            else:
                cause = cause_of(error) if isinstance(error, STORE_ERRORS) else whereabouts(error)
                if all(each.cause != cause for each in list(self._failures.values())):
                    log.error("a loop failed: the role is unhealthy", role=self._role, cause=cause)
                self._failures[loop] = Failure(cause, self._clock.elapsed() + RECOVERY_SECONDS)
        return 1.0

    def _note(self, loop: Hashable, *records: dict[Hashable, float]) -> None:
        for times in records:
            if loop in times:
                times[loop] = self._clock.elapsed()

    def _is_overdue(self, times: dict[Hashable, float]) -> bool:
        now = self._clock.elapsed()
        return any(now - at > STALLED_SECONDS for at in times.values())
