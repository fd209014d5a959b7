"""What is kept beside players' logs: notes, seeks, attendance and the matchmaker's work."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

import msgspec

from turnlog.store.logs.event_store import EventStore
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import CHANGES, Call, Transaction
from turnlog_domain.kernel.log.canonical import canonical, digest
from turnlog_domain.players.aggregate import PLAYER, stream_of
from turnlog_domain.players.attendance import SLOW_HOLD_MS, Attendance, Change, Entry
from turnlog_domain.players.names import shown
from turnlog_domain.players.notes import name_in
from turnlog_domain.players.pairing import Pairing, Waiting

PAGE = 500

TaskQueue = Literal["pairing", "settling", "tournaments"]
"""Each has a loop of its own, so that one that waits for the archive holds up no other."""
TASK_QUEUES: tuple[TaskQueue, ...] = get_args(TaskQueue)

waiting_in = msgspec.json.Decoder(Waiting).decode
_pairing = msgspec.json.Decoder(Pairing).decode
_entry = msgspec.json.Decoder(Entry).decode


class Task(NamedTuple):
    """Something that the matchmaker has to do for an aggregate. `match` is its id, of any kind."""

    kind: str
    match: str

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.match}"


class Later(NamedTuple):
    kind: str
    at: int


def _field(entry: Entry) -> str:
    return f"{entry.match} {entry.player}"


class Players:
    def __init__(self, database: Database, events: EventStore) -> None:
        self._database = database
        self._events = events

    def names(self, players: Sequence[str]) -> dict[str, str]:
        notes = self._events.notes([stream_of(player) for player in players])
        named = ((stream.removeprefix(PLAYER), name_in(note)) for stream, note in notes.items())
        return {player: name for player, name in named if name and shown(name)}

    def drop_snapshot(self, player: str) -> None:
        self._database.redis.unlink(
            self._database.keys_of(name := stream_of(player)).snapshot(name)
        )

    def new_seeks(self, after: dict[int, int]) -> list[Waiting]:
        """A page of each partition's seeks that came or were renewed. It moves `after` on."""
        partitions = ((self._database.partitions[number], at) for number, at in after.items())
        calls = [CHANGES([keys.seeks, keys.heads], at, PAGE) for keys, at in partitions]
        found: list[Waiting] = []
        for number, page in zip(list(after), self._database.run_all(calls), strict=True):
            found += (waiting_in(record) for record, *_ in page)
            after[number] = int(float(page[-1][1])) if page else after[number]
        return found

    def still_waiting(self, seeks: Sequence[Waiting]) -> list[bool]:
        keys = (self._database.keys_of(stream_of(each.player)).seeks for each in seeks)
        reads = [("ZSCORE", key, canonical(each)) for key, each in zip(keys, seeks, strict=True)]
        return [score is not None for score in self._database.ask_all(reads)]

    def begin(self, pairings: Iterable[Pairing], holds: Iterable[Change]) -> None:
        """Record pairings before anything is sent for them, so that a successor finishes them."""
        calls = []
        for pairing in pairings:
            note, keys = Transaction(), self._database.keys_of(pairing.match)
            note.write("HSETNX", keys.pairings, pairing.match, canonical(pairing))
            note.write("ZADD", keys.tasks("pairing"), 0, Task("create", pairing.match).name)
            calls.append(note.call())
        self._database.run_all(calls + [self._writing("HSETNX", *each) for each in holds])

    def attendance(self, records: Iterable[str]) -> Attendance:
        """Read some records, and drop what has expired in them."""
        names, now = sorted(set(records)), self._database.clock.now()
        stored = self._database.ask_all([("HVALS", self._record(name)) for name in names])
        found = {n: sorted(each or ()) for n, each in zip(names, stored, strict=True)}
        entries = {name: list(map(_entry, each)) for name, each in found.items()}
        self.amend([], [(n, e) for n, each in entries.items() for e in each if e.expires <= now])
        return Attendance(entries, now)

    def amend(self, written: Iterable[Change], dropped: Iterable[Change]) -> None:
        """Change entries in records of attendance."""
        calls = [self._writing("HSET", *each) for each in written]
        for record, entry in dropped:
            (change := Transaction()).write("HDEL", self._record(record), _field(entry))
            calls.append(change.call())
        self._database.run_all(calls)

    def _writing(self, command: str, record: str, entry: Entry) -> Call:
        change, key = Transaction(), self._record(record)
        change.write(command, key, _field(entry), canonical(entry))
        change.write("PEXPIRE", key, SLOW_HOLD_MS)
        return change.call()

    def _record(self, name: str) -> str:
        """The digest keeps a player's id from being read as a hash tag."""
        return self._database.keys.attendance(digest(name)[:24])

    def pairing(self, match: str) -> Pairing | None:
        record = self._database.redis.hget(self._database.keys_of(match).pairings, match)
        return _pairing(record) if record else None

    def is_unsettled(self, match: str) -> bool:
        key_of = self._database.keys_of(match).tasks
        tasks = {"settling": ("end", "void"), "tournaments": ("result", "voided")}
        reads = [("ZSCORE", key_of(q), Task(k, match).name) for q in tasks for k in tasks[q]]
        return any(score is not None for score in self._database.ask_all(reads))

    def add_tasks(self, queue: TaskQueue, tasks: Iterable[Task]) -> None:
        keys_of = self._database.keys_of
        self._database.ask_all([("ZADD", keys_of(t.match).tasks(queue), 0, t.name) for t in tasks])

    def due(self, queue: TaskQueue, partitions: Iterable[int], limit: int) -> list[Task]:
        """Up to `limit` from each partition. A task stays due until it is finished."""
        keys = (self._database.partitions[number].tasks(queue) for number in partitions)
        bounds = (0, self._database.clock.now(), "BYSCORE", "LIMIT", 0, limit)
        pages = self._database.ask_all([("ZRANGE", key, *bounds) for key in keys])
        return [Task(*name.decode().split("/")) for page in pages for name in page or ()]

    def finish(self, queue: TaskQueue, done: Mapping[Task, Later | None]) -> None:
        """Remove tasks, each together with adding the one that follows from it."""
        calls = []
        for task, later in done.items():
            change, keys = Transaction(), self._database.keys_of(task.match)
            change.write("ZREM", keys.tasks(queue), task.name)
            change.write_all("HDEL", keys.pairings, [task.match] * (task.kind == "create"))
            if later:
                change.write("ZADD", keys.tasks(queue), later.at, Task(later.kind, task.match).name)
            calls.append(change.call())
        self._database.run_all(calls)
