"""The link between Redis and its archive: finding the archive, and keeping the two in step.

Both carry the installation's id. Redis also has the archive's address, so that most roles need no
flag. An archive that the operator has not named is provisional: nothing leaves Redis for it, and a
named one replaces it.
"""

import contextlib
import secrets
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from typing import NamedTuple, NoReturn, TypeVar

from sqlalchemy import Connection

from turnlog.runtime.settings import Place
from turnlog.store.archive.runs import ComparedRuns
from turnlog.store.archive.sql import Sql, checkpoints
from turnlog.store.errors import ArchiveAwayError, HaltedError, UncomparedError, WrongArchiveError
from turnlog.store.server.database import Database
from turnlog.store.server.replication import Replication
from turnlog.store.server.scripts import Transaction

T = TypeVar("T")

OLDER = "Redis is older than the archive"
PROMPT_SECONDS = 2
MACHINE_MS = 3000
"""How long a machine counts as using a SQLite file after it last said so."""


class Registration(NamedTuple):
    """What Redis knows of the archive. Each field is empty while there is none."""

    installation: str = ""
    address: str = ""
    named: str = ""
    ready: str = ""
    """Empty until the database has been made."""


class Link:
    def __init__(
        self, database: Database, replication: Replication, place: Place | None, is_role: bool
    ) -> None:
        """Only a role, and not a command that runs once, may tell Redis of a new address."""
        self.place = place
        self._database = database
        self._replication = replication
        self._is_role = is_role
        self._runs = ComparedRuns(database)
        self._sql: Sql | None = None
        self._known = Registration()
        self._lock = threading.RLock()
        self._overdue: threading.Thread | None = None
        self._claim_at = 0.0

    @contextlib.contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.sql().reading() as connection:
            yield connection

    @contextlib.contextmanager
    def writing(self, *subjects: str, reads: str = "") -> Iterator[Connection]:
        with self.sql().writing(*subjects, reads=reads) as connection:
            yield connection

    def sql(self) -> Sql:
        """The database, which is made if the installation has none."""
        if sql := self._sql:
            return sql
        with self._lock:
            while self._sql is None:
                self._sql = self._open()
            return self._sql

    def promptly(self, job: Callable[[], T]) -> T:
        """Do a job on the archive for a caller that must not wait long, even if it has frozen."""
        outcome = Future[T]()

        def run() -> None:
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

        if not (self._overdue and self._overdue.is_alive()):
            (thread := threading.Thread(target=run, daemon=True)).start()
            thread.join(PROMPT_SECONDS)
            if outcome.done():
                return outcome.result()
            self._overdue = thread
        raise ArchiveAwayError(f"the archive has not answered for {PROMPT_SECONDS} s")

    def registration(self) -> Registration:
        stored = self._database.redis.hmget(self._database.keys.archive, Registration._fields)
        return Registration(*((each or b"").decode() for each in stored))

    def exists(self) -> bool:
        """Whether there is an archive to open, or a role has been told where to make one."""
        if self._sql or self.registration().address:
            return True
        place = self.place
        return bool(place and ((place.is_named and self._is_role) or self._holds_database(place)))

    def verify(self, playing: int | None = None) -> None:
        """Raise if the archive is the wrong one, or Redis is older.

        An archive that is away passes, unless a worker is about to start `playing` a partition
        whose server has restarted since the last comparison.
        """
        try:
            if self.exists():
                self.compare_all(lambda: self.promptly(self.recorded))
        except ArchiveAwayError as error:
            if playing is not None and self.registration().ready and self._runs.is_new(playing):
                cause = f"Redis has restarted, so play waits for a comparison, but {error}"
                raise UncomparedError(cause) from None

    def compare_all(self, recorded: Callable[[], Mapping[int, int]]) -> None:
        with self._runs.comparing() if self._is_role else contextlib.nullcontext():
            self.compare(recorded())

    def recorded(self) -> dict[int, int]:
        """For each of Redis's partitions, the number of the last change that the archive has."""
        with self.reading() as connection:
            return checkpoints(connection, "recorded")

    def compare(self, recorded: Mapping[int, int]) -> None:
        """Halt the installation if Redis lacks a change that the archive has.

        Redis notes each change as `recording` before the archive gets it. So a Redis that has lost
        the change has lost that note too, however many other commits it has made since.
        """
        if self._is_older(recorded):
            self._replication.confirm(range(len(self._database.partitions)))
            if self._is_older(recorded):  # And it was not just a deposed primary that said so.
                if self._is_role:
                    self._database.halt(OLDER)
                raise HaltedError(OLDER)

    def confirm(self) -> None:
        """Follow a change of archive, and notice a Redis that has been emptied. Call it often."""
        before = self._known
        if (found := self.registration()) != before:
            if not found.installation:
                self._refuse_empty(found, found.address or before.address)
            self._known = found
            if before.ready and found[:3] != before[:3]:
                self.close()
        if self._sql and self._database.clock.elapsed() >= self._claim_at:
            self._claim_file(self._sql)

    def adopt(self) -> Sql:
        """Make the named archive this Redis's own, whichever Redis it had before."""
        if not ((self.place and self.place.is_named) or self.registration().address):
            raise WrongArchiveError("say where the archive is, with --archive or --data")
        known, sql = self._choose()
        if not (found := sql.identity()):
            raise WrongArchiveError(f"there is no archive at {sql.address}")
        if known.named and known.ready and known.installation != found:
            raise _someone_elses(sql, known)
        self._database.halt("a recovery has not been finished")
        self._register(known, Registration(found, sql.address, "1", "1"))
        return self.sql()

    def close(self) -> None:
        sql, self._sql = self._sql, None
        if sql:
            sql.close()

    def _choose(self) -> tuple[Registration, Sql]:
        """`--archive` comes first, then a data folder that has an archive, then Redis's word."""
        known, place = self.registration(), self.place
        if place and (place.is_given or not known.address or self._prefers(place, known)):
            return known, Sql(place.where, self._database.keys.namespace)
        if not known.address:
            raise ArchiveAwayError("the installation has no archive yet")
        return known, Sql(known.address, self._database.keys.namespace)

    def _prefers(self, place: Place, known: Registration) -> bool:
        may_replace = self._is_role and not known.named
        return place.is_named and (may_replace or self._holds_database(place))

    def _holds_database(self, place: Place) -> bool:
        file = Sql(place.where, self._database.keys.namespace).file
        return bool(file and file.exists())

    def _open(self) -> Sql | None:
        """None if another process has registered an archive meanwhile."""
        known, sql = self._choose()
        named = "1" if known.named or (self.place and self.place.is_named) else ""
        try:
            if self._is_role and sql.address == known.address:
                self._refuse_other_machine(sql)
            found = sql.identity()
            if found is None:
                found = self._create(sql, known, named)
                known = self.registration()
            elif known != self.registration():
                return None
            elif not known.installation:
                self._refuse_empty(known, sql.address)
            elif found != known.installation:
                raise _someone_elses(sql, known)
            if found != known.installation:
                return None
            self._claim_file(sql)
            wanted = Registration(found, sql.address, named, "1")
            if (self._is_role or not known.ready) and not self._register(known, wanted):
                return None
        finally:
            sql.close()
        sql.installation, sql.is_named = found, bool(named)
        return sql

    def _create(self, sql: Sql, known: Registration, named: str) -> str | None:
        """Register a new archive, and then make it. Of several processes, only one place wins."""
        is_same = known.address == sql.address
        if known.ready and is_same:
            raise sql.away("it is not there. Roles on several machines need PostgreSQL")
        if known.ready and (known.named or not self._is_role):
            raise WrongArchiveError(
                f"there is no archive at {sql.address}; this installation's is at {known.address}"
            )
        if not (is_same and known.installation):
            self._refuse_shared_folder(sql)
            wanted = Registration(secrets.token_hex(16), sql.address, named)
            if not self._register(known, wanted):
                return None
            known = wanted
        sql.create(known.installation, len(self._database.partitions))
        return known.installation

    def _refuse_shared_folder(self, sql: Sql) -> None:
        """A data folder may serve several namespaces, but `--archive` names one's own folder."""
        others = set(sql.file.parent.glob("*.sqlite")) - {sql.file} if sql.file else ()
        if others and self.place and self.place.is_given:
            raise WrongArchiveError(f"the archive at {sql.address} is another installation's")

    def _register(self, known: Registration, wanted: Registration) -> bool:
        key, change = self._database.keys.archive, Transaction()
        change.require(",".join(known), "HMGET", key, *known._fields)
        change.write("HSET", key, *(part for pair in wanted._asdict().items() for part in pair))
        if is_done := wanted == known or self._database.apply(change):
            self._known = wanted
        return is_done

    def _claim_file(self, sql: Sql) -> None:
        """SQLite's locks do not hold across machines, so only one machine may use the file."""
        clock, claim = self._database.clock, Transaction()
        self._claim_at = clock.elapsed() + MACHINE_MS / 3000
        self._refuse_other_machine(sql)
        if sql.file and self._is_role:
            fields = ("machine", socket.gethostname(), "until", clock.now() + MACHINE_MS)
            claim.write("HSET", self._database.keys.archive, *fields)
            self._database.apply(claim)

    def _refuse_other_machine(self, sql: Sql) -> None:
        database, ours = self._database, socket.gethostname().encode()
        machine, until = database.redis.hmget(database.keys.archive, "machine", "until")
        if sql.file and machine not in (None, ours) and int(until) > database.clock.now():
            raise WrongArchiveError(
                f"the archive at {sql.address} is a SQLite file that processes on "
                f"{machine.decode()} are using. Roles on several machines need PostgreSQL"
            )

    def _is_older(self, recorded: Mapping[int, int]) -> bool:
        states = [self._database.keys.partition(number).state for number in recorded]
        noted = self._database.ask_all([("HGET", state, "recording") for state in states])
        return any(int(at or 0) < last for at, last in zip(noted, recorded.values(), strict=True))

    def _refuse_empty(self, known: Registration, address: str) -> NoReturn:
        """Leave the archive's address in Redis, so that roles with no flag refuse too."""
        if self._is_role:
            self._register(known, Registration(address=address))
        self._known = Registration()
        raise HaltedError(f"the archive at {address} has history that this Redis lacks")


def _someone_elses(sql: Sql, known: Registration) -> WrongArchiveError:
    return WrongArchiveError(
        f"the archive at {sql.address} is another installation's; this one's is at {known.address}"
    )
