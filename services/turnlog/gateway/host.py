"""What a browser may do with matches, and what it may not."""

import asyncio
import functools
import hashlib
import itertools
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any, cast

import msgspec

from turnlog.client import Client, OverloadedError, RefusedError, Reply
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.limits import Limits
from turnlog.gateway.messages import Created, Joining, Move, NewMatch, Seated
from turnlog.gateway.settings import GatewaySettings
from turnlog.gateway.tokens import Tokens
from turnlog.store.gateway_state import COUNTED_SECONDS, GatewayState

BACK_END_COMMANDS = ("CreateMatch", "JoinMatch", "AbortMatch")
CREATING_SECONDS = 30


class Host:
    def __init__(self, client: Client, state: GatewayState, settings: GatewaySettings) -> None:
        self.client = client
        self.tokens = Tokens(settings.signing_key or secrets.token_hex(32))
        self._key_is_given = settings.signing_key is not None
        self.limits = Limits(settings)
        self._state = state
        self._most_matches = settings.matches_per_address

    async def agree_on_key(self) -> None:
        """Unless a signing key was given, use the one in Redis, or else put ours there."""
        if not self._key_is_given:
            self.tokens.key = await self._state.signing_key(self.tokens.key)

    async def create(self, wanted: NewMatch, address: str) -> Created:
        """Every person joins by invitation, so that each brings entropy of their own."""
        if any("player" in seat for seat in wanted.seats):
            raise DeniedError("forbidden", "A rated name comes only from a player token.")
        people = [seat.get("bot") is None for seat in wanted.seats]
        if wanted.seed is not None and sum(people) > 1:
            raise DeniedError("forbidden", "A match with other people cannot have a seed.")
        match = f"web-{secrets.token_hex(8)}"
        labels = {"title": wanted.title} if wanted.title else None
        given = {name: getattr(wanted, name) for name in ("options", "clock", "seed", "pack")}
        await self._count(match, address)
        try:
            reply = await self.client.create(
                match, wanted.game, wanted.seats, labels=labels, join=True, **given
            )
        except (RefusedError, OverloadedError):
            await self._state.discount(address, match)
            raise
        invitations = [
            self.tokens.issue("invitation", match, seat) if is_person else None
            for seat, is_person in enumerate(people)
        ]
        return Created(match, _first_event(reply)["commitment"], invitations)

    async def join(self, match: str, joining: Joining) -> Seated:
        seat = self.tokens.seat("invitation", joining.invitation, match)
        player = self.tokens.player(joining.player_token) if joining.player_token else None
        if "player" in joining.brings:
            raise DeniedError("forbidden", "A rated name comes only from a player token.")
        # The commitment is read first: it must be known before the entropy is given.
        created = _first_event(await self.client.observe(match, since=0, until=1))
        if created["seats"][seat].get("player") not in (None, player):
            raise DeniedError("forbidden", "This seat is kept for a rated player.")
        command = joining.brings | {
            "type": "JoinMatch",
            "player": player,
            "entropy": joining.entropy,
        }
        attempt = hashlib.sha256((joining.attempt or secrets.token_hex()).encode()).hexdigest()
        reply = (await self.client.send(match, command, seat=seat, id=f"join-{attempt}")).unwrap()
        return Seated(
            seat, self.tokens.issue("seat", match, seat), created["commitment"], reply.head
        )

    async def move(self, match: str, seat: int | None, move: Move, address: str) -> Reply:
        if seat is None:
            raise DeniedError("unauthorized", "A command needs a seat token.")
        if move.command.get("type") in BACK_END_COMMANDS:
            raise DeniedError("forbidden", f"{move.command['type']} cannot be sent from here.")
        sending = functools.partial(
            self.client.send, match, move.command, seat=seat, id=move.id, expect=move.expect
        )
        if move.command.get("type") == "Observe":
            return await self.read(sending, move.command.get("since"), address)
        return await sending(observe=move.observe)

    async def read(self, ask: Callable[[], Awaitable[Reply]], since: object, address: str) -> Reply:
        """Observe a match, and charge for its history. An ended one may have to be read whole."""
        async with self.limits.reading(address) as charge:
            reply = await ask()
            if reply.result:
                charge(reply.version)
            elif isinstance(since, int | float):
                charge(max(0, reply.version - int(since)))
        return reply

    async def export(self, match: str, address: str) -> bytes:
        async with self.limits.reading(address) as charge:
            log = await self.client.export(match)
            charge(log.count(b"\n"))
        return log

    async def _count(self, match: str, address: str) -> None:
        """Count a new match against its creator, across every copy of the gateway."""
        now = time.time()
        if await self._state.count_match(address, match, now) <= self._most_matches:
            return
        held = await self._state.counted_matches(address)
        gone = await asyncio.gather(*(self._gone(name, now - at) for name, at in held.items()))
        await self._state.discount(address, *itertools.compress(held, gone))
        if gone.count(False) > self._most_matches:
            await self._state.discount(address, match)
            message = f"You have {self._most_matches} unfinished matches: end one first."
            raise DeniedError("rate_limited", message)

    async def _gone(self, match: str, age: float) -> bool:
        reply = await self.client.send(match, {"type": "Observe"})
        if reply.ok and age < COUNTED_SECONDS:
            return reply.result is not None
        return age > CREATING_SECONDS


def _first_event(reply: Reply) -> Any:
    return msgspec.json.decode(cast(msgspec.Raw, reply.events))[0]
