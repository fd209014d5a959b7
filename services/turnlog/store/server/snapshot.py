"""Taking a snapshot of an embedded server, in the way of `redis-cli --rdb`.

The server streams it as if to a replica, so no copy is left in its own folder.
"""

import socket
from typing import BinaryIO
from urllib.parse import urlsplit

from turnlog.errors import TurnlogError

SILENT_SECONDS = 60
_STREAMED = b"$EOF:"
"""It is followed by a random marker, which is sent again after the snapshot."""


def write_snapshot(url: str, file: BinaryIO) -> None:
    server = urlsplit(url)
    address = server.hostname, server.port or 0
    with socket.create_connection(address, SILENT_SECONDS) as line, line.makefile("rb") as answers:
        for command in (f"AUTH {server.password}", "REPLCONF capa eof rdb-only 1", "SYNC"):
            line.sendall(f"{command}\r\n".encode())
            while (answer := answers.readline()) == b"\n":  # It keeps us waiting.
                pass
            if not answer.startswith((b"+OK", _STREAMED)):
                raise TurnlogError(f"the server gave no snapshot: {answer.decode().strip()}")
        marker, held = answer.removeprefix(_STREAMED).strip(), b""
        while held != marker:
            if not (more := answers.read1()):
                raise TurnlogError("the server stopped before its snapshot was complete")
            held += more
            file.write(held[: -len(marker)])
            held = held[-len(marker) :]
