"""A real PostgreSQL on loopback, with a database for each installation."""

import contextlib
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psutil

from tests.support.waiting import until
from turnlog.launch import children
from turnlog.launch.embedded import free_port

PASSWORD = "s3cret-archive"
# PostgreSQL refuses to run as root.
_ACCOUNT = {"user": "nobody"} if os.geteuid() == 0 else {}


def program(name):
    """Debian keeps the server's programs off PATH, in a folder for each version."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    found = shutil.which("initdb") or next(iter(debian), None)
    assert found, "this test needs PostgreSQL: `apt install postgresql`"
    return str(Path(found).resolve().with_name(name))


class Postgres:
    """Its one user is `turnlog`. `settings` are as in postgresql.conf: `fsync=on`.

    A `folder` is kept, and used again if it has data.
    """

    def __init__(self, *settings, host="127.0.0.1", port=None, password=PASSWORD, folder=None):
        self.host, self.port, self.password = host, port or free_port(), password
        # Not under pytest's folder, which only its owner may enter.
        self.folder = folder or Path(tempfile.mkdtemp(prefix="turnlog-postgres-"))
        self._is_kept = bool(folder)
        if _ACCOUNT:
            shutil.chown(self.folder, **_ACCOUNT)
        listening = [f"listen_addresses={host}", f"port={self.port}", "unix_socket_directories="]
        self.settings = [*listening, "fsync=off", "max_connections=400", *settings]
        self.databases = {}
        if not (self.folder / "data").exists():
            self._initialise()
        self.start()

    def _initialise(self):
        (self.folder / "password").write_text(self.password)
        options = ["-U", "turnlog", "--pwfile=password", "-A", "scram-sha-256", "--no-sync"]
        command = [program("initdb"), "-E", "UTF8", "--no-locale", *options, "data"]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **_ACCOUNT)

    def url(self, database):
        return f"postgresql://turnlog:{self.password}@{self.host}:{self.port}/{database}"

    def database(self, owner=None):
        """The URL of an empty database, or of the one that this owner was given before."""
        name = f"archive_{secrets.token_hex(4)}"
        if self.databases.setdefault(owner := owner or name, name) == name:
            self.ask(f"CREATE DATABASE {name}")
        return self.url(self.databases[owner])

    @contextlib.contextmanager
    def tidying(self):
        """Drop the databases that are made meanwhile."""
        before = set(self.databases)
        yield
        for owner in self.databases.keys() - before:
            self.ask(f"DROP DATABASE {self.databases.pop(owner)} WITH (FORCE)")

    def ask(self, statement, url=None):
        import psycopg  # `make test` does not install it.

        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        flags = [word for setting in self.settings for word in ("-c", setting)]
        with (self.folder / "log").open("ab") as log:
            command = [program("postgres"), "-D", "data", *flags]
            self.process = children.spawn(command, stderr=log, cwd=self.folder, **_ACCOUNT)
        until(self._answers)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        probe = [program("pg_isready"), "-q", "-h", self.host, "-p", str(self.port)]
        return subprocess.run(probe).returncode == 0

    def stop(self):
        """As in a crash: every connection is cut, and the next start recovers."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        children.stop([self.process])

    @contextlib.contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextlib.contextmanager
    def frozen(self):
        """The server keeps its connections and answers nothing, like a machine that hangs."""
        (main := psutil.Process(self.process.pid)).suspend()
        backends = [each for each in main.children() if each.name() == main.name()]
        _send(signal.SIGSTOP, backends)
        try:
            yield
        finally:
            _send(signal.SIGCONT, [*backends, main])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        if not self._is_kept:
            shutil.rmtree(self.folder)


def _send(number, processes):
    for each in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            each.send_signal(number)


shared = None
"""The server of a run with `--archive postgresql`."""


def archive_of(folder, namespace):
    """An installation's `--archive`: None on SQLite, where its data folder holds the archive."""
    return shared and shared.database((folder, namespace))
