"""Putting updates into words, with a game's front, which may be slow or may hang.

A front runs on the event loop for as long as it is quick, since a thread would slow every move.
Otherwise it is interrupted and moved to a thread, and updates do not wait for it for long.
"""

import asyncio
import contextlib
import functools
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from queue import SimpleQueue

import msgspec
from msgspec import Raw, structs

from turnlog import catalog
from turnlog.errors import UnsupportedError
from turnlog.fronts.narrator import Narrator
from turnlog.gateway.following.relay import Relayed
from turnlog.gateway.messages import AskLabels, Labels, Sequel, Update
from turnlog.runtime.guard import OverrunError, guarded, interrupt_waits
from turnlog.runtime.logs import log, whereabouts

LONG_HISTORY_BYTES = 20_000
QUICK_SECONDS = 0.05
INTERRUPTED_SECONDS = 0.25
MAX_EXILE_SECONDS = 600
"""A front that was not quick stays off the event loop 1,000 times as long as it took, or this."""
UPDATE_SECONDS = 2
LONG_HISTORY_SECONDS = 10
REST_SECONDS = 60
"""How long a front that had to be interrupted is left alone. Until then it slows the process."""

Words = asyncio.Future[bytes | None]

_encode = msgspec.json.Encoder().encode
_moves = msgspec.json.Decoder(list[Raw]).decode


class _Checked(msgspec.Struct, array_like=True):
    names: list[str]
    told: list[str]
    labels: list[str] | None


class Lane:
    """A thread for one game's front. Each socket has at most one job waiting here."""

    def __init__(self, game: str, seconds: float) -> None:
        self._game = game
        self._seconds = seconds
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[tuple[Callable[[], bytes], Words] | None] = SimpleQueue()
        self._is_stuck = False
        self._rests_until = 0.0
        threading.Thread(target=self._work, name=f"words of {game}", daemon=True).start()

    def submit(self, job: Callable[[], bytes]) -> Words:
        """The result is None if the front fails or is late, and at once while it is stuck."""
        words: Words = self._loop.create_future()
        if self._is_stuck:
            words.set_result(None)
        else:
            timer = self._loop.call_later(self._seconds, self._give_up, words)
            words.add_done_callback(lambda _: timer.cancel())
            self._jobs.put((job, words))
        return words

    def close(self) -> None:
        self._jobs.put(None)

    def _give_up(self, words: Words) -> None:
        if not words.done():
            if not self._is_stuck:
                log.error("a front is late, so updates go without its words", game=self._game)
            self._is_stuck = True
            words.set_result(None)

    def _finish(self, words: Words, text: bytes | None) -> None:
        self._is_stuck = False
        if not words.done():
            words.set_result(text)

    def _work(self) -> None:
        while taken := self._jobs.get():
            job, words = taken
            is_wanted = not words.done() and time.monotonic() >= self._rests_until
            text = self._attempt(job) if is_wanted else None
            with contextlib.suppress(RuntimeError):  # The gateway has stopped.
                self._loop.call_soon_threadsafe(self._finish, words, text)

    def _attempt(self, job: Callable[[], bytes]) -> bytes | None:
        try:
            with guarded(self._seconds):
                return job()
        except Exception as error:
            if isinstance(error, OverrunError):
                self._rests_until = time.monotonic() + REST_SECONDS
            log.error("a front failed", game=self._game, cause=whereabouts(error))
            return None


