"""The outbox: replies, dead letters and results, on their way to streams outside their partition.

On one server they are written by the commit itself. On a Cluster those streams are in other slots,
so the commit stores the messages and they are sent after it, by the next owner if need be.
"""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from turnlog.store.server.database import Database
from turnlog.store.server.keys import PartitionKeys
from turnlog.store.server.scripts import Argument, Transaction

MAX_REPLIES = 50_000
REPLY_MS = 3600 * 1000
MAX_DEAD_LETTERS = 10_000

_Bodies = dict[str, list[bytes]]


class Messages:
    """What one commit, or one answer to a query, has to send."""

    def __init__(self) -> None:
        self.replies: _Bodies = defaultdict(list)
        """By the sender's `reply_to`."""
        self.dead_letters: list[bytes] = []
        self.results: dict[str, bytes] = {}
        """By match."""


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def send(self, messages: Messages) -> None:
        """Send replies and dead letters that belong to no commit."""
        self._post_all(self._by_stream(messages))

    def attach(self, transaction: Transaction, keys: PartitionKeys, messages: Messages) -> None:
        """Make a commit carry its messages. Once it is applied, call `send_attached`."""
        results = _flat(messages.results)
        if self._database.cluster:
            stored = msgspec.msgpack.encode(self._by_stream(messages))
            transaction.write("HSET", keys.state, "outbox", stored)
            transaction.write_all("HSET", keys.endings, results)
            return
        for stream, bodies in self._by_stream(messages).items():
            self._post(transaction, stream, bodies)
        self._publish(transaction, results)

    def send_attached(self, committed: Iterable[tuple[PartitionKeys, Messages]]) -> None:
        if self._database.cluster:
            for keys, messages in committed:
                self.send(messages)
                self._send_results(keys, messages.results)

    def resend(self, partition: int) -> None:
        """Send what a partition's last owner committed, and may not have sent."""
        redis, keys = self._database.redis, self._database.partitions[partition]
        if stored := redis.hget(keys.state, "outbox"):
            self._post_all(msgspec.msgpack.decode(stored, type=_Bodies))
        endings = redis.hgetall(keys.endings)
        self._send_results(keys, {match.decode(): body for match, body in endings.items()})

    def _by_stream(self, messages: Messages) -> _Bodies:
        names = self._database.keys
        streams = {names.replies(name): bodies for name, bodies in messages.replies.items()}
        return streams | {names.dead: messages.dead_letters} if messages.dead_letters else streams

    def _post(self, transaction: Transaction, stream: str, bodies: list[bytes]) -> None:
        is_dead = stream == self._database.keys.dead
        limits = (MAX_DEAD_LETTERS, 0) if is_dead else (MAX_REPLIES, REPLY_MS)
        transaction.write("POST", stream, *limits, *bodies)

    def _post_all(self, streams: _Bodies) -> None:
        calls = []
        for stream, bodies in streams.items():
            self._post(transaction := Transaction(), stream, bodies)
            calls.append(transaction.call())
        self._database.run_all(calls)

    def _publish(self, transaction: Transaction, results: list[Argument]) -> None:
        if results:
            names = self._database.keys
            transaction.write("POSTONCE", names.results, transaction.key(names.published), *results)

    def _send_results(self, keys: PartitionKeys, results: dict[str, bytes]) -> None:
        if results:
            self._publish(publication := Transaction(), _flat(results))
            self._database.apply(publication)
            (removal := Transaction()).write_all("HDEL", keys.endings, list(results))
            self._database.apply(removal)


def _flat(results: dict[str, bytes]) -> list[Argument]:
    return [part for pair in results.items() for part in pair]
