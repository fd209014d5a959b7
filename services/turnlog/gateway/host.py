"""What a browser may do with matches, and what it may not."""

import asyncio
import functools
import hashlib
import itertools
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, NoReturn, cast

import msgspec
from cachetools import LRUCache

from turnlog.client import OverloadedError, RefusedError, Reply
from turnlog.client.forwarder import Forwarder
from turnlog.gateway.access import STRANGER, Access, Holder
from turnlog.gateway.admission.limits import Limits
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.following.galleries import Galleries
from turnlog.gateway.following.names import Names
from turnlog.gateway.following.presence import Presence
from turnlog.gateway.following.relay import Relay
from turnlog.gateway.following.wording import Wording
from turnlog.gateway.messages import Created, Joining, Move, NewMatch, Seated
from turnlog.gateway.settings import GatewaySettings
from turnlog.gateway.tokens import Tokens
from turnlog.protocol.doors import via
from turnlog.store.gateway_state import COUNTED_SECONDS, GatewayState
from turnlog_domain.kernel.match.aggregate import creation_in
from turnlog_domain.kernel.match.commands import SUPPORT_COMMANDS
from turnlog_domain.kernel.match.events import Place
from turnlog_domain.matches.messages import barring

BACK_END_COMMANDS = ("CreateMatch", "JoinMatch", *(each.__name__ for each in SUPPORT_COMMANDS))
CREATING_SECONDS = 30
MAX_KNOWN_POOLS = 1000
EXPORTS_AT_ONCE = 4
"""A log is gathered in memory, and may be long."""
LOOKS_PER_REQUEST = 4
"""Checking whether this many counted matches have ended costs as much as one request."""

_PRIVATE = "This match is private: only its own seats may see it."
_NO_LOG = "A match's log is given only once it has ended, and a private one's only to its seats."


class Quota(NamedTuple):
    holder: str
    most: int
    refusal: str


