"""Sending replies and dead letters, and publishing results."""

from collections.abc import Mapping, Sequence

from turnlog.store.keys import PartitionKeys
from turnlog.store.scripts import PUBLISH, Transaction
from turnlog.store.store import Store

MAX_REPLIES = 50_000
REPLY_MS = 3600 * 1000
MAX_DEAD = 10_000

Mail = dict[str, list[bytes]]
"""Bodies by the stream that they are for."""


def post(store: Store, transaction: Transaction, stream: str, bodies: Sequence[bytes]) -> None:
    limits = (MAX_DEAD, 0) if stream == store.keys.dead else (MAX_REPLIES, REPLY_MS)
    transaction.write("POST", stream, *limits, *bodies)


def deliver(store: Store, mail: Mapping[str, Sequence[bytes]]) -> None:
    calls = []
    for stream, bodies in mail.items():
        post(store, transaction := Transaction(), stream, bodies)
        calls.append(transaction.call())
    store.run_all(calls)


def publish(store: Store, endings: Sequence[tuple[PartitionKeys, Mapping[str, bytes]]]) -> None:
    """Move results from their partitions to the results stream. It is safe to repeat."""
    pairs = [part for _, results in endings for pair in results.items() for part in pair]
    if not pairs:
        return
    store.run(PUBLISH([store.keys.results, store.keys.published], *pairs))
    calls = []
    for keys, results in endings:
        if results:
            (removal := Transaction()).write_all("HDEL", keys.endings, list(results))
            calls.append(removal.call())
    store.run_all(calls)
