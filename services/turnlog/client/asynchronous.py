"""The asynchronous client. It needs no more rights than an integrator has."""

import itertools
import secrets
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Any, Self

import msgspec

from turnlog.client.feed import Feed
from turnlog.client.link import Link
from turnlog.client.messages import Answer, Json, Reply
from turnlog.store.connection import connect_async
from turnlog.store.keys import Keys
from turnlog.store.store import read_meta
from turnlog_domain.kernel import Command

_encode = msgspec.json.Encoder().encode


class Client:
    """Use as `async with Client(url) as client`.

    A request is resent under the same id until its reply comes, so it applies once. After `timeout`
    seconds it raises TimeoutError, and its outcome is unknown.
    """

    def __init__(
        self, url: str, *, namespace: str = "turnlog", name: str = "client", timeout: float = 30
    ) -> None:
        self._url = url
        self._keys = Keys(namespace)
        self._name = name
        self._timeout = timeout
        run = secrets.token_hex(6)
        self._ids = (f"{run}.{number}" for number in itertools.count())

    async def __aenter__(self) -> Self:
        redis, keys = await connect_async(self._url), self._keys
        try:
            count = read_meta(await redis.hgetall(keys.meta), keys.namespace)
        except BaseException:
            await redis.aclose()
            raise
        self._link = Link(redis, keys, self._name, count)
        self._feed = Feed(self._link)
        return self

    @property
    def problem(self) -> str | None:
        """What the server says, while it refuses this client in a way that waiting cannot mend."""
        return next(iter(self._link.problems.values()), None)

    async def __aexit__(self, *_: object) -> None:
        await self._link.close()

    async def send(
        self,
        match: str,
        command: Mapping[str, Any] | Command,
        *,
        seat: int | None = None,
        id: str | None = None,
        expect: int | None = None,
        observe: bool = False,
    ) -> Reply:
        """A refusal comes back as a reply whose `ok` is false."""
        id = next(self._ids) if id is None else id
        envelope: Json = {"id": id, "match": match, "reply_to": self._link.name, "command": command}
        if seat is not None:
            envelope["seat"] = seat
        if expect is not None:
            envelope["expect"] = expect
        if observe:
            envelope["observe"] = True
        return await self._link.ask((match, seat, id), _encode(envelope), self._timeout)

    async def create(
        self, /, match: str, game: str, seats: Sequence[Json] = ({}, {}), **fields: Any
    ) -> Reply:
        """Send CreateMatch, with any of its other fields. Raises RefusedError."""
        command = {"type": "CreateMatch", "game": game, "seats": seats, **fields}
        return (await self.send(match, command)).unwrap()

    async def observe(self, match: str, seat: int | None = None, since: int | None = None) -> Reply:
        """The view, `legal`, and the events after version `since`. Raises RefusedError."""
        return (await self.send(match, {"type": "Observe", "since": since}, seat=seat)).unwrap()

    async def query(self, /, type: str, **fields: Any) -> Any:
        """A query's `data`. Raises RefusedError."""
        id = next(self._ids)
        body = _encode({"id": id, "reply_to": self._link.name, "query": {"type": type, **fields}})
        answer: Answer = await self._link.ask((None, None, id), body, self._timeout)
        answer.unwrap()
        return answer.data

    async def export(self, match: str) -> bytes:
        """An ended match's log, as `turnlog audit` reads it."""
        lines: list[Any] = []
        cursor: int | None = 0
        while cursor is not None:
            page = await self.query("ExportMatch", match=match, cursor=cursor)
            lines += page["lines"]
            cursor = page["next"]
        return msgspec.json.Encoder().encode_lines(lines)

    async def follow(
        self, match: str, seat: int | None = None, *, since: int = 0, views: bool = True
    ) -> AsyncGenerator[Reply, None]:
        """Yield the match as it stands, then each change to it, until it has ended.

        Every event after version `since` comes once, in order, with its `version`. Without `views`,
        later updates come straight from the feed, which is cheaper but shows only public events.
        """
        async with self._feed.listening(match) as inbox:
            last = await self.observe(match, seat, since)
            yield last
            while last.result is None:
                if not inbox.commits:
                    await inbox.stirred.wait()
                inbox.stirred.clear()
                commit = inbox.commits.popleft() if inbox.commits else None
                if commit and commit.version <= last.version and inbox.commits:
                    continue
                if commit and commit.head == last.head:
                    continue
                if commit and commit.prev == last.head and not views:
                    for event in commit.events:
                        event["version"] = commit.version
                    yield (last := commit)
                    continue
                fresh = await self.observe(match, seat, last.version)
                if fresh.head != last.head:
                    yield (last := fresh)