class Host:
    def __init__(self, client: Relay, state: GatewayState, settings: GatewaySettings) -> None:
        self.client = client
        self.forwarder: Forwarder | None = None
        """Serves the routes under /api/backend, if they are on."""
        self.tokens = Tokens(settings.signing_key or secrets.token_hex(32))
        self.access = Access(self.tokens, client, state, settings)
        self.settings = settings
        self.limits = Limits(settings)
        self.state = state
        self.names = Names(client)
        self.presence = Presence(client)
        self.galleries = Galleries(client)
        self.tournament_pools = LRUCache[str, str | None](MAX_KNOWN_POOLS)
        self.wording = Wording(state.now)
        self.exports = asyncio.Semaphore(EXPORTS_AT_ONCE)

    async def agree_on_key(self) -> None:
        """Unless a signing key was given, use the one in Redis, or else put ours there."""
        if self.settings.signing_key is None:
            self.tokens.key = await self.state.signing_key(self.tokens.key)

    async def create(self, wanted: NewMatch, address: str, creator: Holder) -> Created:
        """Every person joins by invitation, so that each brings entropy of their own."""
        if any("player" in seat for seat in wanted.seats):
            raise DeniedError("forbidden", "A rated name comes only from a player token.")
        people = [seat.get("bot") is None for seat in wanted.seats]
        if wanted.seed is not None and sum(people) > 1:
            raise DeniedError("forbidden", "A match with other people cannot have a seed.")
        match = f"web-{secrets.token_hex(8)}"
        labels = {"title": wanted.title} if wanted.title else None
        passed_on = ("options", "clock", "seed", "pack", "private", "rated")
        given = {name: getattr(wanted, name) for name in passed_on}
        given |= {"game": wanted.game, "seats": wanted.seats, "labels": labels}
        reply = await self.open(match, address, creator, **given)
        invitations = [
            self.tokens.issue("invitation", match, seat) if is_person else None
            for seat, is_person in enumerate(people)
        ]
        host_token = self.tokens.issue("host", match, 0, creator.player, creator.issued)
        return Created(match, _first_event(reply)["commitment"], invitations, host_token)

    async def open(self, match: str, address: str, creator: Holder, **terms: Any) -> Reply:
        """Create a match whose seats have yet to be taken, and count it against its maker."""
        terms["rate_guests"] = False
        bots = [seat.get("bot") is not None for seat in terms["seats"]]
        quotas = self._quotas(address, creator.player, only_bots=all(bots))
        try:
            for quota in quotas:
                await self._count(match, quota, address)
            if any(bots):
                await self.state.note_origin(match, address)
            creation = {"type": "CreateMatch", "join": True, **terms}
            door = via("g", match, creator.token)
            return (await self.client.send(match, creation, via=door)).unwrap()
        except (DeniedError, RefusedError, OverloadedError) as error:
            if not (isinstance(error, RefusedError) and error.error.code == "match_exists"):
                await self.state.forget(match, [quota.holder for quota in quotas])
            raise

    def _quotas(self, address: str, creator: str, only_bots: bool) -> list[Quota]:
        quotas, settings = [], self.settings
        if only_bots:
            refusal = "Your address has {} unfinished matches between bots: wait for one to end."
            quotas.append(Quota(f"bots:{address}", settings.bot_matches_per_address, refusal))
        if creator:
            refusal = "You have {} unfinished matches: end one first."
            quotas.append(Quota(f"player:{creator}", settings.matches_per_player, refusal))
        refusal = "Your address has {} unfinished matches: end one first."
        return [*quotas, Quota(address, settings.matches_per_address, refusal)]

    async def terms_of(self, match: str, address: str) -> tuple[Any, Reply]:
        """A match's MatchCreated event, and how the match stands."""
        async with self.limits.reading(address) as charge:
            now = await self.client.observe(match, since=0, until=1)
            charge(now.version if now.result else 0)
        return _first_event(now), now

    async def cancel(self, match: str, token: str) -> Reply:
        holder = await self.access.seat(token, match, "host")
        return (await self.client.send(match, {"type": "CancelMatch"}, via=holder.via)).unwrap()

    async def join(self, match: str, joining: Joining, address: str) -> Seated:
        invitation, signed = joining.invitation, joining.player_token
        if not (invitation or signed):
            raise DeniedError("malformed", "Give an `invitation` or a `player_token`.")
        seat = self.tokens.place("invitation", invitation, match).seat if invitation else None
        holder = await self.access.player(signed) if signed else self.access.check(STRANGER)
        player = holder.player or None
        if "player" in joining.brings:
            raise DeniedError("forbidden", "A rated name comes only from a player token.")
        # The commitment is read first: it must be known before the entropy is given.
        created, now = await self.terms_of(match, address)
        players = [cast(Place, each).player for each in now.seats or ()]
        if seat is None and player not in players:
            await self._turn_away("No seat in this match is this player's.")
        seat = players.index(player) if seat is None else seat
        is_theirs = player is not None and players[seat] == player
        if not is_theirs and created["seats"][seat].get("player") not in (None, player):
            raise DeniedError("forbidden", "This seat is kept for a rated player.")
        resumed = is_theirs and now.status != "open"
        if not resumed:
            now = await self._sit(match, seat, player, joining)
            resumed = is_theirs and now.error is not None and now.error.code == "seat_taken"
            if not resumed:
                now.unwrap()
            if player and now.ok and (clock := created.get("clock")):
                seated = {"type": "SitDown", "match": match, "clock": clock}
                await self.client.send_player(player, seated, via=holder.via)
        token = self.tokens.issue("seat", match, seat, holder.player, holder.issued)
        return Seated(seat, token, created["commitment"], now.head, resumed)

    async def _sit(self, match: str, seat: int, player: str | None, joining: Joining) -> Reply:
        who = {"type": "JoinMatch", "player": player, "entropy": joining.entropy}
        attempt = hashlib.sha256((joining.attempt or secrets.token_hex()).encode()).hexdigest()
        door = via("g", match, joining.player_token or joining.invitation)
        return await self.client.send(
            match, joining.brings | who, seat=seat, id=f"join-{attempt}", via=door
        )

    async def move(self, match: str, holder: Holder, move: Move, address: str) -> Reply:
        seat = seat_for(holder, move)
        sending = functools.partial(
            self.client.send, match, move.command, seat=seat, id=move.id, expect=move.expect
        )
        if move.command.get("type") == "Observe":
            return holder.admit(await self.read(sending, move.command.get("since"), address))
        return await sending(observe=move.observe, holder=holder.named, via=holder.via)

    async def read(self, ask: Callable[[], Awaitable[Reply]], since: object, address: str) -> Reply:
        """Observe a match, and charge for its history. An ended one may have to be read whole."""
        async with self.limits.reading(address) as charge:
            reply = await ask()
            if reply.private and reply.seat is None:
                await self._turn_away(_PRIVATE)
            if reply.result:
                charge(reply.version)
            elif isinstance(since, int | float):
                charge(max(0, reply.version - int(since)))
        return reply

    async def export(self, match: str, holder: Holder, address: str) -> tuple[bytes, bool]:
        """A match's log, and whether the match has been voided.

        A stranger gets one refusal for a running match and a private one, so as to learn neither.
        """
        seat = holder.seat
        async with self.limits.reading(address) as charge, self.exports:
            # A match whose rules are not installed refuses this, and still has a log.
            now = await self.client.send(match, {"type": "Observe"}, seat=seat)
            if barring(now.holder, holder.named):  # A leaver may have what a spectator may.
                seat = None
            if seat is None and now.private:
                await self._turn_away(_NO_LOG)
            try:
                log = await self.client.export(match)
            except RefusedError as refusal:
                if refusal.error.code == "forbidden":
                    raise DeniedError("forbidden", _NO_LOG) from None
                raise
            charge(log.count(b"\n"))
        if seat is None and creation_in(log.split(b"\n", 2)[1]).private:
            raise DeniedError("forbidden", _NO_LOG)
        return log, now.voided

    async def _turn_away(self, cause: str) -> NoReturn:
        """Refuse a stranger in a way that does not show whether the match has been archived.

        While the archive is away, this query is refused just as an archived match would be.
        """
        await self.client.query("ListMatches", status="open", private=False, limit=1)
        raise DeniedError("forbidden", cause)

    async def _count(self, match: str, quota: Quota, address: str) -> None:
        """Count a new match against a quota, across every copy of the gateway."""
        now = time.time()
        if await self.state.count_match(quota.holder, match, now) <= quota.most:
            return
        async with self.limits.reading(address):
            held = await self.state.counted_matches(quota.holder)
            self.limits.charge(address, len(held) / LOOKS_PER_REQUEST)
            gone = await asyncio.gather(*(self._gone(name, now - at) for name, at in held.items()))
            await self.state.discount(quota.holder, *itertools.compress(held, gone))
        if gone.count(False) > quota.most:
            raise DeniedError("rate_limited", quota.refusal.format(quota.most))

    async def _gone(self, match: str, age: float) -> bool:
        reply = await self.client.send(match, {"type": "Observe"})
        if reply.ok and age < COUNTED_SECONDS:
            return reply.result is not None
        return age > CREATING_SECONDS


def seat_for(holder: Holder, move: Move) -> int:
    """The seat that a move is sent as. Raises if the holder may not send it."""
    if holder.seat is None:
        raise DeniedError("unauthorized", "A command needs a seat token.")
    if move.command.get("type") in BACK_END_COMMANDS:
        raise DeniedError("forbidden", f"{move.command['type']} cannot be sent from here.")
    return holder.seat


def _first_event(reply: Reply) -> Any:
    return msgspec.json.decode(cast(msgspec.Raw, reply.events))[0]
