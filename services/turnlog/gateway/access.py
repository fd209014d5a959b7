"""Who may come in: it checks each token against bans, revocations and the site's own rule."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Literal, NoReturn, cast

from cachetools import LRUCache
from msgspec import Struct

from turnlog.client import Client, Reply
from turnlog.client.connection import LOST
from turnlog.errors import TurnlogError
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.oidc import Provider
from turnlog.gateway.settings import GatewaySettings
from turnlog.gateway.tokens import Tokens, Vouched, unchecked
from turnlog.protocol.doors import via
from turnlog.store.gateway_state import GatewayState
from turnlog.store.restrictions import Restrictions
from turnlog.store.server.keys import partition_of
from turnlog_domain.kernel.match.events import Place
from turnlog_domain.kernel.match.guests import is_guest
from turnlog_domain.matches.messages import barring
from turnlog_domain.players.aggregate import stream_of

REFRESH_SECONDS = 1.0
MAX_KNOWN_SEATS = 10_000
LAST_DATE_MS = 253_402_300_799_000
"""The end of the year 9999."""

SIGN_IN = "This site is only for players who have signed in."
NO_GUESTS = "This site has no guests: sign in."
_NO_POOLS = "A guest cannot play in a pool: sign in."
_NOT_THEIR_POOL = "You have not been admitted to this pool: it is not in your token's `pools`."
_REVOKED = "This player token or seat token has been revoked: sign in again."
_NEEDS_IAT = " A new player token needs an `iat`, to show that it is new."


class Holder(Struct, frozen=True):
    """Whom a good token speaks for."""

    player: str = ""
    """Empty for someone with no name."""
    issued: float = 0
    """The `iat` of the player's token. A token that was bought with that one has the same."""
    seat: int | None = None
    pools: tuple[str, ...] | None = None
    token: str | None = None
    via: str = "g"
    """What the log of the token's own match or player records of it."""
    named: str = ""
    """The player whom a seat's token itself names. Only they can hold a seat after a handover."""

    def check_pool(self, pool: object) -> None:
        """Raises unless the player may play in this pool. None is outside every pool."""
        pools = () if is_guest(self.player) else self.pools
        if not (pool is None or pools is None or pool in pools):
            raise DeniedError("forbidden", _NO_POOLS if is_guest(self.player) else _NOT_THEIR_POOL)

    def admit(self, reply: Reply) -> Reply:
        """The reply, unless it shows a seat that has been handed over to someone else."""
        if reply.holder is not None and (refusal := barring(reply.holder, self.named)):
            raise DeniedError(refusal.code, refusal.message)
        return reply


STRANGER = Holder()
Closer = Callable[[DeniedError], object]


class WithdrawnError(DeniedError):
    """The token is well made, but its player is banned or it has been revoked."""


class Access:
    def __init__(
        self, tokens: Tokens, client: Client, state: GatewayState, settings: GatewaySettings
    ) -> None:
        self._tokens = tokens
        self._client = client
        self._state = state
        self._settings = settings
        self._provider = Provider.of(settings)
        self._restrictions: Sequence[Restrictions] = ()
        self._watched: dict[Closer, Holder] = {}
        self._sitters: LRUCache[tuple[str, int], str] = LRUCache(MAX_KNOWN_SEATS)

    async def player(self, token: str) -> Holder:
        """A player whom the operator's back end or provider vouches for, or a guest of ours."""
        if self._provider and self._provider.may_have_signed(token):
            claims = await self._provider.read(token)
        else:
            claims = self._tokens.read(token, "player", Vouched)
        if is_guest(claims.sub) and not self._settings.has_guests():
            raise DeniedError("unauthorized", NO_GUESTS)
        door = via("g", claims.sub, token)
        return self.check(Holder(claims.sub, claims.iat, None, claims.pools, token, door))

    async def seat(
        self, token: str, match: str, purpose: Literal["seat", "host"] = "seat"
    ) -> Holder:
        claims = self._tokens.place(purpose, token, match)
        player = claims.sub
        if player is None and purpose == "seat":
            player = await self._sitter(match, claims.seat)
        door = via("g", match, token)
        holder = Holder(player or "", claims.iat, claims.seat, None, token, door, claims.sub or "")
        return self.check(holder)

    async def viewer(self, token: str | None, match: str | None) -> Holder:
        """A seat or a spectator. Where sign-in is required, a spectator gives a player's token."""
        if token is None:
            return self.check(STRANGER)
        if match is None or (self._settings.require_sign_in and "seat" not in unchecked(token)):
            return await self.player(token)
        return await self.seat(token, match)

    def check(self, holder: Holder) -> Holder:
        """Raises unless the holder is welcome now. It asks nothing of Redis."""
        if self._settings.require_sign_in and (not holder.player or is_guest(holder.player)):
            raise DeniedError("unauthorized", SIGN_IN)
        if holder.player:
            stream = stream_of(holder.player)
            known = self._restrictions[partition_of(stream, len(self._restrictions))]
            if (until := known.bans.get(stream.encode(), 0)) > self._state.now():
                raise WithdrawnError("forbidden", f"This player is banned{_until(until)}.")
            if known.revocations.get(stream.encode(), -1) >= 1000 * max(holder.issued, 0):
                lacks_iat = not (holder.issued or is_guest(holder.player)) and holder.seat is None
                raise WithdrawnError("unauthorized", _REVOKED + _NEEDS_IAT * lacks_iat)
        return holder

    def watch(self, close: Closer, holder: Holder) -> None:
        """For a socket: call `close`, once, if the holder stops being welcome."""
        self._watched[close] = self.check(holder)

    def forget(self, close: Closer) -> None:
        self._watched.pop(close, None)

    async def load(self) -> None:
        """Read every ban and revocation. No token can be checked before this."""
        self._restrictions = await self._state.restrictions()
        self._expel()

    async def keep_fresh(self) -> None:
        """Each partition is followed by itself, so that a Cluster's lost node delays no other."""
        async with asyncio.TaskGroup() as tasks:
            if self._provider:
                tasks.create_task(self._provider.keep_fresh())
            while True:
                followers = [tasks.create_task(self._follow(each)) for each in self._restrictions]
                await self._outlast_partitions()
                for each in followers:
                    each.cancel()

    async def _outlast_partitions(self) -> None:
        """Return once a repartition has ended, and its partitions have been read."""
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            with contextlib.suppress(*LOST, TurnlogError):
                if await self._state.partitions() != len(self._restrictions):
                    return await self.load()

    async def _follow(self, restrictions: Restrictions) -> NoReturn:
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            with contextlib.suppress(*LOST):
                if await restrictions.refresh():
                    self._expel()

    def _expel(self) -> None:
        for close, holder in list(self._watched.items()):
            try:
                self.check(holder)
            except DeniedError as denial:
                self.forget(close)
                close(denial)

    async def _sitter(self, match: str, seat: int) -> str:
        """The player of a seat whose token does not name its holder."""
        if (player := self._sitters.get((match, seat))) is None:
            now = await self._client.observe(match, seat)
            player = cast(list[Place], now.seats)[seat].player or ""
            if player or now.status != "open":
                self._sitters[match, seat] = player
        return player


def _until(time: float) -> str:
    if time > LAST_DATE_MS:
        return ""
    return f" until {datetime.fromtimestamp(time / 1000, UTC):%Y-%m-%d %H:%M} UTC"
