"""A socket's session: it follows a player, a tournament, or one match and takes its seat's moves.

A move and an update pass through by callbacks. Only what is rarer has a task.
"""

import asyncio
from collections.abc import Awaitable, Coroutine
from typing import Any

import msgspec
from websockets import CloseCode

from turnlog.client import OverloadedError, RefusedError, Reply
from turnlog.client.connection import LOST
from turnlog.client.follower import Follower
from turnlog.gateway.access import STRANGER
from turnlog.gateway.admission.limits import (
    BYTES_PER_REQUEST,
    LABELS_PER_REQUEST,
    PREVIEWS_PER_REQUEST,
    SEQUEL_COST,
    bearer,
)
from turnlog.gateway.denial import DeniedError, overloaded
from turnlog.gateway.following.galleries import Watch
from turnlog.gateway.following.names import Called
from turnlog.gateway.following.presence import Onlooker
from turnlog.gateway.following.relay import Relayed
from turnlog.gateway.following.websocket import Socket
from turnlog.gateway.host import Host, seat_for
from turnlog.gateway.messages import (
    Answered,
    AskLabels,
    Failed,
    Follow,
    FollowMe,
    FollowTournament,
    Foresee,
    Labels,
    Ping,
    Pong,
    Sequel,
    SocketMove,
)
from turnlog.protocol.intake import admit
from turnlog.runtime.logs import log, whereabouts
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.log.decoding import Decoder

GREETING_SECONDS = 10
REST_SECONDS = 0.1
"""How long a socket that is over its limit is left unread, so that refusing it costs little."""

Wanted = Follow | FollowMe | FollowTournament
Message = Wanted | SocketMove | AskLabels | Foresee | Ping

_encode = msgspec.json.Encoder().encode
_messages = Decoder[Message](Message).decode


