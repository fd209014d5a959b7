"""The client for programs that have no event loop."""

import contextlib
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from concurrent.futures import CancelledError
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from anyio.from_thread import start_blocking_portal

from turnlog.client.asynchronous import Client
from turnlog.client.messages import Commit, Reply

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[Client, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["BlockingClient", P], T]:
    def call(self: "BlockingClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._wait(lambda: method(self._client, *args, **kwargs))

    call.__doc__ = method.__doc__
    return call


class BlockingClient:
    """The blocking client, used as `with BlockingClient(url) as client`. Threads may share it.

    Each method takes the same arguments as in `Client`.
    """

    def __init__(
        self, url: str, *, namespace: str = "turnlog", name: str = "client", timeout: float = 30
    ) -> None:
        self._client = Client(url, namespace=namespace, name=name, timeout=timeout)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as exits:
            self._portal = portal = exits.enter_context(start_blocking_portal())
            exits.callback(portal.call, portal.stop, True)  # This releases the threads that wait.
            exits.enter_context(portal.wrap_async_context_manager(self._client))
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    send = _blocking(Client.send)
    send_player = _blocking(Client.send_player)
    send_tournament = _blocking(Client.send_tournament)
    ban = _blocking(Client.ban)
    unban = _blocking(Client.unban)
    revoke_tokens = _blocking(Client.revoke_tokens)
    create = _blocking(Client.create)
    hand_over = _blocking(Client.hand_over)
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

    def follow_tournament(self, tournament: str) -> Generator[Reply, None, None]:
        """See Client.follow_tournament."""
        return self._each(self._client.follow_tournament(tournament))

    def commits(
        self, cursor: str | None = None, seen: Callable[[str], int] = lambda match: 0
    ) -> Generator[Commit, None, None]:
        """See Client.commits. `seen` is called on another thread."""
        return self._each(self._client.commits(cursor, seen))

    def _each(self, updates: AsyncGenerator[T, None]) -> Generator[T, None, None]:
        try:
            while (update := self._wait(lambda: anext(updates, None))) is not None:
                yield update
        finally:
            if not updates.ag_running:  # type: ignore[attr-defined]
                with contextlib.suppress(ConnectionError):
                    self._wait(updates.aclose)

    def _wait(self, work: Callable[[], Awaitable[T]]) -> T:
        try:
            future = self._portal.start_task_soon(work)
        except (AttributeError, RuntimeError):  # There is no portal yet, or it has stopped.
            raise ConnectionError("the client is closed") from None
        try:
            return future.result()
        except CancelledError:
            raise ConnectionError("the client was closed") from None
        finally:
            future.cancel()  # After Ctrl-C, the call must not go on unseen.
