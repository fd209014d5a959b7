"""Starting processes that cannot outlive us."""

import contextlib
import ctypes
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

_SET_PARENT_DEATH_SIGNAL = 1


def spawn(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """It gets its own session, so that on Ctrl-C we stop our children in the right order."""
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        options["preexec_fn"] = lambda: prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGTERM)
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)


def stop(children: Sequence[subprocess.Popen[bytes]], seconds: float = 10) -> None:
    for child in children:
        child.terminate()
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(seconds)
        child.kill()
        child.wait()
