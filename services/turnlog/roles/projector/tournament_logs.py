"""Answering `ExportTournament`."""

import threading
from typing import Any

from cachetools import LRUCache, cachedmethod
from msgspec import Raw

from turnlog.protocol.answers import TournamentLogPage
from turnlog.protocol.messages import ExportTournament
from turnlog.store.store import Store
from turnlog.tools.tournament_file import UnfinishedError, own_log
from turnlog_domain.kernel import Refusal
from turnlog_domain.tournaments.aggregate import stream_of

MAX_CACHED = 4
"""Logs that are kept between the pages of their exports."""


class TournamentLogs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cached = LRUCache[Any, Any](MAX_CACHED)
        self._lock = threading.Lock()

    def page(self, query: ExportTournament) -> TournamentLogPage | Refusal:
        if not (head := self._store.events.head(stream_of(query.tournament))):
            return Refusal("unknown_match", f"There is no tournament {query.tournament!r}.")
        if (found := self._ended(query.tournament, head)) is None:
            return Refusal("forbidden", "A running tournament's log holds its secret.")
        (lines, matches), start = found, query.cursor or 0
        page = list(map(Raw, lines[start : (end := start + query.limit)]))
        if end < len(lines):
            return TournamentLogPage(page, end, [])
        return TournamentLogPage(page, None, matches)

    @cachedmethod(lambda self: self._cached, lock=lambda self: self._lock)
    def _ended(self, id: str, head: str) -> tuple[list[bytes], list[str]] | None:
        try:
            return own_log(self._store, id)
        except UnfinishedError:
            return None
