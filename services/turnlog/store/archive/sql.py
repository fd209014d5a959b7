"""One SQL database. All the SQL that differs between SQLite and PostgreSQL is here."""

import contextlib
import functools
import importlib.util
import re
import sqlite3
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy import URL, Connection, Engine, Table, event, exc, select
from sqlalchemy.dialects import postgresql, sqlite

from turnlog.errors import TurnlogError
from turnlog.store.archive import schema
from turnlog.store.errors import ArchiveAwayError, WrongArchiveError

WAIT_SECONDS = 5
"""For one of the pool's connections, or for another writer of a SQLite file."""
INSTALLATION = "installation"
_POOL: dict[str, Any] = {"pool_size": 3, "max_overflow": 13, "pool_timeout": WAIT_SECONDS}
_TIMEOUTS = {
    "connect_timeout": "3",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}
_NO_FOLDER = re.compile(r"://|^postgres\S*:|password *=")
"""Another kind of address, or a mistyped one. Taken for a folder, its password would be shown."""
_PRAGMAS = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"


class Sql:
    def __init__(self, where: str, namespace: str) -> None:
        """`where` is a PostgreSQL URL, or else a folder. Nothing is opened yet."""
        self.file: Path | None = None
        self.installation: str | None = None
        """Once this is set, a database that has another id counts as away."""
        self.is_named = False
        """Whether the operator has chosen this place."""
        if where.startswith(("postgresql://", "postgres://")):
            self.address, self._engine = _postgresql(where)
        elif _NO_FOLDER.search(where.removeprefix("file://")):
            raise TurnlogError("--archive must be a folder or a postgresql:// URL")
        else:
            folder = Path(where.removeprefix("file://")).expanduser().resolve()
            self.address, self.file = str(folder), folder / f"{namespace}.sqlite"
            self._engine = _sqlite(self.file)

    @contextlib.contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection on which each statement stands alone."""
        try:
            with self._engine.connect() as connection:
                self._check(connection)
                yield connection
        except exc.SQLAlchemyError as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise self.away(cause) from error

    @contextlib.contextmanager
    def writing(self, *subjects: str, reads: str = "") -> Iterator[Connection]:
        """A transaction. Those that share a subject run one at a time, across all processes.

        Nor does it run beside one whose subject it `reads`.
        """
        locks = sorted(zlib.crc32(subject.encode()) for subject in subjects)
        begin = (
            "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '30s'; "
            f"SELECT pg_advisory_xact_lock_shared({zlib.crc32(reads.encode())}); "
            f"SELECT {', '.join(f'pg_advisory_xact_lock({each})' for each in locks)}"
        )
        with self.reading() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.file else begin)
            yield connection
            connection.exec_driver_sql("COMMIT")

    def away(self, cause: str) -> ArchiveAwayError:
        return ArchiveAwayError(f"the archive at {self.address} is away: {cause}")

    def identity(self) -> str | None:
        """The id of the installation whose archive this is, or None if it holds no archive."""
        if self.file and not self.file.exists():
            return None
        with self.reading() as connection:
            if not sqlalchemy.inspect(connection).has_table("alembic_version"):
                return None
            revision = connection.scalar(sqlalchemy.text("SELECT version_num FROM alembic_version"))
            found = fact(connection, INSTALLATION)
        if revision != schema.REVISION:
            self.migrate()
        return found.decode() if found else None

    def create(self, installation: str, shards: int) -> None:
        """Several processes may do this at once."""
        if self.file:
            try:
                self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.file.touch(mode=0o600)
            except OSError as error:
                cause = f"no archive can be made in {self.address}: {error.strerror}"
                raise WrongArchiveError(cause) from None
        self.migrate()
        with self.writing("schema") as connection:
            if not fact(connection, INSTALLATION):
                set_facts(connection, {INSTALLATION: installation.encode()})
                set_checkpoints(connection, "changes", dict.fromkeys(range(shards), 0))

    def migrate(self) -> None:
        # Alembic is slow to import, and is seldom needed.
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", f"{__package__}:migrations")
        with self.writing("schema") as settings.attributes["connection"]:
            try:
                command.upgrade(settings, schema.REVISION)
            except util.CommandError:
                cause = f"the archive at {self.address} was written by a later version of turnlog"
                raise WrongArchiveError(cause) from None

    def scrub(self) -> None:
        """Clear deleted rows out of the files, as far as the database can while it is in use."""
        statement = "PRAGMA wal_checkpoint(TRUNCATE)" if self.file else "VACUUM logs, chunks"
        with self.reading() as connection:
            connection.exec_driver_sql(statement)

    def close(self) -> None:
        self._engine.dispose()

    def _check(self, connection: Connection) -> None:
        """Check that the database has not been swapped. SQLite would write to a deleted file."""
        try:
            node = self.file.stat().st_ino if self.file else 0
        except OSError:
            node = -1
        if connection.info.setdefault("node", node) != node:
            self.close()
            raise self.away("its file has been moved or replaced")
        if self.installation and not connection.info.get("checked"):
            if fact(connection, INSTALLATION) != self.installation.encode():
                raise self.away("it has been replaced by another installation's")
            connection.info["checked"] = True


def _sqlite(file: Path) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{file.as_uri()}?mode=rw",
            timeout=WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        connection.executescript(_PRAGMAS)
        return connection

    return sqlalchemy.create_engine(
        "sqlite://", creator=connect, poolclass=sqlalchemy.QueuePool, **_POOL
    )


def _postgresql(where: str) -> tuple[str, Engine]:
    """The database's address, which has no secret in it, and an engine."""
    if importlib.util.find_spec("psycopg") is None:
        raise TurnlogError("PostgreSQL needs the extra `postgres`: pip install 'turnlog[postgres]'")
    from turnlog.store.archive.postgres import Server

    try:
        url = sqlalchemy.make_url(where)
    except (exc.ArgumentError, ValueError):
        raise TurnlogError("--archive is not a valid postgresql:// URL") from None
    if where.count("@") > (url.username is not None):
        raise TurnlogError("--archive: write any @ in a name or a password as %40")
    public = {name: value for name, value in url.query.items() if "password" not in name}
    address = URL.create("postgresql", url.username, None, url.host, url.port, url.database, public)
    url = url.set(drivername="postgresql+psycopg", query={**_TIMEOUTS, **url.query})
    # A prepared statement would keep the plan that suited its table when that was nearly empty.
    # Batches of writes, which gain the most, are prepared whatever the threshold.
    unprepared = {"prepare_threshold": sys.maxsize}
    engine = sqlalchemy.create_engine(
        url, isolation_level="AUTOCOMMIT", pool_pre_ping=True, connect_args=unprepared, **_POOL
    )
    event.listen(engine, "do_connect", Server().connect)
    return address.render_as_string(), engine


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, or replace those with the same keys. A `total` is added to the stored one."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table), rows)


