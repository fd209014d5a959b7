"""The client for programs that have no event loop."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from concurrent.futures import CancelledError, Future
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from turnlog.client.asynchronous import Client
from turnlog.client.messages import Commit, Reply

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[Client, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["BlockingClient", P], T]:
    def call(self: "BlockingClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._wait(method(self._client, *args, **kwargs))

    call.__doc__ = method.__doc__
    return call


class BlockingClient:
    """Use as `with BlockingClient(url) as client`. Threads may share it."""

    def __init__(
        self, url: str, *, namespace: str = "turnlog", name: str = "client", timeout: float = 30
    ) -> None:
        self._client = Client(url, namespace=namespace, name=name, timeout=timeout)
        self._lock = threading.Lock()
        self._open = False
        self._waits: set[Future[Any]] = set()

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._open = True
        try:
            self._wait(self._client.__aenter__())
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._wait(self._client.__aexit__())
        finally:
            self._stop()

    send = _blocking(Client.send)
    send_player = _blocking(Client.send_player)
    create = _blocking(Client.create)
    observe = _blocking(Client.observe)
    query = _blocking(Client.query)
    export = _blocking(Client.export)

    def follow(
        self, match: str, seat: int | None = None, *, since: int = 0, views: bool = True
    ) -> Generator[Reply, None, None]:
        """See Client.follow."""
        return self._each(self._client.follow(match, seat, since=since, views=views))

    def follow_player(self, player: str) -> Generator[Reply, None, None]:
        """See Client.follow_player."""
        return self._each(self._client.follow_player(player))

    def commits(
        self, cursor: str | None = None, seen: Callable[[str], int] = lambda match: 0
    ) -> Generator[Commit, None, None]:
        """See Client.commits. `seen` is called on another thread."""
        return self._each(self._client.commits(cursor, seen))

    def _each(self, updates: AsyncGenerator[T, None]) -> Generator[T, None, None]:
        try:
            while (update := self._wait(anext(updates, None))) is not None:
                yield update
        finally:
            if not updates.ag_running:  # type: ignore[attr-defined]
                with contextlib.suppress(ConnectionError):
                    self._wait(updates.aclose())

    def _wait(self, work: Awaitable[T]) -> T:
        async def awaited() -> T:
            return await work

        with self._lock:
            if not self._open:
                if asyncio.iscoroutine(work):
                    work.close()
                raise ConnectionError("the client is closed")
            self._waits.add(future := asyncio.run_coroutine_threadsafe(awaited(), self._loop))
        try:
            return future.result()
        except CancelledError:
            raise ConnectionError("the client was closed") from None
        finally:
            with self._lock:
                self._waits.discard(future)
                future.cancel()

    def _stop(self) -> None:
        with self._lock:
            self._open = False
            for future in self._waits:
                future.cancel()
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
