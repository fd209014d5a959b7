"""Plays every seat that has a `bot`, through the queue and from that seat's view alone."""

import contextlib
import functools
import queue
import secrets
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import msgspec

from turnlog.client import BlockingClient, Reply
from turnlog.errors import UnsupportedError
from turnlog.runtime import catalog, metrics
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.role import Turn
from turnlog.runtime.set_aside import set_aside
from turnlog.runtime.settings import Settings
from turnlog.runtime.shares import SharedRole
from turnlog.runtime.wake import Bell
from turnlog.store.errors import is_items_fault
from turnlog.store.keys import partition_of
from turnlog.store.scripts import Transaction
from turnlog.store.store import Store
from turnlog_domain.bots.choose import Bot
from turnlog_domain.kernel import Command, Dice, Game, Setup
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.kernel.match.events import MatchCreated
from turnlog_domain.kernel.match.seating import lay

HANDS = 8
POLL_SECONDS = 0.5
SULK_SECONDS = 5.0


class Briefing(NamedTuple):
    """What everyone knows of a match from its creation."""

    game: Game[Any]
    setup: Setup[Any, Any]
    created: MatchCreated


class Bots(SharedRole):
    name = "bots"

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._bell = Bell(store, self.name)
        self._exits = contextlib.ExitStack()
        client = BlockingClient(store.url, namespace=settings.namespace, name="bots", timeout=10)
        self._client = self._exits.enter_context(client)
        self._pool = ThreadPoolExecutor(HANDS)
        self._thinking = threading.Lock()
        self._busy: set[str] = set()
        self._not_before: dict[str, float] = {}
        self._next_poll = 0.0
        self._failed: queue.SimpleQueue[tuple[str, Exception]] = queue.SimpleQueue()
        self._briefing = functools.lru_cache(settings.cache_matches)(self._brief)

    def loops(self) -> Sequence[Turn]:
        return [self.keep_leases, self.dispatch]

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._exits.close()
        self._bell.close()
        super().close()

    def dispatch(self) -> None:
        while not self._failed.empty():
            match, error = self._failed.get()
            if not is_items_fault(error):
                raise error
            set_aside(note := Transaction(), self.store.keys_of(match), self.name, match, error)
            self.store.run(note.call())
        numbers = self._bell.wait(0.1) & self.held.keys()
        now = time.monotonic()
        if now > self._next_poll:
            numbers, self._next_poll = set(self.held), now + POLL_SECONDS
            self._not_before = {m: at for m, at in list(self._not_before.items()) if at > now}
        for number in numbers:
            due = self.store.redis.srandmember(self.store.partitions[number].bot_turns, 100)
            for match in map(bytes.decode, due):
                if match not in self._busy and match not in self._not_before:
                    self._busy.add(match)
                    self._pool.submit(self._attend, match)

    def _attend(self, match: str) -> None:
        """Make one round of moves, so that one match cannot keep a hand to itself."""
        again = False
        try:
            again = self._play(match)
        except Exception as error:
            if not self.stopping.is_set() and not isinstance(error, TimeoutError):
                self._failed.put((match, error))
                self._not_before[match] = time.monotonic() + SULK_SECONDS
        if again and partition_of(match, len(self.store.partitions)) in self.held:
            self._pool.submit(self._attend, match)
        else:
            self._busy.discard(match)

    def _play(self, match: str) -> bool:
        """Whether a bot may still be awaited."""
        # After a loss of data a match's id can be used again, but then under another lease.
        lease = self.held.get(partition_of(match, len(self.store.partitions)))
        briefing = self._briefing(match, lease)
        bots = {
            seat: Bot(place.bot) for seat, place in enumerate(briefing.created.seats) if place.bot
        }
        moved = False
        for seat, bot in bots.items():
            seen = self._client.observe(match, seat)
            if seen.legal:
                command = self._choose(briefing, bot, seat, seen)
                reply = self._client.send(match, command, seat=seat, expect=seen.version)
                if reply.error and reply.error.code not in ("stale", "match_over"):
                    reply.unwrap()
                metrics.BOT_MOVES.inc()
                moved = True
        return moved

    def _choose(self, briefing: Briefing, bot: Bot, seat: int, seen: Reply) -> Command:
        game, setup, created = briefing
        codec = codec_of(game)
        view, legal = codec.typed_view(seen.view), codec.typed_moves(seen.legal)
        # A seeded match has no secrecy, and its bots should repeat with it.
        key = created.commitment.encode() if created.seeded else secrets.token_bytes(16)
        # One search at a time, so that a quick bot never waits behind seven slow ones.
        with (
            self._thinking if bot.name == "search" else contextlib.nullcontext(),
            guarded(LOG_SECONDS),
        ):
            return bot.choose(game, setup, seat, view, legal, Dice(key, seen.version))

    def _brief(self, match: str, lease: str | None) -> Briefing:
        event = self._client.observe(match, since=0).events[0]
        del event["version"]
        created = msgspec.convert(event, MatchCreated)
        try:
            game = catalog.game_named(created.game, created.rules)
        except UnsupportedError:
            number = partition_of(match, len(self.store.partitions))
            self.hand_over(number, catalog.ability(created.game, created.rules))
            raise
        source = self.store.redis.hget(self.store.keys_of(match).packs, created.pack)
        content = catalog.stored_pack(game, source)
        setup = lay(game, content, created.options, len(created.seats), created.rules)
        return Briefing(game, setup, created)