@functools.cache
def _upsert(dialect: str, table: Table) -> Any:
    insert: Any = (sqlite if dialect == "sqlite" else postgresql).insert(table)
    values = {each.name: insert.excluded[each.name] for each in table.c if not each.primary_key}
    if "total" in values:
        values["total"] += table.c.total
    return insert.on_conflict_do_update(index_elements=table.primary_key.columns, set_=values)


def fact(connection: Connection, name: str) -> bytes | None:
    query = select(schema.facts.c.value).where(schema.facts.c.name == name)
    value: bytes | None = connection.scalar(query)
    return value


def set_facts(connection: Connection, values: Mapping[str, bytes]) -> None:
    upsert(connection, schema.facts, [{"name": n, "value": v} for n, v in values.items()])


_CHECKPOINTS = select(schema.checkpoints.c.part, schema.checkpoints.c.position).where(
    schema.checkpoints.c.name == sqlalchemy.bindparam("name")
)


def checkpoints(connection: Connection, name: str) -> dict[int, int]:
    return {part: at for part, at in connection.execute(_CHECKPOINTS, {"name": name})}  # noqa: C416


def set_checkpoints(connection: Connection, name: str, positions: Mapping[int, int]) -> None:
    rows = [{"name": name, "part": part, "position": at} for part, at in positions.items()]
    upsert(connection, schema.checkpoints, rows)


def drop_checkpoints(connection: Connection, name: str) -> None:
    connection.execute(schema.checkpoints.delete().where(schema.checkpoints.c.name == name))
