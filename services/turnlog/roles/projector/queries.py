"""Answering queries: lists and figures from read models, views and logs from the event store."""

import threading
from typing import Any

import msgspec
from cachetools import LRUCache, cachedmethod
from msgspec import Raw

from turnlog import catalog
from turnlog.errors import TurnlogError, for_senders
from turnlog.host.hosted import Broken, Hosted
from turnlog.host.loader import Loader
from turnlog.host.showing import with_versions
from turnlog.protocol import answers, desk, messages
from turnlog.protocol.cursors import CursorError
from turnlog.protocol.games import describe
from turnlog.protocol.intake import Entry, admit, dead_letter, sender_of
from turnlog.roles.projector import listings
from turnlog.roles.projector.desk import Desk, timeline_page
from turnlog.roles.projector.retracing import Retracer
from turnlog.roles.projector.tournament_logs import TournamentLogs
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.logs import log, whereabouts
from turnlog.store.archive.read_models import MAX_NAMES
from turnlog.store.errors import ArchiveAwayError, ErasedError, is_items_fault
from turnlog.store.logs.outbox import Messages
from turnlog.store.operations.recorder import Recorder
from turnlog.store.store import Store
from turnlog_domain.kernel import Refusal, unknown
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import Observe
from turnlog_domain.matches.hosted import HostedMatch
from turnlog_projections import PROJECTIONS, stats

MAX_VIEWED = 256
"""Matches that are kept folded, each for as long as its head stays the same."""
MAX_EXPORTED = 4
"""Logs that are kept between the pages of their exports."""
MAX_RETRACED = 4000
MAX_EVENT_COMMITS = 2000

_envelopes = Decoder[messages.QueryEnvelope](messages.QueryEnvelope).decode


