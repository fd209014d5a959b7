"""Answering queries from the read models."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, assert_never, get_args

import msgspec
from msgspec import Raw

from turnlog.errors import TurnlogError
from turnlog.protocol import answers, messages
from turnlog.roles.projector import ratings
from turnlog.runtime import catalog
from turnlog.runtime.logs import log, whereabouts
from turnlog.store.logs import Logs, UnknownMatchError, bare_match_of
from turnlog.store.store import Store
from turnlog_domain.kernel import Game, Refusal, unknown
from turnlog_domain.kernel.match.events import BotName
from turnlog_projections import matches, stats
from turnlog_projections.views import Views

_views = msgspec.json.Decoder[Views | None](Views | None).decode
_summary = msgspec.json.Decoder(matches.Summary).decode


def answer(store: Store, query: messages.AnyQuery) -> object | Refusal:
    game = getattr(query, "game", None)
    if game is not None and game not in catalog.games():
        return Refusal("unknown_game", f"game: {unknown('game', game, catalog.games())}")
    match query:
        case messages.ListGames():
            return _games(store)
        case messages.ListMatches():
            return _matches(store, query)
        case messages.GetView():
            return _view(store, query)
        case messages.GetRatings():
            return _ratings(store, query)
        case messages.GetStats():
            return _stats(store, query)
        case messages.ExportMatch():
            return _export(store, query)
        case _:
            assert_never(query)


def _games(store: Store) -> answers.Games:
    added = [name.decode().partition("/") for name in store.redis.hkeys(store.keys.packs)]
    described = []
    for name, game in catalog.games().items():
        try:
            described.append(describe(game, [pack for owner, _, pack in added if owner == name]))
        except Exception as error:
            log.error("a game cannot be listed", game=name, cause=whereabouts(error))
    return answers.Games(described)


def describe(game: Game[Any], packs: Sequence[str]) -> answers.GameInfo:
    """Raises if what the game says of itself does not fit, which would spoil the whole list."""
    info = answers.GameInfo(
        name=game.name,
        summary=game.summary,
        seats=list(game.seats),
        rules=game.rules[-1],
        bots=list(get_args(BotName)) if game.strategy else ["random"],
        packs=sorted(packs),
        options=msgspec.json.schema(game.options_type),
        seat=msgspec.json.schema(game.seat_type),
        ready=catalog.shipped_pack(game).ready(),
    )
    return msgspec.json.decode(msgspec.json.encode(info), type=answers.GameInfo)


def _matches(store: Store, query: messages.ListMatches) -> answers.MatchPage:
    prefix = matches.facet(query.status, query.game, query.player)
    below = b"(" + prefix + (b"\xff" if query.cursor is None else query.cursor.encode())
    pipeline = store.pipeline()
    for keys in store.partitions:
        pipeline.zrevrangebylex(
            keys.projections.table("index"), below, b"[" + prefix, 0, query.limit + 1
        )
    found = sorted(
        (entry[len(prefix) :] for page in pipeline.execute() for entry in page), reverse=True
    )
    page = [key.decode() for key in found[: query.limit]]
    pipeline = store.pipeline()
    for name in (key.partition(" ")[2] for key in page):
        pipeline.hget(store.keys_of(name).projections.table("matches"), name)
    rows = [_summary(row) for row in pipeline.execute() if row]
    current = [row for row in rows if query.status in (None, row.status)]
    return answers.MatchPage(current, page[-1] if len(found) > query.limit else None)


def _view(store: Store, query: messages.GetView) -> answers.ViewAt | Refusal:
    row = store.redis.hget(store.keys_of(query.match).projections.table("views"), query.match)
    if row is None:
        return Refusal("unknown_match", f"No match {query.match!r} has been projected yet.")
    views = _views(row)
    if views is None:
        return Refusal("internal", "The match's events could not be folded.")
    if query.seat is not None and query.seat >= len(views.seats):
        return Refusal("malformed", f"`seat` must be from 0 to {len(views.seats) - 1}.")
    return answers.ViewAt(views.version, views.seen_by(query.seat))


def _ratings(store: Store, query: messages.GetRatings) -> answers.Ratings:
    found = []
    for game in [query.game] if query.game else catalog.games():
        if query.player is None:
            found += ratings.best(store, game, query.limit)
        else:
            found += ratings.of_player(store, game, query.player)
    return answers.Ratings(found)


def _stats(store: Store, query: messages.GetStats) -> answers.Stats:
    pipeline = store.pipeline()
    for keys in store.partitions:
        pipeline.hgetall(keys.projections.table("stats"))
    counters: Counter[bytes] = Counter()
    for table in pipeline.execute():
        counters.update({key: int(count) for key, count in table.items()})
    return answers.Stats(
        [each for each in stats.by_game(counters) if query.game in (None, each.game)]
    )


def _export(store: Store, query: messages.ExportMatch) -> answers.LogPage | Refusal:
    try:
        exported = Logs(store).read(query.match)
    except UnknownMatchError:
        return Refusal("unknown_match", f"There is no match {query.match!r}.")
    except TurnlogError as error:
        return Refusal("internal", f"The log cannot be exported: {error}.")
    if bare_match_of(exported).lifecycle.outcome is None:
        return Refusal("forbidden", "A running match's log holds its secrets.")
    start, lines = query.cursor or 0, exported.lines()
    end = start + query.limit
    return answers.LogPage(list(map(_as_json, lines[start:end])), end if end < len(lines) else None)


def _as_json(line: bytes) -> Any:
    """A damaged line travels as a string."""
    try:
        return msgspec.json.decode(line, type=Raw)
    except ValueError:
        return line.decode(errors="replace")
