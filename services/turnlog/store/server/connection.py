"""Connecting to one server, to a primary behind Sentinel, or to a Cluster."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Any

import redis
import redis.asyncio
import redis.asyncio.retry
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnlog.errors import TurnlogError
from turnlog.store.errors import STORE_ERRORS, AsyncBoundary, Boundary, is_transient
from turnlog.store.server.cluster import SILENT_SECONDS, async_cluster, cluster
from turnlog.store.server.failover import leave_replicas
from turnlog.store.server.urls import Place, parse

CONNECT_SECONDS = 2
READ_AHEAD_BYTES = 32 << 20
"""By default, Redis hangs up on a subscriber that leaves this much unread."""

_NOT_APPLIED = (redis.ReadOnlyError,)


class _Server(Boundary, redis.Redis):
    pass


class _AsyncServer(AsyncBoundary, redis.asyncio.Redis):  # type: ignore[misc]
    pass


def connect(url: str) -> Any:
    """A blocking client. It resends only what a replica refused, so no write is repeated."""
    place, failures = parse(url), list[Exception]()
    own = {"socket_timeout": SILENT_SECONDS, "retry": Retry(NoBackoff(), 1, _NOT_APPLIED)}
    for options in _candidates(place, own):
        with _noting(failures), contextlib.ExitStack() as exits:
            client = exits.enter_context(_client(redis, _Server, place, options))
            if not _is_cluster(place, client.execute_command("HELLO", 2)):
                exits.pop_all()
                return client
            client.execute_command("CLUSTER SLOTS")  # redis-py would hide why this is refused.
            return cluster(options)
    raise failures[-1]


async def connect_async(url: str) -> Any:
    """An asyncio client. It has no socket timeout, which can swallow a cancellation on 3.11."""
    place, failures = parse(url), list[Exception]()
    retry = redis.asyncio.retry.Retry(NoBackoff(), 1, _NOT_APPLIED)
    own = {"socket_timeout": None, "retry": retry, "redis_connect_func": _read_ahead}
    for options in _candidates(place, own):
        with _noting(failures):
            async with contextlib.AsyncExitStack() as exits:
                client = _client(redis.asyncio, _AsyncServer, place, options)
                exits.push_async_callback(client.aclose)
                # Each sentinel that is away takes a second or two before the next one is asked.
                sentinels = len(place.addresses) if place.service else 0
                async with asyncio.timeout(SILENT_SECONDS + 2 * sentinels):
                    if not _is_cluster(place, await client.execute_command("HELLO", 2)):
                        exits.pop_all()
                        return client
                    await client.execute_command("CLUSTER SLOTS")
                return await async_cluster(options)
    raise failures[-1]


async def _read_ahead(connection: Any) -> None:
    """Take all that the server has sent in one turn of the event loop, however long turns get.

    asyncio's reader stops at twice its limit, which is 64 KiB and which redis-py cannot set. A
    busy gateway would then take in moves faster than their updates, and fall ever further behind.
    """
    connection._reader._limit = READ_AHEAD_BYTES // 2
    await connection.on_connect()


def is_cluster(client: object) -> bool:
    """Tell a Cluster client by its lack of one pool. `isinstance` is slow on redis-py's classes."""
    return not hasattr(client, "connection_pool")


def _candidates(place: Place, own: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """redis-py's options for each server that may be tried. Sentinels lead to only one."""
    common = {
        "protocol": 2,
        "legacy_responses": False,
        "socket_connect_timeout": CONNECT_SECONDS,
        "max_connections": 4096,
    }
    for address in [{}] if place.service else place.addresses:
        tcp = {} if "path" in address else {"socket_keepalive": True}
        yield common | own | tcp | address | place.options


@contextlib.contextmanager
def _noting(failures: list[Exception]) -> Iterator[None]:
    """Note that a server is away, so that the next one is tried."""
    try:
        yield
    except TimeoutError:
        failures.append(redis.TimeoutError("the server does not answer"))
    except STORE_ERRORS as error:
        if not is_transient(error):
            raise
        failures.append(error)


def _is_cluster(place: Place, hello: Any) -> bool:
    """Whether the server is a Cluster's node. Raises if the URL does not suit the server."""
    said = hello.values() if isinstance(hello, dict) else hello
    if b"sentinel" in said:
        raise TurnlogError("the server is a sentinel: use redis+sentinel://HOST:PORT/NAME")
    found = b"cluster" in said
    if found and (place.service or "path" in place.addresses[0]):
        raise TurnlogError("the server is a node of a Cluster: give its URL as redis://HOST:PORT")
    if not (found or place.service) and len(place.addresses) > 1:
        raise TurnlogError(
            "the URL names several servers, but they are not a Cluster: name one, or for a primary "
            "with replicas use redis+sentinel://HOST:PORT,HOST:PORT/NAME"
        )
    return found


def _client(library: Any, kind: Any, place: Place, options: dict[str, Any]) -> Any:
    if place.service:
        given = options | {"ssl": "connection_class" in options}
        given.pop("connection_class", None)
        secret = given.pop("sentinel_password", None)
        tls = {name: value for name, value in given.items() if name.startswith("ssl")}
        asking = tls | {"password": secret, "socket_timeout": 1, "retry": options["retry"]}
        watchers = [(each["host"], each["port"]) for each in place.addresses]
        sentinels = library.Sentinel(watchers, sentinel_kwargs=asking)
        client = sentinels.master_for(place.service, redis_class=kind, **given)
    else:
        client = kind.from_pool(library.ConnectionPool(**options | _transport(library, options)))
    leave_replicas(client.connection_pool)
    return client


def _transport(library: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Swap the blocking connection class that the URL's parser chose for this library's own."""
    blocking = options.get("connection_class", redis.Connection)
    return {"connection_class": getattr(library, blocking.__name__)}