class Queries:
    def __init__(self, store: Store, loader: Loader) -> None:
        self.desk = Desk(store)
        self._store = store
        self._archive = store.archive
        self._recorder = Recorder(store)
        self._loader = loader
        self._retracer = Retracer(store.events, MAX_RETRACED)
        self._tournament_logs = TournamentLogs(store)
        self._viewed = LRUCache[Any, Any](MAX_VIEWED)
        self._exported = LRUCache[Any, Any](MAX_EXPORTED)
        self._lock = threading.Lock()

    def serve(self, entry: Entry) -> Messages:
        """Answer an entry of the queries stream, whatever it holds."""
        sent, envelope = self._store.outbox.messages(), admit(entry.body, _envelopes)
        if not isinstance(envelope, Refusal):
            sent.reply(envelope.reply_to, self._reply(envelope))
        elif (sender := sender_of(entry.body)).reply_to:
            reply = messages.QueryReply(sender.id, ok=False, error=envelope)
            sent.reply(sender.reply_to, msgspec.json.encode(reply))
        else:
            sent.dead_letter(dead_letter(self._store.queries.stream, entry, envelope))
        return sent

    def _reply(self, envelope: messages.QueryEnvelope) -> bytes:
        try:
            data = self.answer(envelope.query)
            if not isinstance(data, Refusal):
                return msgspec.json.encode(messages.QueryReply(envelope.id, ok=True, data=data))
        except CursorError as error:
            data = Refusal("malformed", str(error))
        except ArchiveAwayError:
            data = Refusal("internal", f"This query {messages.NEEDS_ARCHIVE}.")
        except Exception as error:
            if not is_items_fault(error):
                raise
            log.error("a query failed", error=whereabouts(error))
            data = Refusal("internal", f"The query failed with {type(error).__name__}.")
        return msgspec.json.encode(messages.QueryReply(envelope.id, ok=False, error=data))

    def answer(self, query: messages.AnyQuery) -> object | Refusal:
        game = getattr(query, "game", None)
        if game is not None and game not in catalog.games():
            return Refusal("unknown_game", f"game: {unknown('game', game, catalog.games())}")
        match query:
            case messages.ListGames():
                return self._games()
            case messages.ListMatches():
                return listings.matches(self._archive, query)
            case messages.ListTournaments():
                return listings.tournaments(self._archive, query)
            case messages.ExportTournament():
                return self._tournament_logs.page(query)
            case messages.GetRatings():
                return listings.ratings(self._archive, query)
            case messages.GetStats():
                serving = self._archive.models.serving(stats.Statistics.name)
                found = stats.by_game(self._archive.models.totals(serving, "") if serving else {})
                return answers.Stats([each for each in found if game in (None, each.game)])
            case (
                messages.GetView()
                | messages.GetEvents()
                | messages.ExportMatch()
                | desk.GetTimeline()
            ):
                return self._about_one_match(query)
            case messages.ListChanges():
                self._recorder.record(self._store.partitions)
                return listings.changes(self._archive, query)
            case messages.ListResults():
                self._recorder.copy_results()
                return listings.results(self._archive, query)
            case messages.ListVoids():
                self._recorder.catch_up()
                return listings.voids(self._archive, query)
            case messages.GetProjection():
                return self._projected(query)
            case messages.GetNames():
                return answers.Names(self._store.players.names(query.players))
            case _:
                return self.desk.answer(query)

    def _games(self) -> answers.Games:
        packs, described = self._store.packs.names(), []
        for name, game in catalog.games().items():
            try:
                described.append(describe(game, packs.get(name, ())))
            except Exception as error:
                log.error("a game cannot be listed", game=name, cause=whereabouts(error))
        return answers.Games(described)

    def _projected(self, query: messages.GetProjection) -> answers.Projected | Refusal:
        models, ours = self._archive.models, catalog.projections()
        serving = None if query.name in PROJECTIONS else models.serving(query.name)
        if not serving and query.name not in ours:
            return Refusal("malformed", f"name: {unknown('projection', query.name, ours)}")
        source = serving or models.start(query.name, ours[query.name].version, "catching up")
        row = models.rows(source, "rows", [query.key]).get(query.key)
        value = models.totals(source, query.key, MAX_NAMES) or (row and Raw(row))
        return answers.Projected(value, source.version, ready=bool(serving))

    def _about_one_match(
        self, query: messages.GetView | messages.GetEvents | messages.ExportMatch | desk.GetTimeline
    ) -> object | Refusal:
        if (head := self._store.events.head(query.match)) is None:
            return Refusal("unknown_match", f"There is no match {query.match!r}.")
        try:
            if isinstance(query, messages.GetView):
                return _view(_match_in(self._folded(query.match, head)), query.seat)
            if isinstance(query, messages.GetEvents):
                return self._events(self._folded(query.match, head), query)
            if isinstance(query, desk.GetTimeline):
                return timeline_page(self._store, query)
            voided = bool(self._store.events.voids([query.match]))
            return _page(self._ended_log(query.match, head), query, voided)
        except ErasedError as error:
            return Refusal("unknown_match", f"Its id stays used, but {error}.")
        except TurnlogError as error:
            if not is_items_fault(error):
                raise
            return Refusal("internal", f"{messages.UNREADABLE}: {for_senders(error)}.")

    @cachedmethod(lambda self: self._viewed, lock=lambda self: self._lock)
    def _folded(self, name: str, head: str) -> Hosted:
        if isinstance((hosted := self._loader.fetch(name)).state, Broken):
            raise TurnlogError(hosted.state.cause)
        return hosted

    def _events(self, hosted: Hosted, query: messages.GetEvents) -> answers.EventPage:
        match = _match_in(hosted)
        after, upto = Observe(query.since, query.until).span(match.lifecycle.version)
        upto = min(upto, after + MAX_EVENT_COMMITS)
        lines = self._loader.commits(hosted, after, upto)
        if lines is None:  # It has been archived since it was folded.
            lines = self._store.events.whole(query.match)[after + 1 : upto + 1]
        with guarded(LOG_SECONDS):
            commits = map(match.codec.commit, lines)
            events = with_versions(((each.version, each.events) for each in commits), None)
        page = answers.EventPage(match.header.game, match.lifecycle.players, events, upto)
        if query.turns:
            steps = (each.lifecycle for each in self._retracer.steps(query.match, after, upto))
            turns = (answers.Turns(at.version, at.waiting, at.deadlines) for at in steps)
            page.turns = [each for each in turns if each.version > after]
        return page

    @cachedmethod(lambda self: self._exported, lock=lambda self: self._lock)
    def _ended_log(self, name: str, head: str) -> list[bytes] | None:
        exported = self._store.events.log(name)
        return exported.lines() if exported.bare_match().lifecycle.outcome else None


def _match_in(hosted: Hosted) -> Match[Any]:
    assert isinstance(hosted.aggregate, HostedMatch)
    return hosted.aggregate.playable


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
