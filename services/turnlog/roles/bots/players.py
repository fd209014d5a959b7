"""The bots' players. Each follows its seat's updates, and sees nothing else of the match."""

import asyncio
import contextlib
import functools
import threading
from collections import defaultdict
from concurrent.futures import Future
from random import Random
from typing import Any, NamedTuple

from turnlog import catalog
from turnlog.client import Client, Reply
from turnlog.client.messages import Json
from turnlog.roles.bots.thinker import Claim, Thinker
from turnlog.runtime import metrics
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.store.errors import STORE_ERRORS
from turnlog_domain.bots.choose import Bot, answer
from turnlog_domain.kernel import Command, Dice, Game, Setup
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.kernel.match.events import MatchCreated

IDLE_SECONDS = 20
"""A player leaves a match in which nothing happens for this long, and comes back when asked."""
CONNECT_SECONDS = 5
NO_HISTORY = 2**53
LEAVING = ("SeatResigned", "SeatTimedOut")


class Briefing(NamedTuple):
    """What everyone knows of a match from its creation, and where it was created."""

    game: Game[Any]
    setup: Setup[Any, Any]
    created: MatchCreated
    origin: bytes | None

    @property
    def people(self) -> set[int]:
        return {seat for seat, each in enumerate(self.created.seats) if not each.bot}


class Attendance:
    """The people who are playing. One who resigns or runs out of time is not, until they move."""

    def __init__(self, people: set[int]) -> None:
        self._people = people
        self._awaited: set[int] = set()
        self.present = set(people)

    def see(self, update: Reply) -> None:
        awaited = self._people.intersection(update.waiting)
        self.present |= self._awaited - awaited
        self.present -= {each["seat"] for each in update.events if each["type"] in LEAVING}
        self._awaited = awaited


class Players:
    """The bots' players. They share one client and one event loop, started on first use."""

    def __init__(self, url: str, namespace: str, random: Random) -> None:
        self._client = Client(url, namespace=namespace, name="bots", timeout=10)
        self._random = random
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="players", daemon=True)
        self._connected = False
        # Each bot has a thread of its own, so that it never waits behind a slow or a broken one.
        self._thinkers = defaultdict[str, Thinker](Thinker)

    def play(self, match: str, briefing: Briefing) -> Future[None]:
        """Play a match's bots until it ends or falls idle."""
        if not self._thread.is_alive():
            self._thread.start()
        if not self._connected:
            connecting = asyncio.wait_for(self._client.__aenter__(), CONNECT_SECONDS)
            asyncio.run_coroutine_threadsafe(connecting, self._loop).result()
            self._connected = True
        return asyncio.run_coroutine_threadsafe(self._play(match, briefing), self._loop)

    def close(self) -> None:
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
        self._loop.close()
        for thinker in self._thinkers.values():
            thinker.close()

    async def _stop(self) -> None:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        if self._connected:
            await self._client.__aexit__()

    async def _play(self, match: str, briefing: Briefing) -> None:
        places = (await self._client.observe(match)).seats or []  # Seats can change hands.
        bots = [seat for seat, each in enumerate(places) if "bot" in each]
        seats = [asyncio.create_task(self._sit(match, briefing, places, seat)) for seat in bots]
        if not seats:
            return
        try:
            # When one seat leaves, all do, so that the role starts them all again together.
            done, _ = await asyncio.wait(seats, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*done)
        finally:
            for seat in seats:
                seat.cancel()

    async def _sit(self, match: str, briefing: Briefing, places: list[Json], seat: int) -> None:
        bot = catalog.bot_named(name := places[seat]["bot"], briefing.game)
        thinker, answered = self._thinkers[name], 0
        attendance = Attendance({n for n, each in enumerate(places) if "bot" not in each})

        async def move(seen: Reply, claim: Claim, forms: list[Json]) -> Reply:
            choosing = functools.partial(self._choose, briefing, bot, seat, seen, forms)
            command = await thinker.think(claim, choosing)
            return await self._client.send(match, command, seat=seat, expect=seen.version)

        async with contextlib.aclosing(
            self._client.follow(match, seat, since=NO_HISTORY)
        ) as updates:
            while seen := await asyncio.wait_for(anext(updates, None), IDLE_SECONDS):
                if seen.seats != places:
                    return
                attendance.see(seen)
                if seen.legal and not seen.paused and seen.version >= answered:
                    claim = Claim(bool(attendance.present), briefing.origin)
                    reply = await move(seen, claim, seen.forms)
                    if seen.forms and reply.error and reply.error.code == "illegal_move":
                        reply = await move(seen, claim, [])  # The forms' examples are legal.
                    if reply.error and reply.error.code not in ("stale", "paused", "match_over"):
                        reply.unwrap()
                    answered = reply.version
                    metrics.BOT_MOVES.inc()

    def _choose(
        self, briefing: Briefing, bot: Bot, seat: int, seen: Reply, forms: list[Json]
    ) -> Command:
        game, setup, created, _ = briefing
        codec = codec_of(game)
        # A seeded match has no secrecy, and its bots should repeat with it.
        key = created.commitment.encode() if created.seeded else self._random.randbytes(16)
        with guarded(LOG_SECONDS):
            view, legal = codec.typed_view(seen.view), codec.typed_moves(seen.legal)
            blank, dice = codec.typed_forms(forms) if forms else (), Dice(key, seen.version)
            try:
                command = answer(bot, game, setup, seat, view, legal, blank, dice)
            except (TimeoutError, *STORE_ERRORS) as error:  # The role would take these for its own.
                raise RuntimeError(f"the bot failed: {error!r}") from error
        if type(command) not in game.commands:
            raise TypeError(f"the bot chose a {type(command).__name__}, which is no move")
        return command
