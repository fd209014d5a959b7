"""What a browser may do with matches, and what it may not."""

import asyncio
import hashlib
import secrets
import time
from typing import Any

from turnlog.client import Client, RefusedError, Reply
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.limits import Limits
from turnlog.gateway.messages import Created, Joining, Move, NewMatch, Seated
from turnlog.gateway.settings import GatewaySettings
from turnlog.gateway.tokens import Tokens
from turnlog.store.keys import Keys

BACK_END_COMMANDS = ("CreateMatch", "JoinMatch", "AbortMatch")
COUNTED_SECONDS = 24 * 3600
CREATING_SECONDS = 30


class Host:
    def __init__(self, client: Client, redis: Any, keys: Keys, settings: GatewaySettings) -> None:
        self.client = client
        self.tokens = Tokens(settings.signing_key or secrets.token_hex(32))
        self._key_is_given = settings.signing_key is not None
        self.limits = Limits(settings)
        self._redis = redis
        self._keys = keys
        self._most_matches = settings.matches_per_address

    async def agree_on_key(self) -> None:
        """Unless a signing key was given, use the one in Redis, or else put ours there."""
        if not self._key_is_given:
            name = self._keys.gateway("key")
            stored = await self._redis.get(name)
            stored = stored or await self._redis.set(name, self.tokens.key, nx=True, get=True)
            self.tokens.key = stored.decode() if stored else self.tokens.key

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
        counted = await self._count(match, address)
        try:
            reply = await self.client.create(
                match, wanted.game, wanted.seats, labels=labels, join=True, **given
            )
        except RefusedError:
            await self._redis.zrem(counted, match)
            raise
        invitations = [
            self.tokens.issue("invitation", match, seat) if is_person else None
            for seat, is_person in enumerate(people)
        ]
        return Created(match, reply.events[0]["commitment"], invitations)

    async def join(self, match: str, joining: Joining) -> Seated:
        seat = self.tokens.seat("invitation", joining.invitation, match)
        player = self.tokens.player(joining.player_token) if joining.player_token else None
        if "player" in joining.brings:
            raise DeniedError("forbidden", "A rated name comes only from a player token.")
        # The commitment is read first: it must be known before the entropy is given.
        created = (await self.client.observe(match, since=0)).events[0]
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

    async def move(self, match: str, seat: int | None, move: Move) -> Reply:
        if seat is None:
            raise DeniedError("unauthorized", "A command needs a seat token.")
        if move.command.get("type") in BACK_END_COMMANDS:
            raise DeniedError("forbidden", f"{move.command['type']} cannot be sent from here.")
        return await self.client.send(
            match, move.command, seat=seat, id=move.id, expect=move.expect, observe=move.observe
        )

    async def _count(self, match: str, address: str) -> str:
        """Count a new match against its creator, across every copy of the gateway."""
        key, now = self._keys.gateway(f"matches:{address}"), time.time()
        await self._redis.zadd(key, {match: now})
        await self._redis.expire(key, COUNTED_SECONDS)
        if await self._redis.zcard(key) > self._most_matches:
            held = await self._redis.zrange(key, 0, -1, withscores=True)
            gone = await asyncio.gather(*(self._gone(name.decode(), now - at) for name, at in held))
            if over := [name for (name, _), is_gone in zip(held, gone, strict=True) if is_gone]:
                await self._redis.zrem(key, *over)
            if len(held) - len(over) > self._most_matches:
                await self._redis.zrem(key, match)
                message = f"You have {self._most_matches} unfinished matches: end one first."
                raise DeniedError("rate_limited", message)
        return key

    async def _gone(self, match: str, age: float) -> bool:
        reply = await self.client.send(match, {"type": "Observe"})
        if reply.ok and age < COUNTED_SECONDS:
            return reply.result is not None
        return age > CREATING_SECONDS
