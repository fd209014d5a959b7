"""Whether a server is fit to hold matches."""

import contextlib
from collections.abc import Iterator
from typing import Any

from redis import ResponseError

from turnlog.errors import TurnlogError
from turnlog.store.errors import STORE_ERRORS, boundary, cause_of, is_transient
from turnlog.store.server.connection import connect, is_cluster
from turnlog.store.server.keys import Keys
from turnlog.store.server.replication import replicas_in
from turnlog.store.server.wire import Read

OLDEST = (7, 0)
WAIT = "WAIT"

_UNDERSTOOD = ("No matching script", "NOGROUP", "negative")
"""The errors that our trials get from a server that knows their commands, and allows them."""


def inspect_server(url: str, namespace: str, *, waits: bool = True) -> list[str]:
    """Raises if the server cannot keep our promises; returns warnings. It changes nothing.

    `waits` is whether this process waits for replicas.
    """
    keys, warnings = Keys(namespace), set[str]()
    with connect(url) as client, boundary:
        nodes, home, cluster = [client], client, is_cluster(client)
        if cluster:
            nodes = [client.get_redis_connection(node) for node in client.get_primaries()]
            home = client.get_redis_connection(client.get_node_from_key(keys.partition(0).state))
        missing = _refused(home, _trials(keys, cluster))
        described = [] if "INFO" in missing else [node.info() for node in nodes]
    for info in described:
        warnings.update(judge(info))
    if WAIT in missing and not (waits and any(map(replicas_in, described))):
        warnings.add(f"the server lacks WAIT ({missing.pop(WAIT)}), so we cannot wait for replicas")
    if missing:
        listed = "; ".join(f"{need} ({cause})" for need, cause in missing.items())
        raise TurnlogError(f"the server, or our user on it, lacks what turnlog needs: {listed}")
    return sorted(warnings)


def is_serving(url: str, process_id: int) -> bool:
    """Whether the server at this URL is that process, and has loaded its data."""
    with contextlib.suppress(*STORE_ERRORS), connect(url) as client:
        return bool(client.info("server").get("process_id") == process_id and client.dbsize() >= 0)
    return False


def judge(info: dict[str, Any]) -> Iterator[str]:
    """A managed server may leave any field out. Without a version, the trials decide alone."""
    numbers = str(info.get("redis_version", "")).split(".")
    if numbers[0].isdigit() and int(numbers[0]) < OLDEST[0]:
        version = info["redis_version"]
        raise TurnlogError(f"the server is Redis {version}; turnlog needs 7.0 or later, or Valkey")
    if (policy := info.get("maxmemory_policy")) is None:
        if info.get("evicted_keys"):
            raise TurnlogError("the server evicts keys, which would drop matches; set noeviction")
        yield "the server does not report its maxmemory-policy: make sure that it is noeviction"
    elif policy != "noeviction":
        raise TurnlogError(
            f"the server's maxmemory-policy is {policy}, which would drop matches; set noeviction"
        )
    if "aof_enabled" not in info:
        yield "the server does not report whether it persists every write: make sure that it does"
    elif not info["aof_enabled"]:
        yield "the server does not persist every write: set `appendonly yes`"
    if info.get("connected_slaves") != 0 and "slave0" not in info:
        yield "the server does not list its replicas, so we cannot wait for them"


def _trials(keys: Keys, cluster: bool) -> list[tuple[str, Read]]:
    """Each thing that we need, with a command that tries it on a key that does not exist."""
    here, there = (f"{keys.partition(number).state}:trial" for number in (0, 1))
    script = "#!lua flags=no-writes\nreturn redis.acl_check_cmd('TIME')"
    across: list[tuple[str, Read]] = [
        ("commands across slots", ("XREAD", "STREAMS", here, there, "$", "$")),
        ("commands across slots", ("EVAL", script, 2, here, there)),
    ]
    return [
        ("INFO", ("INFO", "server")),
        ("TIME", ("TIME",)),
        (WAIT, ("WAIT", 0, 1)),
        ("Lua scripts", ("EVAL", script, 1, here)),
        ("Lua scripts", ("EVALSHA", "0" * 40, 1, here)),
        ("INFO", ("EVAL", "return redis.call('INFO', 'replication')", 1, here)),
        ("streams", ("XREAD", "STREAMS", here, "$")),
        ("streams", ("XREADGROUP", "GROUP", "trial", "trial", "STREAMS", here, ">")),
        ("streams", ("XAUTOCLAIM", here, "trial", "trial", 0, 0)),
        ("BLMOVE", ("BLMOVE", here, here, "LEFT", "LEFT", -1)),
        *([] if cluster else across),
        ("sharded pub/sub", ("SPUBLISH", here, "")),
        ("sharded pub/sub", ("PUBSUB", "SHARDNUMSUB", here)),
        ("pub/sub", ("PUBLISH", here, "")),
        # These come last, because a connection that has subscribed can do little else.
        ("sharded pub/sub", ("SSUBSCRIBE", here)),
        ("pub/sub", ("SUBSCRIBE", here)),
    ]


def _refused(node: Any, trials: list[tuple[str, Read]]) -> dict[str, str]:
    """The needs that a server refuses for good, each with what it says."""
    missing: dict[str, str] = {}
    refused_commands = set()
    line = node.connection_pool.get_connection()
    try:
        for need, command in trials:
            if need in missing or command[0] in refused_commands:
                continue
            line.send_command(*command)
            try:
                line.read_response()
            except ResponseError as error:
                if not (is_transient(error) or any(each in str(error) for each in _UNDERSTOOD)):
                    missing[need] = cause_of(error).partition(", with args")[0]
                    refused_commands.add(command[0])
    finally:
        line.disconnect()
        node.connection_pool.release(line)
    return missing
