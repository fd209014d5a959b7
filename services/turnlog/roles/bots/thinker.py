"""A thread on which bots choose their moves, and the order in which they get it."""

import asyncio
import math
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

LINGER_SECONDS = 0.25
"""A bot's turn often has several moves. The thread is kept free this long for a person's next."""
STARVING_SECONDS = 5.0
"""However busy the thread is, it makes one move this often in a match that nobody attends."""
MAX_ORIGINS = 10_000


class Claim(NamedTuple):
    is_attended: bool
    """Whether a person is playing in the match."""
    origin: Hashable
    """Where the match was created. Origins take turns, however many matches each has."""


class Thinker:
    """Shares one thread among the bots. Each bot's seat has at most one claim waiting for it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._waiting: dict[asyncio.Future[None], Claim] = {}
        self._is_busy = False
        self._origins_served = LRUCache[Hashable, float](MAX_ORIGINS)
        self._attended_at = self._unattended_at = -math.inf
        self._timer: asyncio.TimerHandle | None = None

    async def think(self, claim: Claim, choose: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        turn: asyncio.Future[None] = loop.create_future()
        self._waiting[turn] = claim
        self._give_turn()
        try:
            await turn
            return await loop.run_in_executor(self._thread, choose)
        finally:
            self._waiting.pop(turn, None)
            if turn.done() and not turn.cancelled():
                self._end_turn(claim)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _end_turn(self, claim: Claim) -> None:
        self._origins_served[claim.origin] = now = time.monotonic()
        if claim.is_attended:
            self._attended_at = now
        else:
            self._unattended_at = now
        self._is_busy = False
        self._give_turn()

    def _give_turn(self) -> None:
        if self._is_busy:
            return
        now = time.monotonic()
        waiting = [(turn, claim) for turn, claim in self._waiting.items() if not turn.done()]
        attended = [each for each in waiting if each[1].is_attended]
        others = [each for each in waiting if not each[1].is_attended]
        is_free = not attended and now >= self._attended_at + LINGER_SECONDS
        is_starving = now >= self._unattended_at + STARVING_SECONDS
        if chosen := others if others and (is_free or is_starving) else attended:
            turn, _ = min(chosen, key=lambda each: self._origins_served.get(each[1].origin, 0))
            self._is_busy = True
            turn.set_result(None)
        elif others:
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(LINGER_SECONDS, self._give_turn)
