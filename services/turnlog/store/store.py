"""All that is stored for one installation, behind one small interface for each kind of thing."""

from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Place
from turnlog.store.archive import Archive
from turnlog.store.archive.link import Link
from turnlog.store.errors import Mending
from turnlog.store.gateway_state import Origins
from turnlog.store.leases import Leases
from turnlog.store.logs.changes import Changes
from turnlog.store.logs.commits import Commits
from turnlog.store.logs.event_store import EventStore
from turnlog.store.logs.outbox import Outbox
from turnlog.store.logs.resting import Resting
from turnlog.store.packs import Packs
from turnlog.store.players import Players
from turnlog.store.queues.command_queue import CommandQueue
from turnlog.store.queues.listeners import Listeners
from turnlog.store.queues.query_queue import QueryQueue
from turnlog.store.queues.results import ResultStream
from turnlog.store.queues.timers import Timers
from turnlog.store.queues.wakeup import BotTurns
from turnlog.store.seal_keys import SealKeys
from turnlog.store.server.database import Database
from turnlog.store.server.keys import partition_of
from turnlog.store.server.replication import Replication
from turnlog.store.set_aside import SetAside


class Store:
    def __init__(
        self,
        url: str,
        namespace: str,
        *,
        clock: ServerClock | None = None,
        partitions: int | None = None,
        archive: Place | None = None,
        mending: Mending | None = None,
    ) -> None:
        """A role gives a number of `partitions`, with which a new installation is set up.

        Without a place for the `archive`, the store uses the address that Redis has.
        """
        self.url = url
        self.namespace = namespace
        self.clock = clock or ServerClock()
        self.database = database = Database(url, namespace, self.clock, partitions, mending)
        """For the store's own operations."""
        self.partitions = range(len(database.partitions))
        self.replication = Replication(database)
        self.archive = Archive(Link(database, self.replication, archive, bool(partitions)))
        self.outbox = Outbox(database, self.replication)
        self.packs = Packs(database)
        self.events = EventStore(database, self.packs, self.archive)
        self.commits = Commits(database, self.outbox)
        self.changes = Changes(database)
        self.resting = Resting(database, self.archive)
        self.results = ResultStream(database)
        self.listeners = Listeners(database)
        self.commands = CommandQueue(database)
        self.queries = QueryQueue(database, database.keys.queries)
        self.passed_on = {
            why: QueryQueue(database, database.keys.passed_on(why))
            for why in ("history", "archived", "waking")
        }
        """What workers have left to the query side. A slow archive delays no history."""
        self.timers = Timers(database)
        self.bot_turns = BotTurns(database)
        self.origins = Origins(database)
        self.leases = Leases(database)
        self.seal_keys = SealKeys(database)
        self.players = Players(database, self.events)
        self.set_aside = SetAside(database)

    def partition_of(self, match: str) -> int:
        return partition_of(match, len(self.partitions))

    def confirm(self) -> None:
        """Raises ReplacedError if this process must not go on with what Redis now holds."""
        self.database.confirm()
        self.archive.link.confirm()

    def close(self) -> None:
        self.archive.link.close()
        self.database.redis.close()
