"""The asynchronous client. It needs no more rights than an integrator has."""

import contextlib
import functools
import itertools
import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Any, Self

import msgspec

from turnlog.client import subscription
from turnlog.client.addresses import addressed
from turnlog.client.connection import Connection
from turnlog.client.follower import Follower, Mailbox
from turnlog.client.messages import Answer, Commit, Json, Reply
from turnlog.client.requests import Requests
from turnlog.client.subscriber import Subscriber
from turnlog.runtime import tracing
from turnlog.store.server.connection import connect_async
from turnlog.store.server.database import partitions_in
from turnlog.store.server.keys import Keys
from turnlog_domain.aggregates import Audience
from turnlog_domain.aggregates.streams import stream_of
from turnlog_domain.kernel import Command, parse

_encode = msgspec.json.Encoder().encode
_encode_lines = msgspec.json.Encoder().encode_lines
_ClientName: Any = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_.:-]{0,111}$")]
CAN_WAIT = ("CreateMatch", "Observe")


class Client:
    """The asynchronous client. Use it as `async with Client(url) as client`.

    A request is resent under the same id until its reply comes, so it applies once. After `timeout`
    seconds it raises TimeoutError, and its outcome is unknown. While the service is far behind,
    requests are held back, moves last of all, and then refused with OverloadedError.
    """

    _answer_type: type[Answer] = Answer

    def __init__(
        self, url: str, *, namespace: str = "turnlog", name: str = "client", timeout: float = 30
    ) -> None:
        parse(name, _ClientName, "name")
        self._url = url
        self._keys = Keys(namespace)
        self._name = name
        self._timeout = timeout
        run = secrets.token_hex(6)
        self._ids = (f"{run}.{number}" for number in itertools.count())

    async def __aenter__(self) -> Self:
        redis, keys = await connect_async(self._url), self._keys
        try:
            count = partitions_in(await redis.hgetall(keys.meta), keys.namespace)
        except BaseException:
            await redis.aclose()
            raise
        decode = self._decoder()
        self._connection = Connection(redis, keys, count)
        self._requests = Requests(self._connection, self._name, decode)
        self._subscriber = Subscriber(self._connection, self._update_decoder())
        return self

    def _decoder(self) -> Callable[[bytes], Answer]:
        return msgspec.json.Decoder(addressed(self._answer_type)).decode

    def _update_decoder(self) -> Callable[[bytes], Answer]:
        return self._decoder()

    @property
    def problem(self) -> str | None:
        """The server's error, while it refuses this client in a way that waiting cannot mend."""
        return next(iter(self._connection.problems.values()), None)

    async def __aexit__(self, *_: object) -> None:
        self._requests.close()
        await self._connection.close()

    async def send(
        self,
        match: str,
        command: Mapping[str, Any] | Command,
        *,
        seat: int | None = None,
        id: str | None = None,
        expect: int | None = None,
        observe: bool = False,
        actor: str | None = None,
        traceparent: str | None = None,
        holder: str | None = None,
        via: str | None = None,
    ) -> Reply:
        """Send a match's command. A refusal comes back as a reply whose `ok` is false.

        `holder` is the player whom you send it for, or "" if they have no name. It is refused if
        their seat has been handed over.

        `via` is the gateway's own, to say which door the command came by.
        """
        id = next(self._ids) if id is None else id
        if not isinstance(id, str):  # No reply could name it, so this would only time out.
            raise TypeError("`id` must be a string")
        envelope: Json = {
            "id": id,
            "match": match,
            "reply_to": self._requests.reply_to,
            "command": command,
        }
        if seat is not None:
            envelope["seat"] = seat
        if expect is not None:
            envelope["expect"] = expect
        if observe:
            envelope["observe"] = True
        if actor is not None:
            envelope["actor"] = actor
        if via is not None:
            envelope["via"] = via
        if holder is not None:
            envelope["holder"] = holder
        if traceparent := traceparent or tracing.current.get():
            envelope["traceparent"] = traceparent
        kind = type(command).__name__ if isinstance(command, Command) else command.get("type")
        return await self._requests.ask(
            (match, seat, id), _encode(envelope), self._timeout, urgent=kind not in CAN_WAIT
        )

    async def send_player(
        self,
        player: str,
        command: Mapping[str, Any] | Command,
        *,
        id: str | None = None,
        actor: str | None = None,
        via: str | None = None,
    ) -> Reply:
        """Send a player's command. The reply's `view` is the player's own."""
        return await self._send_to("player", player, command, id, actor, via)

    async def send_tournament(
        self,
        tournament: str,
        command: Mapping[str, Any] | Command,
        *,
        id: str | None = None,
        actor: str | None = None,
        via: str | None = None,
    ) -> Reply:
        """Send a tournament's command. A refusal comes back as a reply whose `ok` is false."""
        return await self._send_to("tournament", tournament, command, id, actor, via)

    async def _send_to(
        self,
        kind: str,
        name: str,
        command: Mapping[str, Any] | Command,
        id: str | None = None,
        actor: str | None = None,
        via: str | None = None,
    ) -> Reply:
        """Send a command to an aggregate of any kind that has no seats."""
        id = next(self._ids) if id is None else id
        envelope = {"id": id, kind: name, "reply_to": self._requests.reply_to}
        if via is not None:
            envelope["via"] = via
        body = _encode(
            envelope | {"command": command, "actor": actor, "traceparent": tracing.current.get()}
        )
        return await self._requests.ask((stream_of(kind, name), None, id), body, self._timeout)

    async def ban(
        self, /, player: str, reason: str, *, until: int | None = None, **sending: str | None
    ) -> Reply:
        """Send BanPlayer, with any `id` and `actor`. `until` is in epoch milliseconds.

        Raises RefusedError.
        """
        command = {"type": "BanPlayer", "reason": reason, "until": until}
        return (await self.send_player(player, command, **sending)).unwrap()

    async def unban(
        self, /, player: str, reason: str | None = None, **sending: str | None
    ) -> Reply:
        """Send UnbanPlayer, with any `id` and `actor`. Raises RefusedError."""
        command = {"type": "UnbanPlayer", "reason": reason}
        return (await self.send_player(player, command, **sending)).unwrap()

    async def revoke_tokens(
        self, /, player: str, reason: str | None = None, **sending: str | None
    ) -> Reply:
        """Send RevokeTokens, with any `id` and `actor`. Raises RefusedError."""
        command = {"type": "RevokeTokens", "reason": reason}
        return (await self.send_player(player, command, **sending)).unwrap()

    async def create(
        self, /, match: str, game: str, seats: Sequence[Json] = ({}, {}), **fields: Any
    ) -> Reply:
        """Send CreateMatch, with any of its other fields. Raises RefusedError."""
        command = {"type": "CreateMatch", "game": game, "seats": seats, **fields}
        return (await self.send(match, command)).unwrap()

    async def hand_over(
        self,
        /,
        match: str,
        seat: int,
        *,
        player: str | None = None,
        bot: str | None = None,
        reason: str | None = None,
        **sending: Any,
    ) -> Reply:
        """Send HandOverSeat, with any `id` and `actor`. Raises RefusedError."""
        fields = {"seat": seat, "player": player, "bot": bot, "reason": reason}
        return (await self.send(match, {"type": "HandOverSeat", **fields}, **sending)).unwrap()

    async def observe(
        self,
        match: str,
        seat: int | None = None,
        since: int | None = None,
        until: int | None = None,
    ) -> Reply:
        """The view, `legal`, and the events after version `since` up to `until`.

        Raises RefusedError.
        """
        command = {"type": "Observe", "since": since} | ({} if until is None else {"until": until})
        return (await self.send(match, command, seat=seat)).unwrap()

    async def query(self, /, type: str, **fields: Any) -> Any:
        """Send a query and return its `data`. Raises RefusedError if it is refused."""
        id = next(self._ids)
        body = _encode(
            {"id": id, "reply_to": self._requests.reply_to, "query": {"type": type, **fields}}
        )
        answer: Answer = await self._requests.ask((None, None, id), body, self._timeout)
        answer.unwrap()
        return answer.data

    async def export(self, match: str) -> bytes:
        """An ended match's log, as `turnlog audit` reads it."""
        pages: list[bytes] = []
        cursor: int | None = 0
        while cursor is not None:
            page = await self.query("ExportMatch", match=match, cursor=cursor)
            pages.append(_encode_lines(page["lines"]))
            cursor = page["next"]
        return b"".join(pages)

    def commits(
        self, cursor: str | None = None, seen: Callable[[str], int] = lambda match: 0
    ) -> AsyncGenerator[Commit, None]:
        """Yield every match's commits, each match's in order, and then follow them live.

        To go on where you stopped, store each commit's `cursor` and `version` with what you made
        of it. `seen` gives a match's last stored version; without it, some commits come again.
        """
        return subscription.commits(self.query, cursor, seen)

    def follow(
        self, match: str, seat: int | None = None, *, since: int = 0, views: bool = True
    ) -> AsyncGenerator[Reply, None]:
        """Yield the match as it stands, then each change to it, until it has ended.

        Every event after version `since` comes once, in order, with its `version`. Without `views`,
        later updates hold only public events, which is cheaper.
        """
        observe = functools.partial(self.observe, match, seat)
        return self._follow(match, audience_of(seat, views), observe, since)

    def follow_player(self, player: str) -> AsyncGenerator[Reply, None]:
        """Yield a player's view as it stands, and again after each change to it."""
        observe = functools.partial(self._observe_view, "player", player)
        return self._follow(stream_of("player", player), "owner", observe, 0)

    async def follow_tournament(self, tournament: str) -> AsyncGenerator[Reply, None]:
        """Yield a tournament as it stands, and then after each change, until it has ended.

        Each has a `view`, so changes that come close together may be yielded as one.
        """
        observe = functools.partial(self._observe_view, "tournament", tournament)
        stream, shown = stream_of("tournament", tournament), Reply()
        async with contextlib.aclosing(self._follow(stream, "public", observe, 0)) as changes:
            async for change in changes:
                if change.view or change.version > shown.version:
                    yield (shown := change if change.view else await observe())
                if shown.status in ("finished", "aborted"):
                    return

    async def _observe_view(self, kind: str, name: str, since: int = 0) -> Reply:
        """For a follower that wants each view, and none of the events that it has missed."""
        return (await self._send_to(kind, name, {"type": "Observe"})).unwrap()

    async def _follow(
        self,
        stream: str,
        audience: Audience,
        observe: Callable[[int], Awaitable[Reply]],
        since: int,
    ) -> AsyncGenerator[Reply, None]:
        follower = Follower(self._subscriber, stream, audience, observe, since, box := Mailbox())
        try:
            while not isinstance(change := await box.get(), Exception):
                yield change
                if change.result is not None:
                    return
                follower.go_on()
            raise change
        finally:
            follower.close()


def audience_of(seat: int | None, views: bool) -> Audience:
    return "public" if not views else "spectator" if seat is None else seat
