"""The gateway's client. It passes views, events and legal moves on as the worker encoded them."""

import functools
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import msgspec
from msgspec import Raw, structs

from turnlog.client import Client, Error, Reply
from turnlog.client.asynchronous import audience_of
from turnlog.client.follower import Follower, Recipient
from turnlog.client.messages import Answer
from turnlog.gateway.access import Holder
from turnlog.gateway.admission.limits import COMMITS_PER_REQUEST, VIEW_BYTES_PER_REQUEST
from turnlog.gateway.messages import Move, Update
from turnlog.protocol.messages import NEEDS_ARCHIVE
from turnlog_domain.aggregates.streams import stream_of
from turnlog_domain.kernel.match.events import Place

_encode = msgspec.json.Encoder().encode
_FAILED = Error("internal", "The service failed at this request; its operator can see why.")
_AWAY = Error("unavailable", f"Nothing changed: this {NEEDS_ARCHIVE}. Try again soon.")
_NOTHING = Raw(b"[]")
_NULL = Raw(b"null")


class Relayed(Answer, dict=True):
    """A reply or an update. All the sockets that show an update share this one object."""

    events: Raw = _NOTHING  # type: ignore[assignment]
    view: Raw = _NULL
    legal: Raw = _NOTHING  # type: ignore[assignment]
    seats: list[Place] | None = None  # type: ignore[assignment]
    replied: Raw | msgspec.UnsetType = msgspec.UNSET

    def __post_init__(self) -> None:
        """The cause of a failure may name a file or a server, so it is not for visitors."""
        if self.error and self.error.code == "internal":
            self.error = _AWAY if NEEDS_ARCHIVE in self.error.message else _FAILED

    def message(self) -> bytes:
        """The socket message without words. It is made once."""
        made: bytes | None = self.__dict__.get("plain")
        if made is None:
            made = self.__dict__["plain"] = _encode(Update(self))
        return made

    def tournament_cost(self) -> float:
        """In requests. An ended tournament may have had to be read whole, from the archive."""
        commits = self.version if self.status in ("finished", "aborted") else 0
        return len(self.view) / VIEW_BYTES_PER_REQUEST + commits / COMMITS_PER_REQUEST

    def take_reply(self) -> "Relayed":
        """Take out of a mover's update the reply that it stands for."""
        events, self.replied = self.replied, msgspec.UNSET
        reply = structs.replace(self, events=events, **_ONLY_IN_UPDATES)
        self.id = None
        return reply


_WITH_A_VIEW = ("view", "prompt", "legal", "forms", "game", "seats", "private", "forced", "holder")
_ONLY_IN_UPDATES = {name: getattr(Relayed(), name) for name in (*_WITH_A_VIEW, "prev")}


class Relay(Client):
    """Besides a client's coroutines it has callbacks, so that a socket's messages need no task."""

    _answer_type = Relayed

    def post(
        self,
        match: str,
        seat: int,
        move: Move,
        holder: Holder,
        by_update: bool,
        settle: Callable[[Any], object],
    ) -> None:
        """Send a move. `by_update` says that we are listening for the seat's updates."""
        id = move.id or next(self._ids)
        envelope = {
            "id": id,
            "match": match,
            "seat": seat,
            "reply_to": self._requests.reply_to,
            "command": move.command,
            "expect": move.expect,
            "via": holder.via,
            "holder": holder.named,
            "observe": move.observe,
            "by_update": by_update,
        }
        self._requests.post(
            (match, seat, id), _encode(envelope), self._timeout, settle, urgent=True
        )

    def follower(
        self,
        match: str,
        seat: int | None,
        views: bool,
        observe: Callable[[int], Awaitable[Reply]],
        since: int,
        recipient: Recipient,
    ) -> Follower:
        audience = audience_of(seat, views)
        return Follower(self._subscriber, match, audience, observe, since, recipient)

    def view_follower(self, kind: str, id: str, audience: str, recipient: Recipient) -> Follower:
        """For an aggregate that has no seats."""
        observe = functools.partial(self._observe_view, kind, id)
        return Follower(self._subscriber, stream_of(kind, id), audience, observe, 0, recipient)

    async def listened_for(self, seats: Iterable[tuple[str, int]]) -> list[bool]:
        """For each match and seat, whether anyone follows it, by a gateway or otherwise."""
        return await self._subscriber.listened_for(seats)

    def _update_decoder(self) -> Callable[[bytes], Answer]:
        decode = msgspec.json.Decoder(Relayed).decode

        def decode_and_answer(body: bytes) -> Relayed:
            update = decode(body)
            if update.id:
                self._requests.hear((update.match, update.seat, update.id), update.take_reply())
            return update

        return decode_and_answer
