"""Tuning Python's garbage collector."""

import asyncio
import gc
import itertools

FULL_COLLECTION_SECONDS = 3600


def tune_collector() -> None:
    """Collect garbage less often, since cached matches are long-lived objects with few cycles."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)


async def collect_in_small_steps() -> None:
    """Collect young objects every second, and all of them now and then.

    Python collects only when objects have grown in number. While new sockets and matches merely
    replace old ones, the young pile up, and collecting them at last is a long stop.
    """
    for second in itertools.count(1):
        await asyncio.sleep(1)
        gc.collect(1 if second % FULL_COLLECTION_SECONDS else 2)
