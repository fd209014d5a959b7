"""Whether a server is fit to hold matches."""

from collections.abc import Iterator
from typing import Any

from turnlog.errors import TurnlogError
from turnlog.store.connection import is_cluster

OLDEST = (7, 0)


def inspect_server(client: Any) -> list[str]:
    """Raises if the server cannot keep our promises; returns warnings."""
    nodes = [client]
    if is_cluster(client):
        nodes = [client.get_redis_connection(node) for node in client.get_primaries()]
    return sorted({warning for node in nodes for warning in judge(node.info())})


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
