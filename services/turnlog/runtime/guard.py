"""Calling a game's code, which may come from any package and may never return."""

import contextlib
import ctypes
import functools
import signal
import threading
import time
from collections.abc import Iterator

GAME_SECONDS = 5.0
"""How long a game's code may take for one command or one view."""
LOG_SECONDS = 20.0
"""How long a game's code may take to fold or audit a whole log, or to choose a bot's move."""

_TICK_SECONDS = 0.25
_running: dict[int, "guarded"] = {}


class OverrunError(Exception):
    """A game's code did not return in time."""


class guarded:  # noqa: N801 - named like the standard library's context managers.
    """Within this block, whatever goes wrong comes out as an Exception.

    Python code that overruns is interrupted by OverrunError. I/O and further guarded blocks
    belong in an `unguarded` block within it.
    """

    __slots__ = ("left",)

    def __init__(self, seconds: float | None = None) -> None:
        self.left = seconds or GAME_SECONDS

    def __enter__(self) -> None:
        _start_watching()
        _running[threading.get_ident()] = self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        del _running[threading.get_ident()]
        if isinstance(error, SystemExit):
            raise RuntimeError("a game tried to end the process").with_traceback(
                error.__traceback__
            )


@contextlib.contextmanager
def unguarded() -> Iterator[None]:
    """Stop the guard's watch while a game waits for the store, whose slowness is not its fault."""
    block = _running.pop(thread := threading.get_ident(), None)
    try:
        yield
    finally:
        if block:
            _running[thread] = block


def interrupt_waits() -> bool:
    """Let `guarded` also interrupt this thread in a sleep, a lock or a socket call, if it can.

    That takes a signal, which Python handles only on the main thread. Returns whether this is it.
    """
    if is_main := threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGURG, lambda *_: None)
    return is_main


@functools.cache
def _start_watching() -> None:
    threading.Thread(target=_watch, name="guard", daemon=True).start()


def _watch() -> None:
    """Interrupt blocks that overrun. Counting ticks spares a game if the process was frozen."""
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    while True:
        time.sleep(_TICK_SECONDS)
        for thread, block in _running.copy().items():
            block.left -= _TICK_SECONDS
            if block.left < 0 and _running.get(thread) is block:
                interrupt(ctypes.c_ulong(thread), ctypes.py_object(OverrunError))
                if thread == threading.main_thread().ident:
                    signal.pthread_kill(thread, signal.SIGURG)  # By default it is ignored.
