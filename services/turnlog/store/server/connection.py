"""Connecting to one server, to a primary behind Sentinel, or to a Cluster."""

from typing import Any
from urllib.parse import urlsplit, urlunsplit

import redis
import redis.asyncio
import redis.asyncio.retry
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnlog.errors import TurnlogError
from turnlog.store.server.failover import leave_replicas
from turnlog.store.urls import check_password

SENTINEL = "+sentinel"

_NOT_APPLIED = (redis.ReadOnlyError,)

_COMMON: dict[str, Any] = {
    "protocol": 2,
    "legacy_responses": False,
    "socket_connect_timeout": 2,
    "socket_keepalive": True,
    "max_connections": 4096,
}


def connect(url: str) -> Any:
    """A blocking client. It resends only what a replica refused, so no write is repeated."""
    options = _COMMON | {"socket_timeout": 5, "retry": Retry(NoBackoff(), 1, _NOT_APPLIED)}
    client = _client(redis, url, options)
    if not _is_cluster(client.execute_command("HELLO", 2)):
        return client
    client.close()
    # A Cluster client retries only to follow a slot that moved; our writes are safe to repeat.
    return redis.RedisCluster.from_url(url, **options | {"retry": Retry(NoBackoff(), 2)})


async def connect_async(url: str) -> Any:
    """It has no socket timeout, which on Python 3.11 can swallow a task's cancellation."""
    retry = redis.asyncio.retry.Retry
    options = _COMMON | {"socket_timeout": None, "retry": retry(NoBackoff(), 1, _NOT_APPLIED)}
    client = _client(redis.asyncio, url, options)
    try:
        cluster = _is_cluster(await client.execute_command("HELLO", 2))
    except BaseException:
        await client.aclose()
        raise
    if not cluster:
        return client
    await client.aclose()
    return redis.asyncio.RedisCluster.from_url(url, **options | {"retry": retry(NoBackoff(), 2)})


def is_cluster(client: object) -> bool:
    """A Cluster has a pool for each node instead. `isinstance` is slow on redis-py's classes."""
    return not hasattr(client, "connection_pool")


def _is_cluster(hello: Any) -> bool:
    return b"cluster" in (hello.values() if isinstance(hello, dict) else hello)


def _client(library: Any, url: str, options: dict[str, Any]) -> Any:
    check_password(url)
    try:
        parts = urlsplit(url)
        if not parts.scheme.endswith(SENTINEL):
            client = library.Redis.from_url(url, **options)
            leave_replicas(client.connection_pool)
            return client
        login, at, hosts = parts.netloc.rpartition("@")
        service, _, database = parts.path.strip("/").partition("/")
        scheme = parts.scheme.removesuffix(SENTINEL)
        plain = urlunsplit((scheme, f"{login}{at}primary", database, parts.query, ""))
        given = redis.connection.parse_url(plain)  # type: ignore[no-untyped-call]
        given["ssl"] = given.pop("connection_class", None) is not None
        del given["host"]
        secret = given.pop("sentinel_password", None)
        tls = {name: value for name, value in given.items() if name.startswith("ssl")}
        asking = tls | {"password": secret, "socket_timeout": 1, "retry": options["retry"]}
        places = [urlsplit(f"//{host}") for host in hosts.split(",")]
        watchers = [(place.hostname, place.port or 26379) for place in places]
        sentinels = library.Sentinel(watchers, sentinel_kwargs=asking)
        client = sentinels.master_for(service, **options | given)
        leave_replicas(client.connection_pool)
        return client
    except ValueError:
        raise TurnlogError(
            "the server's URL is not valid: use redis://HOST:PORT, rediss://, unix:// "
            "or redis+sentinel://HOST:PORT,HOST:PORT/NAME"
        ) from None
