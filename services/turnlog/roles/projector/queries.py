"""Answering queries: lists and figures from read models, views and logs from the event store."""

import threading
from collections.abc import Sequence
from typing import Any, assert_never, get_args

import msgspec
from cachetools import LRUCache, cachedmethod
from msgspec import Raw

from turnlog.errors import TurnlogError, for_senders
from turnlog.protocol import answers, messages
from turnlog.protocol.schema import portable
from turnlog.roles.projector import listings
from turnlog.roles.worker.loader import Loader
from turnlog.runtime import catalog
from turnlog.runtime.guard import guarded
from turnlog.runtime.logs import log, whereabouts
from turnlog.store.store import Store
from turnlog_domain.kernel import Game, Refusal, unknown
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.events import BotName
from turnlog_projections import stats

MAX_VIEWED = 256
"""Matches that are kept folded, each for as long as its head stays the same."""
MAX_EXPORTED = 4
"""Logs that are kept between the pages of their exports."""


class Queries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loader = Loader(store.events)
        self._viewed = LRUCache[Any, Any](MAX_VIEWED)
        self._exported = LRUCache[Any, Any](MAX_EXPORTED)
        self._lock = threading.Lock()

    def answer(self, query: messages.AnyQuery) -> object | Refusal:
        game = getattr(query, "game", None)
        if game is not None and game not in catalog.games():
            return Refusal("unknown_game", f"game: {unknown('game', game, catalog.games())}")
        match query:
            case messages.ListGames():
                return self._games()
            case messages.ListMatches():
                return listings.matches(self._store, query)
            case messages.GetRatings():
                return listings.ratings(self._store, query)
            case messages.GetStats():
                found = stats.by_game(self._store.read_models.totals("stats"))
                return answers.Stats([each for each in found if game in (None, each.game)])
            case messages.GetView() | messages.ExportMatch():
                return self._about_one_match(query)
            case messages.ListChanges():
                return listings.changes(self._store, query)
            case messages.GetProjection():
                return self._projected(query)
            case messages.GetNames():
                return answers.Names(self._store.players.names(query.players))
            case _:
                assert_never(query)

    def _games(self) -> answers.Games:
        packs, described = self._store.packs.names(), []
        for name, game in catalog.games().items():
            try:
                described.append(describe(game, packs.get(name, ())))
            except Exception as error:
                log.error("a game cannot be listed", game=name, cause=whereabouts(error))
        return answers.Games(described)

    def _projected(self, query: messages.GetProjection) -> answers.Projected | Refusal:
        serving, ours = self._store.read_models.serving(query.name), catalog.projections()
        if not serving and query.name not in ours:
            return Refusal("malformed", f"name: {unknown('projection', query.name, ours)}")
        version = serving or ours[query.name].version
        value = self._store.read_models.value(f"{query.name}@{version}", query.key)
        return answers.Projected(value, version, ready=bool(serving))

    def _about_one_match(self, query: messages.GetView | messages.ExportMatch) -> object | Refusal:
        if (head := self._store.events.head(query.match)) is None:
            return Refusal("unknown_match", f"There is no match {query.match!r}.")
        try:
            if isinstance(query, messages.GetView):
                return _view(self._folded(query.match, head), query.seat)
            voided = bool(self._store.voids.of([query.match]))
            return _page(self._ended_log(query.match, head), query, voided)
        except TurnlogError as error:
            return Refusal("internal", f"The match cannot be read: {for_senders(error)}.")

    @cachedmethod(lambda self: self._viewed, lock=lambda self: self._lock)
    def _folded(self, name: str, head: str) -> Match[Any]:
        cached = self._loader.fetch(name)
        if cached.match is None:
            raise TurnlogError(cached.fault)
        return cached.match

    @cachedmethod(lambda self: self._exported, lock=lambda self: self._lock)
    def _ended_log(self, name: str, head: str) -> list[bytes] | None:
        exported = self._store.events.log(name)
        return exported.lines() if exported.bare_match().lifecycle.outcome else None


def describe(game: Game[Any], packs: Sequence[str]) -> answers.GameInfo:
    """Raises if what the game says of itself does not fit, which would spoil the whole list."""
    info = answers.GameInfo(
        name=game.name,
        summary=game.summary,
        seats=list(game.seats),
        rules=game.rules[-1],
        bots=list(get_args(BotName)) if game.strategy else ["random"],
        packs=list(packs),
        options=portable(msgspec.json.schema(game.options_type)),
        seat=portable(msgspec.json.schema(game.seat_type)),
        ready=catalog.shipped_pack(game).ready(),
        clocks=list(game.clocks),
    )
    return msgspec.json.decode(msgspec.json.encode(info), type=answers.GameInfo)


def _view(match: Match[Any], seat: int | None) -> answers.ViewAt | Refusal:
    if seat is not None and seat >= (seats := len(match.lifecycle.places)):
        return Refusal("malformed", f"`seat` must be from 0 to {seats - 1}.")
    with guarded():
        return answers.ViewAt(match.lifecycle.version, match.view(seat))


def _page(
    lines: list[bytes] | None, query: messages.ExportMatch, voided: bool
) -> answers.LogPage | Refusal:
    if lines is None:
        return Refusal("forbidden", "A running match's log holds its secrets.")
    start = query.cursor or 0
    end = start + query.limit
    return answers.LogPage(
        list(map(_as_json, lines[start:end])), end if end < len(lines) else None, voided
    )


def _as_json(line: bytes) -> Any:
    """A damaged line travels as a string."""
    try:
        return msgspec.json.decode(line, type=Raw)
    except ValueError:
        return line.decode(errors="replace")