class Wording:
    def __init__(self, now: Callable[[], int]) -> None:
        """`now` gives the installation's time, by which deadlines go."""
        self._now = now
        self._lanes: dict[tuple[str, bool], Lane] = {}
        self._can_interrupt = interrupt_waits()
        self._exiled_until: dict[str, float] = {}

    def message(
        self, update: Relayed, called: Mapping[str, str], with_labels: bool
    ) -> bytes | Awaitable[bytes]:
        """The socket message with words. It is made once for all the sockets that show it."""
        try:
            narrator = _narrator_for(update, called)
        except UnsupportedError:
            return update.message()
        name = "labelled" if with_labels else "told"
        words: Words | bytes | None = update.__dict__.get(name)
        if words is None:
            words = update.__dict__[name] = self._start(
                update, lambda: _in_words(update, narrator(), with_labels, self._now)
            )
        if isinstance(words, bytes):
            return words
        labels = _as_sent(update) if with_labels else None
        return _or_else(
            words, lambda: _message(update, (narrator().players, [], labels), self._now())
        )

    async def labels(self, update: Relayed, asked: AskLabels) -> bytes:
        """The socket message with the labels of some of an update's legal moves."""
        legal, choices = _moves(update.legal), asked.choices
        if len(choices) > len(legal) or max(choices, default=-1) >= len(legal):
            return _encode(Labels(update.version, choices, None))
        chosen = Raw(_encode([legal[index] for index in choices]))

        def message(labels: object, previews: object = None) -> bytes:
            fields = {"labels": labels, "previews": previews}
            fields |= {"version": update.version, "choices": choices}
            return _encode(msgspec.convert(fields, Labels))

        def job() -> bytes:
            narrator = _narrator_for(update, {})()
            previews = narrator.previews_in(update.view, chosen) if asked.previews else None
            return message(narrator.labels_in(update.view, chosen), previews)

        if isinstance(words := self._start(update, job), bytes):
            return words
        return await _or_else(words, lambda: message([bytes(legal[n]).decode() for n in choices]))

    async def sequel(self, update: Relayed, choice: int) -> bytes:
        """The socket message with what could follow one of an update's legal moves."""
        legal = _moves(update.legal)
        if choice >= len(legal):
            return _encode(Sequel(update.version, choice, None))

        def job() -> bytes:
            commands = _narrator_for(update, {})().sequel_in(update.view, legal[choice])
            return _encode(Sequel(update.version, choice, commands))

        if isinstance(words := self._start(update, job), bytes):
            return words
        return await _or_else(words, lambda: _encode(Sequel(update.version, choice, ())))

    def _start(self, update: Relayed, job: Callable[[], bytes]) -> Words | bytes:
        game, began = update.game or "", time.monotonic()
        is_long = len(update.events) > LONG_HISTORY_BYTES
        if self._can_interrupt and not is_long and began >= self._exiled_until.get(game, 0):
            try:
                with guarded(INTERRUPTED_SECONDS):
                    return job()
            except Exception:  # The lane tries again, and reports it.
                pass
            finally:
                if (took := time.monotonic() - began) > QUICK_SECONDS:
                    self._exiled_until[game] = began + min(1000 * took, MAX_EXILE_SECONDS)
        return self._lane(game, is_long).submit(job)

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()

    def _lane(self, game: str, is_long: bool) -> Lane:
        """Long histories have a lane of their own, so that moves do not wait behind them."""
        if (game, is_long) not in self._lanes:
            seconds = LONG_HISTORY_SECONDS if is_long else UPDATE_SECONDS
            self._lanes[game, is_long] = Lane(game, seconds)
        return self._lanes[game, is_long]


async def _or_else(words: Words, without_words: Callable[[], bytes]) -> bytes:
    """A socket that leaves must not cancel the words that others wait for."""
    return await asyncio.shield(words) or without_words()


def _narrator_for(update: Relayed, called: Mapping[str, str]) -> Callable[[], Narrator]:
    game = catalog.game_named(update.game or "")
    return functools.partial(Narrator, game, update.seats or (), called)


def _in_words(
    update: Relayed, narrator: Narrator, with_labels: bool, now: Callable[[], int]
) -> bytes:
    legal = update.legal if with_labels and len(update.legal) > len("[]") else None
    told, labels = narrator.in_words(update.view, update.events, legal, update.version)
    return _message(update, (narrator.names, told, (labels or []) if with_labels else None), now())


def _as_sent(update: Relayed) -> list[str]:
    """Without the front, the choices are shown as they are sent."""
    return [bytes(raw).decode() for raw in _moves(update.legal)]


def _message(update: Relayed, words: object, now: int) -> bytes:
    names, told, labels = structs.astuple(msgspec.convert(words, _Checked))
    return _encode(Update(update, update.game, names, told, labels, now))
