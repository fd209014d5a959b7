"""redis-py's Cluster clients, made to cope with a node that is frozen and with one that is new.

A dead node refuses connections at once, so redis-py asks the others where its slots went. A frozen
node would instead keep every call waiting, and with it whatever the caller had to do on healthy
nodes. So once a node has left a call unanswered, it is treated as dead until it answers again.
"""

import asyncio
import concurrent.futures
import socket
import threading
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import redis
import redis.asyncio.cluster
import redis.asyncio.retry
import redis.cluster
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnlog.store.errors import AsyncBoundary, Boundary, boundary, is_transient

SILENT_SECONDS = 5
RETRIES = 2
"""A Cluster client retries to follow a slot that moved. Our writes are safe to repeat."""
PATIENCE_SECONDS = 0.6
"""How long to wait for a node. Renewing leases takes two waits, which must fit well in a lease."""
LATE = object()

_threads = concurrent.futures.ThreadPoolExecutor(128, "cluster")


class _Cluster(Boundary, redis.RedisCluster):
    pass


class _AsyncCluster(AsyncBoundary, redis.asyncio.RedisCluster):  # type: ignore[misc]
    pass


def cluster(options: dict[str, Any]) -> Any:
    """Make a Cluster client from the options of a connection to one of its nodes."""
    given = {name: value for name, value in options.items() if name != "db"}
    given["connection_class"] = _watched(_Blocking, given.get("connection_class", redis.Connection))
    given["retry"] = Retry(NoBackoff(), RETRIES)
    with boundary:
        client = _Cluster(**given)
    manager = client.nodes_manager  # The client's pipelines share it.
    manager.get_node = _meeting_new_nodes(manager, redis.cluster.ClusterNode)  # type: ignore[method-assign]
    return client


async def async_cluster(options: dict[str, Any]) -> Any:
    given: dict[str, Any] = options | {"retry": redis.asyncio.retry.Retry(NoBackoff(), RETRIES)}
    tls = given.pop("connection_class", None) is not None
    on_connect = given.pop("redis_connect_func")  # A Cluster's client takes it only as below.
    with boundary:
        client: Any = _AsyncCluster(**given, ssl=tls)
        each, first = client.connection_kwargs, client.startup_nodes[0]
        each["connection_class"] = first.connection_class = _watched(_Async, first.connection_class)
        each["redis_connect_func"] = first.connection_kwargs["redis_connect_func"] = on_connect
        client.get_node = _meeting_new_nodes(
            client.nodes_manager, lambda *named: redis.asyncio.cluster.ClusterNode(*named, **each)
        )
        return await client.initialize()


def apart(jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    """Do jobs at the same time, so that a frozen node holds up only the jobs that need it.

    A job whose node is away gives None. One that is slow gives LATE, and goes on by itself.
    """
    started = [_threads.submit(job) for job in jobs]
    concurrent.futures.wait(started, PATIENCE_SECONDS)
    return [_outcome(job) if job.done() else LATE for job in started]


def _outcome(job: concurrent.futures.Future[Any]) -> Any:
    return None if (error := job.exception()) and is_transient(error) else job.result()


def _meeting_new_nodes(manager: Any, make: Callable[[str, int, str], Any]) -> Any:
    """Let the client follow a redirect to a new node, which no map of slots lists yet.

    redis-py looks such a node up, finds None, and fails. This look-up adds the node instead.
    """
    known = manager.get_node

    def get_node(host: str | None = None, port: int = 0, node_name: str | None = None) -> Any:
        if (node := known(host, port, node_name)) is None and host:
            node = make(host, port, redis.cluster.PRIMARY)
            manager.nodes_cache[node.name] = node
        return node

    return get_node


def _watched(mixin: type, connection: type) -> type:
    return type("Connection", (mixin, connection), {"silent": {}})


class _Watching:
    host: str
    port: int
    silent: dict[tuple[str, int], threading.Lock]
    """The client's nodes that do not answer, each with a lock that is held while it is tried."""

    def _note_silence(self) -> None:
        self.silent.setdefault((self.host, self.port), threading.Lock())

    def _refuse_if_silent(self) -> None:
        if trying := self.silent.get((self.host, self.port)):
            if trying.acquire(blocking=False):
                threading.Thread(target=self._try_node, args=(trying,), daemon=True).start()
            raise redis.ConnectionError(f"the node at {self.host}:{self.port} does not answer")

    def _try_node(self, trying: threading.Lock) -> None:
        """Ping a silent node. Any answer shows it runs, even a demand for a password or TLS."""
        address = self.host, self.port
        try:
            with socket.create_connection(address, SILENT_SECONDS) as line:
                line.sendall(b"PING\r\n")
                line.recv(1)
        except ConnectionError:
            del self.silent[address]
        except OSError:
            trying.release()
        else:
            del self.silent[address]


class _Blocking(_Watching):
    """A connection that fails at once if its node is silent. A pool calls `connect` at each use."""

    def connect(self) -> None:
        self._refuse_if_silent()
        self._timed(super().connect)  # type: ignore[misc]

    def read_response(self, *arguments: Any, **options: Any) -> Any:
        return self._timed(super().read_response, *arguments, **options)  # type: ignore[misc]

    def _timed(self, call: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        try:
            return call(*arguments, **options)
        except redis.TimeoutError:
            self._note_silence()
            raise


class _Async(_Watching):
    async def send_packed_command(self, *arguments: Any, **options: Any) -> None:
        self._refuse_if_silent()
        await self._timed(super().send_packed_command(*arguments, **options))  # type: ignore[misc]

    async def read_response(self, *arguments: Any, **options: Any) -> Any:
        return await self._timed(super().read_response(*arguments, **options))  # type: ignore[misc]

    async def _timed(self, call: Awaitable[Any]) -> Any:
        try:
            async with asyncio.timeout(SILENT_SECONDS):
                return await call
        except (TimeoutError, redis.TimeoutError):
            self._note_silence()
            raise redis.TimeoutError(f"the node at {self.host}:{self.port} is silent") from None
