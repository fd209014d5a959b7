"""Whether a server is fit to hold matches."""

import contextlib
from collections.abc import Iterator
from typing import Any

from turnlog.errors import TurnlogError
from turnlog.store.errors import STORE_ERRORS
from turnlog.store.server.connection import connect, is_cluster

OLDEST = (7, 0)


def inspect_server(url: str) -> list[str]:
    """Raises if the server cannot keep our promises; returns warnings."""
    with connect(url) as client:
        nodes = [client]
        if is_cluster(client):
            nodes = [client.get_redis_connection(node) for node in client.get_primaries()]
        return sorted({warning for node in nodes for warning in judge(node.info())})


def is_serving(url: str, process_id: int) -> bool:
    """Whether the server at this URL is that process, and has loaded its data."""
    with contextlib.suppress(*STORE_ERRORS), connect(url) as client:
        return bool(client.info("server")["process_id"] == process_id and client.dbsize() >= 0)
    return False


def judge(info: dict[str, Any]) -> Iterator[str]:
    version = str(info["redis_version"])
    if tuple(map(int, version.split(".")[:2])) < OLDEST:
        raise TurnlogError(f"the server is Redis {version}; turnlog needs 7.0 or later, or Valkey")
    if (policy := info["maxmemory_policy"]) != "noeviction":
        raise TurnlogError(
            f"the server's maxmemory-policy is {policy}, which would drop matches; set noeviction"
        )
    if not info["aof_enabled"]:
        yield "the server does not persist every write: set `appendonly yes`"
