"""The floor: a command that does nothing, through the same streams and one Lua call a batch."""

import multiprocessing
import socket
import time
from collections.abc import Callable, Sequence
from typing import Any

import hiredis
import redis

from benchmarks.rig import redis_server
from tests.support.servers import PASSWORDS

COMMIT = """
for i = 1, #ARGV do
  redis.call('XADD', 'events', '*', 'body', ARGV[i])
  redis.call('XADD', 'replies', '*', 'body', ARGV[i])
end
"""

Exchange = Callable[[Sequence[tuple[Any, ...]]], Any]
"""Sends commands in one go, and returns the last one's answer as the wire gives it."""


def through_redis_py(port: int) -> Exchange:
    client = redis.Redis("127.0.0.1", port, 0, PASSWORDS["admin"], username="admin", protocol=2)
    client.set_response_callback("XREAD", lambda answer, **_: answer)

    def exchange(commands: Sequence[tuple[Any, ...]]) -> Any:
        pipeline = client.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        return pipeline.execute()[-1]

    return exchange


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


def work(connect: Callable[[int], Exchange], port: int) -> None:
    exchange = connect(port)
    script, cursor, commit = exchange([("SCRIPT", "LOAD", COMMIT)]), b"0", []
    while found := exchange([*commit, read("commands", cursor)]):
        cursor = found[0][1][-1][0]
        commit = [("EVALSHA", script, 0, *(fields[1] for _, fields in found[0][1]))]


def round_trips(connect: Callable[[int], Exchange], seconds: float, in_flight: int = 200) -> float:
    """Commands a second, in a closed loop."""
    with redis_server() as server:
        worker = multiprocessing.get_context("spawn").Process(
            target=work, args=(connect, server.port)
        )
        worker.start()
        exchange, add = connect(server.port), ("XADD", "commands", "*", "body", b"x" * 64)
        cursor = exchange([add, read("replies", b"0")])[0][1][-1][0]
        ready, done, start = in_flight, 0, time.perf_counter()
        while (spent := time.perf_counter() - start) < seconds:
            entries = exchange([*[add] * ready, read("replies", cursor)])[0][1]
            cursor, ready, done = entries[-1][0], len(entries), done + len(entries)
        worker.terminate()
        worker.join()
    return done / spent
