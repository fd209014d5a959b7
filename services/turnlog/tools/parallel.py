"""Spreading independent work over every core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

A = TypeVar("A")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when the parent does, even if it is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def in_parallel(work: Callable[[A], R], items: Sequence[A]) -> Iterator[R]:
    """Yield `work` of each item, in order. It runs in fresh processes, so it must be importable."""
    workers = min(cores(), len(items))
    if workers < 2:
        yield from map(work, items)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _follow_parent)
    try:
        yield from pool.map(work, items, chunksize=max(1, min(32, len(items) // (20 * workers))))
    finally:
        pool.shutdown(cancel_futures=True)
