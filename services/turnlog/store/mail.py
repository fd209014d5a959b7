"""Sending replies and dead letters, and publishing results."""

from collections.abc import Mapping, Sequence

from turnlog.store.keys import PartitionKeys
from turnlog.store.scripts import DELIVER, PUBLISH
from turnlog.store.store import Store

MOST_REPLIES = 50_000
REPLY_MS = 3600 * 1000
MOST_DEAD = 10_000

Mail = dict[str, list[bytes]]
"""Bodies by the stream that they are for."""


def deliver(store: Store, mail: Mapping[str, Sequence[bytes]]) -> None:
    dead = store.keys.dead
    store.run_all(
        [
            DELIVER(
                [stream], *((MOST_DEAD, 0) if stream == dead else (MOST_REPLIES, REPLY_MS)), *bodies
            )
            for stream, bodies in mail.items()
        ]
    )


def publish(store: Store, endings: Sequence[tuple[PartitionKeys, Mapping[str, bytes]]]) -> None:
    """Move results from their partitions to the results stream. It is safe to repeat."""
    pairs = [part for _, results in endings for pair in results.items() for part in pair]
    if not pairs:
        return
    store.run(PUBLISH([store.keys.results, store.keys.published], *pairs))
    pipeline = store.pipeline()
    for keys, results in endings:
        if results:
            pipeline.hdel(keys.endings, *results)
    pipeline.execute()
