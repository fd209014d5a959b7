"""The least that will do as a Redis client: a socket, and hiredis."""

import socket
from collections.abc import Callable, Sequence
from typing import Any

import hiredis

from tests.support.servers import PASSWORDS

Exchange = Callable[[Sequence[tuple[Any, ...]]], Any]
"""Sends commands in one go, and returns the last one's answer as the wire gives it."""


def on_a_raw_socket(port: int) -> Exchange:
    line, reader = socket.create_connection(("127.0.0.1", port)), hiredis.Reader()
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def exchange(commands: Sequence[tuple[Any, ...]]) -> Any:
        line.sendall(b"".join(map(hiredis.pack_command, commands)))
        for _ in commands:
            while (answer := reader.gets()) is False:
                reader.feed(line.recv(1 << 16))
        return answer

    exchange([("AUTH", "admin", PASSWORDS["admin"])])
    return exchange


def read(stream: str, after: bytes) -> tuple[Any, ...]:
    return ("XREAD", "COUNT", 256, "BLOCK", 4000, "STREAMS", stream, after)
