"""Running a role: a thread for each of its loops. This is the only place where a role blocks."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from turnlog.roles.role import Loop, Role
from turnlog.runtime.logs import log
from turnlog.store.errors import STORE_ERRORS

STOP_SECONDS = 6


@contextmanager
def running(roles: Sequence[Role]) -> Iterator[None]:
    stopping, threads = threading.Event(), []
    for role in roles:
        role.health.watch(loops := [role.keep_leases, *role.loops()])
        threads += [_start(role, loop, stopping) for loop in loops]
        for errand in role.errands():
            _start(role, errand, stopping)
    try:
        yield
    finally:
        stopping.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
        for role in roles:
            role.health.is_closing = True
            try:
                role.close()
            except STORE_ERRORS:
                log.warning("stopped without handing over", role=role.name)


def _start(role: Role, loop: Loop, stopping: threading.Event) -> threading.Thread:
    thread = threading.Thread(target=_run, args=(role, loop, stopping), name=role.name, daemon=True)
    thread.start()
    return thread


def _run(role: Role, loop: Loop, stopping: threading.Event) -> None:
    while not (stopping.is_set() or role.health.fatal):
        seconds, for_work = role.turn(loop)
        try:
            if seconds > 0:
                (for_work or stopping.wait)(seconds)
        except Exception as error:
            stopping.wait(role.health.failed(loop, error))
