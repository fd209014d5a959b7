"""The embedded server: a real Redis or Valkey on loopback, with its data in one folder."""

import contextlib
import fcntl
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from turnlog.errors import TurnlogError
from turnlog.runtime import children
from turnlog.runtime.binary import server_binary
from turnlog.store.operations.health import is_serving

USUAL_PORT = 6390
SETTINGS = {
    "bind": "127.0.0.1",
    "appendonly": "yes",
    "appendfsync": "always",
    "maxmemory-policy": "noeviction",
    "save": "",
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
    def __init__(self, folder: Path, port: int) -> None:
        self.url = f"redis://127.0.0.1:{port}"
        self._log = folder / "server.log"
        settings = SETTINGS | {"port": str(port), "dir": str(folder.resolve())}
        flags = [part for name, value in settings.items() for part in (f"--{name}", value)]
        self._command = [str(server_binary()), *flags]

    def start(self) -> None:
        with self._log.open("ab") as output:
            self.process = children.spawn(self._command, stdout=output, stderr=subprocess.STDOUT)
        while self.process.poll() is None:
            if is_serving(self.url, self.process.pid):
                return
            time.sleep(0.02)
        last = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise TurnlogError(f"the embedded server did not start: {last} (see {self._log})")


@contextlib.contextmanager
def embedded(folder: Path, preferred_port: int = 0) -> Iterator[Embedded]:
    """Run a server on the folder. While it runs, the folder's `address` file is locked."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        address = (folder / "address").open("a+")
    except OSError as error:
        raise TurnlogError(f"{folder}: {error.strerror}") from None
    with address:
        try:
            fcntl.flock(address, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TurnlogError(f"{folder} is in use by another turnlog") from None
        address.truncate(0)
        server = Embedded(folder, free_port(preferred_port))
        try:
            try:
                server.start()
            except TurnlogError:  # Another process may have taken the port since we looked.
                (server := Embedded(folder, free_port())).start()
            address.write(server.url)
            address.flush()
            yield server
        finally:
            if hasattr(server, "process"):
                children.stop([server.process], seconds=60)


def running_in(folder: Path) -> str | None:
    """The URL of the server that is running on the folder, if one is."""
    try:
        with (folder / "address").open() as address:
            try:
                fcntl.flock(address, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return address.read() or None
    except OSError:
        pass
    return None