class Session:
    """On a failure the caller is told why, and may resume from its version."""

    def __init__(self, host: Host, socket: Socket, address: str) -> None:
        self.is_busy = False
        self._host = host
        self._socket = socket
        self._address = address
        self._holder = STRANGER
        self._account = host.limits.account(address, None)
        self._wanted: Wanted | None = None
        self._follower: Follower | Watch | None = None
        self._called: Called | None = None
        """None if the socket wants no words."""
        self._onlooker: Onlooker | None = None
        self._last: Relayed | None = None
        """The latest update, if the socket may ask for its labels."""
        self._answering: asyncio.Task[None] | None = None
        self._wording: asyncio.Future[bytes] | None = None
        self._greeting: asyncio.TimerHandle | None = None
        self._is_counted = False

    def start(self) -> None:
        try:
            self._host.limits.open_socket(self._address)
        except DeniedError as denial:
            self._socket.accept(self)
            self.fail(denial)
        else:
            self._is_counted, loop = True, asyncio.get_running_loop()
            self._greeting = loop.call_later(GREETING_SECONDS, self.fail, TimeoutError())
            self._socket.accept(self)

    def fail(self, error: Exception) -> None:
        code = CloseCode.TRY_AGAIN_LATER
        if isinstance(error, DeniedError | RefusedError):
            self._socket.send(_encode(Failed(error.error)))
            if error.error.code not in ("rate_limited", "unavailable", "internal"):
                code = CloseCode.POLICY_VIOLATION
        elif not isinstance(error, LOST):
            log.error("a socket failed", error=whereabouts(error))
        self._socket.close(code)

    def end(self) -> None:
        self._stop_following()
        if self._answering:
            self._answering.cancel()
        if self._is_counted:
            self._host.limits.close_socket(self._address)

    # What the caller sends

    def hear(self, body: bytes) -> None:
        if len(body) > BYTES_PER_REQUEST:
            self._account.charge(len(body) / BYTES_PER_REQUEST)
        message, wanted = admit(body, _messages), self._wanted
        if type(wanted) is Follow and type(message) not in (Follow, Ping, AskLabels, Foresee):
            self._answer(message, wanted)
        elif isinstance(message, Ping):
            self._in_a_task(self._pong())
        elif isinstance(message, Foresee) and isinstance(wanted, Follow):
            self._in_a_task(self._foresee(message))
        elif isinstance(message, AskLabels) and isinstance(wanted, Follow):
            self._in_a_task(self._label(message))
        elif isinstance(wanted, FollowMe | FollowTournament):
            self.fail(DeniedError("malformed", "A socket that follows no match takes only `ping`."))
        elif isinstance(message, Wanted):
            self._in_a_task(self._follow(message))
        else:
            cause = message.message if isinstance(message, Refusal) else "Send `follow` first."
            self.fail(DeniedError("malformed", cause))

    def _answer(self, message: Message | Refusal, wanted: Follow) -> None:
        try:
            self._account.spend()
            if type(message) is SocketMove:
                self._move(message, wanted)
            elif isinstance(message, Refusal):
                raise DeniedError(message.code, message.message)
            else:
                raise DeniedError("malformed", "This message needs a socket of its own.")
        except Exception as error:
            self._conclude(error, getattr(message, "id", None))

    def _move(self, move: SocketMove, wanted: Follow) -> None:
        holder, follower = self._holder, self._follower
        seat = seat_for(holder, move)
        if move.command.get("type") == "Observe":
            self._in_a_task(self._observe(move, wanted))
            return
        by_update = wanted.views and type(follower) is Follower and follower.is_listening
        self._host.client.post(
            wanted.match, seat, move, holder, by_update, lambda o: self._conclude(o, move.id)
        )
        self.is_busy = True

    async def _observe(self, move: SocketMove, wanted: Follow) -> None:
        try:
            reply = await self._host.move(wanted.match, self._holder, move, self._address)
        except (DeniedError, OverloadedError) as error:
            reply = self._refusal(error, move.id)
            await asyncio.sleep(REST_SECONDS)
        self._socket.send(_encode(Answered(reply)))

    def _conclude(self, outcome: Reply | Exception, id: str | None) -> None:
        if isinstance(outcome, DeniedError | OverloadedError):
            outcome = self._refusal(outcome, id)
        if isinstance(outcome, Exception):
            self.fail(outcome)
            return
        self._socket.send(_encode(Answered(outcome)))
        if outcome.error and outcome.error.code == "rate_limited":
            self._in_a_task(asyncio.sleep(REST_SECONDS))
        elif self.is_busy:
            self.is_busy = False
            self._socket.go_on()

    def _refusal(self, error: DeniedError | OverloadedError, id: str | None) -> Reply:
        denial = error if isinstance(error, DeniedError) else overloaded()
        match = getattr(self._wanted, "match", None)
        return Reply(id, match, self._holder.seat, ok=False, error=denial.error)

    async def _label(self, asked: AskLabels) -> None:
        per_request = PREVIEWS_PER_REQUEST if asked.previews else LABELS_PER_REQUEST
        await self._pay(1 + len(asked.choices) / per_request)
        if self._last and self._last.version == asked.version:
            self._socket.send(await self._host.wording.labels(self._last, asked))
        else:
            self._socket.send(_encode(Labels(asked.version, asked.choices, None)))

    async def _foresee(self, asked: Foresee) -> None:
        await self._pay(SEQUEL_COST)
        if self._last and self._last.version == asked.version:
            self._socket.send(await self._host.wording.sequel(self._last, asked.choice))
        else:
            self._socket.send(_encode(Sequel(asked.version, asked.choice, None)))

    async def _pong(self) -> None:
        await self._pay(1)
        self._socket.send(_encode(Pong()))

    async def _pay(self, requests: float) -> None:
        """For a message that has no way to be refused: a caller who is over its limit waits."""
        self._account.charge(requests)
        if (seconds := self._account.wait()) > 0:
            await asyncio.sleep(seconds)

    def _in_a_task(self, work: Coroutine[Any, Any, None]) -> None:
        """The caller's next message waits for this."""
        self.is_busy, self._answering = True, asyncio.create_task(work)
        self._answering.add_done_callback(self._after_task)

    def _after_task(self, task: "asyncio.Task[None]") -> None:
        self.is_busy, self._answering = False, None
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.fail(error)
        self._socket.go_on()

    # What the caller is sent

    async def _follow(self, wanted: Wanted) -> None:
        host = self._host
        self._stop_following()
        self._wanted, self._account = wanted, host.limits.account(self._address, wanted.token)
        if isinstance(wanted, FollowMe):
            self._holder = await host.access.player(wanted.token)
            self._follower = host.client.view_follower("player", self._holder.player, "owner", self)
        elif isinstance(wanted, FollowTournament):
            self._account.spend()
            self._holder = await host.access.viewer(wanted.token, None)
            self._follower = host.galleries.watch(
                wanted.tournament, self, lambda first: self._account.charge(first.tournament_cost())
            )
        else:
            self._account.spend()
            self._holder = await host.access.viewer(wanted.token, wanted.match)
            self._called = Called(host.names) if wanted.views and wanted.words else None
            self._follower = self._match_follower(wanted, self._holder.seat)
        host.access.watch(self.fail, self._holder)
        self._follower.go_on()

    def _match_follower(self, wanted: Follow, seat: int | None) -> Follower:
        host, is_first = self._host, True

        async def observe(since: int) -> Reply:
            """The caller pays for the history that it asked for, but not for our gaps."""
            nonlocal is_first
            if not is_first:
                return await host.client.observe(wanted.match, seat, since)
            is_first = False
            bearer.set(wanted.token)
            first = await host.read(
                lambda: host.client.observe(wanted.match, seat, since), since, self._address
            )
            if wanted.presence and isinstance(follower := self._follower, Follower):
                seats = len(first.seats or ())
                self._onlooker = Onlooker(wanted.match, seats, self._socket, follower)
                host.presence.add(self._onlooker)
            return first

        return host.client.follower(wanted.match, seat, wanted.views, observe, wanted.since, self)

    def _stop_following(self) -> None:
        self._host.access.forget(self.fail)
        for running in (self._greeting, self._wording):
            if running:
                running.cancel()
        if self._follower:
            self._follower.close()
        if self._onlooker:
            self._host.presence.remove(self._onlooker)
        self._greeting = self._wording = self._follower = self._called = self._last = None
        self._onlooker = None

    @property
    def is_ready(self) -> bool:
        return not (self._wording or self._socket.is_full)

    def drained(self) -> None:
        if self._follower:
            self._follower.go_on()

    def take(self, change: Relayed) -> None:
        try:
            self._holder.admit(change)
            text = self._in_words(change, self._called) if self._called else change.message()
        except Exception as error:
            self.fail(error)
            return
        if isinstance(text, bytes):
            self._socket.send(text)
        else:
            self._wording = asyncio.ensure_future(text)
            self._wording.add_done_callback(self._send_late)

    def _in_words(self, update: Relayed, called: Called) -> bytes | Awaitable[bytes]:
        with_labels = getattr(self._wanted, "labels", True)
        self._last = None if with_labels else update
        if (names := called.known_at(update.seats or ())) is None:
            return self._with_new_names(update, called)
        return self._host.wording.message(update, names, with_labels)

    async def _with_new_names(self, update: Relayed, called: Called) -> bytes:
        await called.look_up(update.seats or ())
        text = self._in_words(update, called)
        return text if isinstance(text, bytes) else await text

    def _send_late(self, text: "asyncio.Future[bytes]") -> None:
        if text is self._wording and not text.cancelled():
            self._wording = None
            try:
                self._socket.send(text.result())
            except Exception as error:
                self.fail(error)
            self.drained()
