"""The embedded server: a real Redis or Valkey on loopback, with its data in one folder."""

import contextlib
import fcntl
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from turnlog.errors import TurnlogError
from turnlog.launch import children
from turnlog.launch.binary import server_binary
from turnlog.store.operations.health import is_serving

USUAL_PORT = 6390
LAST_SERVER_SECONDS = 15
"""How long to wait for the server of a killed parent. It is killed itself after about ten."""
PASSWORD = "password.conf"
LOADED_SNAPSHOT = "appendonly.aof"
"""The only name under which a server that keeps an append-only file loads a snapshot."""
RESTORING = "unfinished-restore"
OUR_FILES = re.compile(
    r"address|password\.conf|server\.log|archive|appendonly(dir|\.aof)|dump\.rdb"
)
SETTINGS = {
    "bind": "127.0.0.1",
    "appendonly": "yes",
    "appendfsync": "always",
    "maxmemory-policy": "noeviction",
    "save": "",
    "rdbcompression": "no",
    "repl-diskless-sync-delay": "0",
    "hash-max-listpack-entries": "32",
}


def free_port(preferred: int = 0) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Embedded:
    def __init__(self, folder: Path, port: int, lock: int) -> None:
        """The server inherits `lock`, so that the folder stays locked for as long as it runs."""
        self.url = f"redis://default:{_password(folder / PASSWORD)}@127.0.0.1:{port}"
        self._folder = folder
        self._lock = lock
        # The file is named from within the folder: Redis would read a full path as a pattern.
        settings = SETTINGS | {"port": str(port), "include": PASSWORD}
        flags = [part for name, value in settings.items() for part in (f"--{name}", value)]
        self._command = [str(server_binary(folder)), *flags]

    def start(self) -> None:
        self.stop()
        log = self._folder / "server.log"
        with open(log, "ab", opener=_privately) as output:
            self.process = children.spawn(
                self._command,
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd=self._folder,
                umask=0o077,
                pass_fds=[self._lock],
            )
        while self.process.poll() is None:
            if is_serving(self.url, self.process.pid):
                return
            time.sleep(0.02)
        self.stop()
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise TurnlogError(f"the embedded server did not start: {last} (see {log})")

    def stop(self) -> None:
        if hasattr(self, "process"):
            children.stop([self.process], seconds=60)


@contextlib.contextmanager
def embedded(folder: Path, preferred_port: int = 0) -> Iterator[Embedded]:
    """Run a server on the folder.

    We lock the `address` file, to show that its URL is current. The folder has a lock of its own,
    which the server shares. If we are killed, the next start therefore waits for our server to end.
    """
    with contextlib.ExitStack() as exits:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            address = exits.enter_context(open(folder / "address", "a+", opener=_privately))
            _take(address.fileno(), folder, seconds=0.5)  # `running_in` holds it for an instant.
            address.truncate(0)
            exits.callback(os.close, lock := os.open(folder, os.O_RDONLY))
            _take(lock, folder, seconds=LAST_SERVER_SECONDS)
            _take_up_snapshot(folder)
            _close_to_others(folder)
            server = Embedded(folder, free_port(preferred_port), lock)
        except OSError as error:
            raise TurnlogError(f"{error.filename or folder}: {error.strerror}") from None
        exits.callback(lambda: server.stop())
        try:
            server.start()
        except TurnlogError:  # Another process may have taken the port since we looked.
            (server := Embedded(folder, free_port(), lock)).start()
        address.write(server.url)
        address.flush()
        yield server


def running_in(folder: Path) -> str | None:
    """The URL, with its password, of the server that is running on the folder, if one is."""
    try:
        with (folder / "address").open() as address:
            fcntl.flock(address, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return (folder / "address").read_text() or None
    except PermissionError:
        raise TurnlogError(f"{folder} belongs to another user, who alone may use it") from None
    except OSError:
        pass
    return None


def _take(lock: int, folder: Path, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(BlockingIOError):
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.02)
    raise TurnlogError(f"{folder} is in use by another turnlog")


def _take_up_snapshot(folder: Path) -> None:
    if (folder / RESTORING).exists():
        raise TurnlogError(f"a restore into {folder} has not finished: empty it, and restore again")
    if (snapshot := folder / "dump.rdb").exists():
        if any(folder.glob("appendonly*")):
            print(f"turnlog: {snapshot} is not loaded: the folder has other data", file=sys.stderr)
        else:
            snapshot.rename(folder / LOADED_SNAPSHOT)


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _close_to_others(folder: Path) -> None:
    """Leave our files to their owner alone, and the folder too unless it has other uses."""
    (folder / "archive").mkdir(mode=0o700, exist_ok=True)
    found = list(folder.iterdir())
    ours = [path for path in found if OUR_FILES.fullmatch(path.name)]
    if len(ours) == len(found) and folder.stat().st_uid == os.geteuid():
        ours.append(folder)
    for path in ours:
        if (mode := path.stat().st_mode) & 0o077:
            if path.name == PASSWORD:
                path.unlink()  # Others may have read it, so it is replaced.
            else:
                path.chmod(mode & ~0o077)


def _password(file: Path) -> str:
    """The password is kept as a file of settings, since anyone can read a command line."""
    with open(file, "a+", errors="replace", opener=_privately) as settings:
        settings.seek(0)
        if kept := re.fullmatch(r"requirepass (\w+)\n", settings.read(), re.ASCII):
            return kept[1]
        settings.truncate(0)
        settings.write(f"requirepass {(password := secrets.token_hex(32))}\n")
        return password
