"""The outbox: all that a commit has to tell others.

On one server with no replica to wait for, the commit itself sends its messages. Otherwise it stores
them, and they are sent after it, by the partition's next owner if need be: on a Cluster because
replies and results are in other slots, and with replicas because the commit is not yet safe.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.protocol.intake import Entry
from turnlog.store.server.database import Database
from turnlog.store.server.keys import Keys
from turnlog.store.server.replication import Replication
from turnlog.store.server.scripts import Argument, Transaction
from turnlog.store.server.wire import Wire

MAX_REPLIES = 50_000
REPLY_MS = 3600 * 1000
MAX_OTHERS = 10_000
"""Dead letters, or commands that were passed on."""


class Messages:
    """What one commit, or one answer to a query, has to send."""

    def __init__(self, names: Keys) -> None:
        self._names = names
        self.streams: dict[str, list[bytes]] = defaultdict(list)
        """Replies, dead letters, and commands that are passed on to the query side."""
        self.results: dict[str, bytes] = {}
        """By match."""
        self.feed: list[bytes] = []
        self.feed_limit = 0
        self.updates: list[tuple[str, bytes]] = []
        """Each with its channel. They are never stored."""

    def reply(self, reply_to: str, body: bytes) -> None:
        self.streams[self._names.replies(reply_to)].append(body)

    def pass_on(self, why: str, command: bytes) -> None:
        self.streams[self._names.passed_on(why)].append(command)

    def dead_letter(self, body: bytes) -> None:
        self.streams[self._names.dead].append(body)


class Held(msgspec.Struct):
    """A commit's messages, which have been stored but not sent."""

    partition: int
    lease: str
    cursor: bytes
    messages: Messages


class Outbox:
    def __init__(self, database: Database, replication: Replication) -> None:
        self._database = database
        self._replication = replication

    def messages(self) -> Messages:
        return Messages(self._database.keys)

    def send(self, messages: Messages) -> None:
        """Send replies and dead letters that belong to no commit."""
        calls = []
        for stream, bodies in messages.streams.items():
            self._post(transaction := Transaction(), stream, bodies)
            calls.append(transaction.call())
        self._database.run_all(calls)

    def replies(self, reply_to: str, after: bytes, wait_seconds: float = 0) -> list[Entry]:
        """For a role that sends commands of its own."""
        stream = self._database.keys.replies(reply_to)
        with Wire(self._database.redis) as wire:
            found = wire.read({stream: after}, 1000, int(1000 * wait_seconds) or None)
            if not found and wire.ask_all([("XRANGE", stream, after, "+", "COUNT", 1)]) == [[]]:
                # The stream has been started again, perhaps with lower ids than we have seen.
                found = wire.read({stream: b"0-0"}, 1000)
        return found.get(stream, [])

    def attach(self, transaction: Transaction, partition: int, messages: Messages) -> bool:
        """Make a commit carry its messages. If this is True, they must be released after it."""
        keys, waits = self._database.partitions[partition], self._replication.required
        if not (waits or self._database.cluster):
            self._replication.guard(transaction, partition)
            self._announce(transaction, partition, messages)
            return False
        streams, feed = map(msgspec.msgpack.encode, (messages.streams, messages.feed))
        transaction.write("HSET", keys.state, "outbox", streams, "feed", feed)
        transaction.write_all("HSET", keys.endings, _flat(messages.results))
        return True

    def release(self, held: Sequence[Held]) -> list[Any]:
        """Send stored messages once their commits are safe. Each gets its transaction's answer.

        A server that lacks the commit, or a lease that has gone, lets nothing out.
        """
        calls = []
        for each in held:
            keys, transaction = self._database.partitions[each.partition], Transaction()
            transaction.require(each.lease, "GET", keys.lease("worker"))
            transaction.require(each.cursor, "HGET", keys.state, "cursor")
            self._announce(transaction, each.partition, each.messages)
            transaction.write("HDEL", keys.state, "feed")
            if not self._database.cluster:
                transaction.write("HDEL", keys.state, "outbox")
                transaction.write("DEL", keys.endings)
            calls.append(transaction.call())
        answers = self._replication.confirm([each.partition for each in held], calls)
        for each, answer in zip(held, answers, strict=True):
            if self._database.cluster and not is_refusal(answer):
                self._send_to_other_slots(each)
        return answers

    def resend(self, partition: int, lease: str, feed_limit: int) -> bool:
        """Send what a partition's last owner may not have sent. False if the lease is not ours."""
        redis, keys = self._database.redis, self._database.partitions[partition]
        cursor, streams, feed = redis.hmget(keys.state, "cursor", "outbox", "feed")
        messages, endings = self.messages(), sorted(redis.hgetall(keys.endings).items())
        messages.streams = msgspec.msgpack.decode(streams) if streams else {}
        messages.feed, messages.feed_limit = (
            msgspec.msgpack.decode(feed) if feed else [],
            feed_limit,
        )
        messages.results = {match.decode(): body for match, body in endings}
        [answer] = self.release([Held(partition, lease, cursor or b"", messages)])
        return not is_refusal(answer)

    def _announce(self, transaction: Transaction, partition: int, messages: Messages) -> None:
        """Send all that a transaction in this partition can reach."""
        if messages.feed:
            feed = self._database.partitions[partition].feed
            transaction.write("POST", feed, messages.feed_limit, 0, *messages.feed)
        for channel, update in messages.updates:
            transaction.announce("PUSH", channel, update)
        if not self._database.cluster:
            for stream, bodies in messages.streams.items():
                self._post(transaction, stream, bodies)
            self._publish(transaction, messages.results)

    def _send_to_other_slots(self, held: Held) -> None:
        """Results go first, so that whoever has the reply to an ending finds its result."""
        if results := held.messages.results:
            self._publish(publication := Transaction(), results)
            self._database.apply(publication)
        self.send(held.messages)
        if results:
            self._replication.confirm_results()
            endings = self._database.partitions[held.partition].endings
            (removal := Transaction()).write_all("HDEL", endings, list(results))
            self._database.apply(removal)

    def _post(self, transaction: Transaction, stream: str, bodies: list[bytes]) -> None:
        is_reply = stream.startswith(self._database.keys.replies(""))
        limits = (MAX_REPLIES, REPLY_MS) if is_reply else (MAX_OTHERS, 0)
        transaction.write("POST", stream, *limits, *bodies)

    def _publish(self, transaction: Transaction, results: dict[str, bytes]) -> None:
        if results:
            names = self._database.keys
            published = transaction.key(names.published)
            transaction.write("POSTONCE", names.results, published, *_flat(results))


def is_refusal(answer: object) -> bool:
    """Whether a transaction answered with the number of a guard that failed."""
    return type(answer) is int and answer > 0


def _flat(results: dict[str, bytes]) -> list[Argument]:
    return [part for pair in results.items() for part in pair]
