"""All that is stored for one installation, behind one small interface for each kind of thing."""

from turnlog.runtime.clock import ServerClock
from turnlog.store.gateway_state import Origins
from turnlog.store.leases import Leases
from turnlog.store.logs.changes import Changes
from turnlog.store.logs.commits import Commits
from turnlog.store.logs.endings import Endings
from turnlog.store.logs.event_store import EventStore
from turnlog.store.logs.outbox import Outbox
from turnlog.store.logs.voids import Voids
from turnlog.store.operations.erasure import Erasure
from turnlog.store.operations.repartition import Repartition
from turnlog.store.operations.set_aside import SetAside
from turnlog.store.operations.status import Status, status_of
from turnlog.store.packs import Packs
from turnlog.store.players import Players
from turnlog.store.queues.command_queue import CommandQueue
from turnlog.store.queues.listeners import Listeners
from turnlog.store.queues.query_queue import QueryQueue
from turnlog.store.queues.timers import Timers
from turnlog.store.queues.wakeup import BotTurns
from turnlog.store.reads.ratings import RatingStore
from turnlog.store.reads.read_models import ReadModels
from turnlog.store.seal_keys import SealKeys
from turnlog.store.server.database import Database
from turnlog.store.server.keys import partition_of
from turnlog.store.server.replication import Replication


class Store:
    def __init__(
        self,
        url: str,
        namespace: str,
        *,
        clock: ServerClock | None = None,
        partitions: int | None = None,
        archive: str | None = None,
        half_moved: bool = False,
    ) -> None:
        """Given a number of `partitions`, this sets up a new installation if it finds none.

        `archive` is where to look first for an archived match. Only a repartition may open a
        store that is `half_moved`.
        """
        self.url = url
        self.namespace = namespace
        self.clock = clock or ServerClock()
        self._database = database = Database(url, namespace, self.clock, partitions, half_moved)
        self.partitions = range(len(database.partitions))
        self.do_apart = database.do_apart
        self.keep_time = database.keep_time
        self.replication = Replication(database)
        self.outbox = Outbox(database, self.replication)
        self.packs = Packs(database)
        self.events = EventStore(database, self.packs, archive)
        self.commits = Commits(database, self.outbox)
        self.changes = Changes(database)
        self.endings = Endings(database)
        self.listeners = Listeners(database)
        self.commands = CommandQueue(database)
        self.queries = QueryQueue(database, database.keys.queries)
        self.passed_on = {
            why: QueryQueue(database, database.keys.passed_on(why))
            for why in ("history", "archived")
        }
        """Commands that workers have left to the query side. A slow archive delays no history."""
        self.timers = Timers(database)
        self.bot_turns = BotTurns(database)
        self.origins = Origins(database)
        self.leases = Leases(database)
        self.read_models = ReadModels(database)
        self.ratings = RatingStore(database)
        self.voids = Voids(database)
        self.seal_keys = SealKeys(database)
        self.players = Players(database)
        self.erasure = Erasure(database)
        self.set_aside = SetAside(database)

    def partition_of(self, match: str) -> int:
        return partition_of(match, len(self.partitions))

    def confirm(self) -> None:
        """Raises ReplacedError if the server now holds an installation of another shape."""
        self._database.confirm()

    def repartition(self, count: int) -> Repartition:
        return Repartition(self._database, count)

    def status(self) -> Status:
        return status_of(self._database, self.set_aside, self.replication)

    def close(self) -> None:
        self._database.redis.close()
