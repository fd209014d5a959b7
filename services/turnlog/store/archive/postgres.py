"""Connections to PostgreSQL that give up on a server which hangs.

Such a server's machine still takes our packets, so no TCP timeout ends the wait. Nor would a limit
on a statement's time do, since some are rightly slow. So while a statement is unanswered, we check
now and then that the server still takes a new connection.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

import psycopg
from psycopg.errors import ConnectionTimeout

QUIET_SECONDS = 2
"""How long a statement goes unanswered between checks."""


class Server:
    def __init__(self) -> None:
        self._is_silent = False
        self._retrying = threading.Lock()

    def connect(self, _: object, __: object, arguments: Any, options: Any) -> "_Watched":
        """SQLAlchemy's `do_connect`."""

        def check() -> None:
            self._open(arguments, options).close()

        connection = self._open(arguments, options)
        connection.check = check
        return connection

    def _open(self, arguments: Any, options: Any) -> "_Watched":
        """While the server is silent, one thread waits for it, and the others fail at once."""
        if (is_retry := self._is_silent) and not self._retrying.acquire(blocking=False):
            raise ConnectionTimeout("it has stopped answering")
        is_silent = False
        try:
            return _Watched.connect(*arguments, **options)
        except ConnectionTimeout:
            is_silent = True
            raise
        finally:
            self._is_silent = is_silent
            if is_retry:
                self._retrying.release()


class _Watched(psycopg.Connection[Any]):
    check: Callable[[], None]

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        return super().wait(self._watching(gen), *arguments, **options)

    def _watching(self, steps: Any) -> Any:
        """psycopg resumes a statement when its socket is ready, and at intervals when it is not."""
        try:
            wanted, heard = next(steps), time.monotonic()
            while True:
                if not (ready := (yield wanted)) and time.monotonic() > heard + QUIET_SECONDS:
                    self._give_up_if_silent()
                    heard = time.monotonic()
                elif ready:
                    heard = time.monotonic()
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value

    def _give_up_if_silent(self) -> None:
        try:
            self.check()
        except ConnectionTimeout:
            self.pgconn.finish()
            raise
        except psycopg.OperationalError:
            pass  # A refusal, such as for too many connections, is an answer too.
