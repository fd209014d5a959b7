"""A stream of the query side's requests. They change nothing, so a consumer group shares them."""

from redis import ResponseError

from turnlog.protocol.intake import Entry
from turnlog.runtime.clock import STEP_MS
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction
from turnlog.store.server.wire import entries

GROUP = "projectors"
ABANDONED_MS = 3000


class QueryQueue:
    def __init__(self, database: Database, stream: str) -> None:
        self._database = database
        self.stream = stream

    def length(self) -> int:
        return int(self._database.redis.xlen(self.stream))

    def take(self, consumer: str, wait_seconds: float = 0) -> Entry | None:
        """The next query that nobody has taken."""
        block = int(1000 * wait_seconds) or None
        try:
            found = self._database.redis.xreadgroup(GROUP, consumer, {self.stream: ">"}, 1, block)
        except ResponseError as error:
            return self._create_group(error)
        return next(iter(entries(found).get(self.stream, ())), None)

    def take_abandoned(self, consumer: str) -> Entry | None:
        """A query that was taken a while ago and is still unanswered."""
        try:
            found = self._database.redis.xautoclaim(
                self.stream, GROUP, consumer, ABANDONED_MS, count=1
            )
        except ResponseError as error:
            return self._create_group(error)
        return next(iter(entries({b"": found[1]})[""]), None)

    def finish(self, entry: Entry) -> None:
        removal = Transaction()
        removal.write("XDEL", self.stream, entry.id)
        removal.write("XACK", self.stream, GROUP, entry.id)
        self._database.apply(removal)
        if entry.stamp > self._database.clock.now() + STEP_MS:
            # After the greatest id that there is, the stream would take no more queries.
            (fresh_start := Transaction()).require(0, "XLEN", self.stream)
            fresh_start.write("DEL", self.stream)
            self._database.apply(fresh_start)

    def leave(self, consumer: str) -> None:
        """Take an idle consumer's name out of the group, where it would stay for ever."""
        redis = self._database.redis
        try:
            if not redis.xpending_range(self.stream, GROUP, "-", "+", 1, consumer):
                redis.xgroup_delconsumer(self.stream, GROUP, consumer)
        except ResponseError as error:
            self._create_group(error)

    def _create_group(self, error: ResponseError) -> Entry | None:
        """Create the consumer group if the error says that it is missing. Raise any other error."""
        if not str(error).startswith(("NOGROUP", "UNBLOCKED")):
            raise error
        try:
            self._database.redis.xgroup_create(self.stream, GROUP, "0", mkstream=True)
        except ResponseError as again:
            if not str(again).startswith("BUSYGROUP"):  # Another projector was first.
                raise
        return None
