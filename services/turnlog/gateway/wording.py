"""Putting updates into words. A game's front may hang, so it never runs on the event loop."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Mapping
from queue import SimpleQueue

import msgspec
from msgspec import Raw

from turnlog.errors import UnsupportedError
from turnlog.fronts.narrator import Narrator
from turnlog.gateway.messages import Update
from turnlog.gateway.relay import Relayed
from turnlog.runtime import catalog
from turnlog.runtime.guard import OverrunError, guarded
from turnlog.runtime.logs import log, whereabouts

LONG_HISTORY_BYTES = 20_000
UPDATE_SECONDS = 2
LONG_HISTORY_SECONDS = 10
REST_SECONDS = 60
"""How long a front that had to be interrupted is left alone. Until then it slows the process."""

Words = asyncio.Future[str | None]

_encode = msgspec.json.Encoder().encode


class _Checked(msgspec.Struct, array_like=True):
    names: list[str]
    told: list[str]
    labels: list[str]


class Lane:
    """A thread for one game's front. Each socket has at most one job waiting here."""

    def __init__(self, game: str, seconds: float) -> None:
        self._game = game
        self._seconds = seconds
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[tuple[Callable[[], str], Words] | None] = SimpleQueue()
        self._waiting: dict[Words, float] = {}
        """Each job's deadline, oldest first."""
        self._timer: asyncio.TimerHandle | None = None
        self._is_late = False
        self._rests_until = 0.0
        threading.Thread(target=self._work, name=f"words of {game}", daemon=True).start()

    def submit(self, job: Callable[[], str]) -> Words:
        """The result is None if the front fails or is late, and at once while it is stuck."""
        words: Words = self._loop.create_future()
        if self._is_late:
            words.set_result(None)
        else:
            self._waiting[words] = self._loop.time() + self._seconds
            self._timer = self._timer or self._loop.call_later(self._seconds, self._watch)
            self._jobs.put((job, words))
        return words

    def close(self) -> None:
        self._jobs.put(None)

    def _watch(self) -> None:
        """One timer serves all the jobs, which is cheaper than one for each."""
        self._timer = None
        if (due := next(iter(self._waiting.values()), None)) is None:
            return
        if due > self._loop.time():
            self._timer = self._loop.call_at(due, self._watch)
            return
        log.error("a front is late, so updates go without its words", game=self._game)
        for words in list(self._waiting):
            self._finish(words, None)
        self._is_late = True

    def _finish(self, words: Words, text: str | None) -> None:
        self._is_late = False
        if self._waiting.pop(words, None) is not None:
            words.set_result(text)

    def _work(self) -> None:
        while taken := self._jobs.get():
            job, words = taken
            is_wanted = not words.done() and time.monotonic() >= self._rests_until
            text = self._attempt(job) if is_wanted else None
            with contextlib.suppress(RuntimeError):  # The gateway has stopped.
                self._loop.call_soon_threadsafe(self._finish, words, text)

    def _attempt(self, job: Callable[[], str]) -> str | None:
        try:
            with guarded(self._seconds):
                return job()
        except Exception as error:
            if isinstance(error, OverrunError):
                self._rests_until = time.monotonic() + REST_SECONDS
            log.error("a front failed", game=self._game, cause=whereabouts(error))
            return None


class Wording:
    def __init__(self) -> None:
        self._lanes: dict[tuple[str, bool], Lane] = {}

    async def message(self, update: Relayed, called: Mapping[str, str]) -> str:
        """The socket message with words. It is made once for all the sockets that show it."""
        try:
            game = catalog.game_named(update.game or "")
        except UnsupportedError:
            return update.message()
        places, words = update.seats or (), update.__dict__.get("worded")
        if words is None:
            lane = self._lane(game.name, is_long=len(update.events) > LONG_HISTORY_BYTES)
            words = lane.submit(lambda: _in_words(update, Narrator(game, places, called)))
            update.__dict__["worded"] = words
        # A socket that leaves must not cancel the words that others wait for.
        text: str | None = await asyncio.shield(words)
        return text or _as_sent(update, Narrator(game, places, called))

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()

    def _lane(self, game: str, is_long: bool) -> Lane:
        """Long histories have a lane of their own, so that moves do not wait behind them."""
        if (game, is_long) not in self._lanes:
            seconds = LONG_HISTORY_SECONDS if is_long else UPDATE_SECONDS
            self._lanes[game, is_long] = Lane(game, seconds)
        return self._lanes[game, is_long]


def _in_words(update: Relayed, narrator: Narrator) -> str:
    told, labels = narrator.in_words(update.view, update.events, update.legal, update.version)
    return _message(update, msgspec.convert((narrator.names, told, labels), _Checked))


def _as_sent(update: Relayed, narrator: Narrator) -> str:
    """Without the front, the choices are shown as they are sent."""
    choices = [bytes(raw).decode() for raw in msgspec.json.decode(update.legal, type=list[Raw])]
    return _message(update, _Checked(narrator.players, [], choices))


def _message(update: Relayed, words: _Checked) -> str:
    now = int(time.time() * 1000)
    return _encode(Update(update, update.game, words.names, words.told, words.labels, now)).decode()
