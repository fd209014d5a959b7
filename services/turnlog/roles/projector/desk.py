"""The support desk's queries. Their answers hold no secret of a running match."""

import itertools
import threading
from collections.abc import Iterator
from typing import assert_never

import msgspec

from turnlog import catalog
from turnlog.errors import TurnlogError
from turnlog.protocol import desk
from turnlog.roles.projector import ratings
from turnlog.roles.projector.player_data import data_of, standing_of
from turnlog.roles.projector.rebuilding import every_projection, project_again
from turnlog.roles.role import Wait
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.logs import log
from turnlog.store.errors import is_items_fault
from turnlog.store.store import Store
from turnlog.tools.timeline import timeline
from turnlog_domain.aggregates import NEVER
from turnlog_domain.kernel import Refusal
from turnlog_projections.matches import RUNNING

STUCK_MS = 5000
MAX_LISTED = 200
"""Of each sort, in an answer."""
MAX_EXPORT_BYTES = 8 << 20
IDLE_SECONDS = 1


class Desk:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_rebuild_wanted = threading.Event()
        self._rebuild: Iterator[int] | None = None

    def answer(self, query: desk.DeskQuery) -> object | Refusal:
        if isinstance(query, desk.Action):
            fields = msgspec.to_builtins(query)
            log.info("a support action", action=fields.pop("type"), **fields)
        match query:
            case desk.GetMatch():
                absent = Refusal("unknown_match", f"There is no match {query.match!r}.")
                return next(iter(self._store.archive.match_index.summaries([query.match])), absent)
            case desk.GetPlayer():
                return standing_of(self._store, query.player, MAX_LISTED)
            case desk.ListSetAside():
                counts, examples = self._store.set_aside.summary()
                return desk.SetAsideList(sum(counts.values()), examples)
            case desk.ListStuck():
                return self._stuck()
            case desk.RetrySetAside():
                return self._retry()
            case desk.ExportPlayer():
                return self._export(query.player)
            case desk.ListWebhooks():
                return list_webhooks(self._store)
            case desk.ResendWebhooks():
                now = self._store.clock.now()
                return desk.Retried(self._store.archive.webhooks.resend(now, query.webhook))
            case _:
                assert_never(query)

    def rebuild(self) -> Wait:
        """Take one step of the rebuild that a retry has asked for, if there is one."""
        if self._rebuild is None and self._is_rebuild_wanted.is_set():
            self._rebuild = project_again(self._store, every_projection())
        steps, self._rebuild = self._rebuild, None
        if steps is None:
            return Wait(IDLE_SECONDS)
        try:
            self._rebuild = None if next(steps, None) is None else steps
        except TurnlogError as error:
            if not is_items_fault(error):
                raise
            log.error("a retry has stopped: run `turnlog retry`", cause=str(error))
        if self._rebuild is None:
            self._is_rebuild_wanted.clear()
        return Wait(ratings.BREATHER_SECONDS)

    def _retry(self) -> desk.Retried:
        counts, _ = self._store.set_aside.summary()
        self._store.set_aside.take_back()
        if counts["ratings"]:
            ratings.start_again(self._store)
        if counts["projector"]:
            self._is_rebuild_wanted.set()
        return desk.Retried(sum(counts.values()))

    def _stuck(self) -> desk.StuckList:
        """A timed effect is due from the start, so a match must also have stood still a while."""
        store, since = self._store, self._store.clock.now() - STUCK_MS
        overdue, paused = (
            store.archive.match_index.summaries(store.timers.due_between(*span, MAX_LISTED))
            for span in ((0, since), (NEVER, NEVER))
        )
        return desk.StuckList([each for each in overdue if each.updated < since], paused)

    def _export(self, player: str) -> desk.PlayerData | Refusal:
        """A player's log and saved lists would give away the decks of their running matches."""
        if (data := data_of(self._store, player)) is None:
            return Refusal("malformed", f"player: nothing is stored about {player!r}")
        plain = [name for name, game in catalog.games().items() if not game.progression]
        running = {m.match: m.game for m in data.matches if m.status in RUNNING}
        collected = {game for game in running.values() if data.log and game not in plain}
        listed = {each.game for each in data.notes.lists}.intersection(running.values())
        if withheld := [match for match, game in running.items() if game in collected | listed]:
            lists = tuple(each for each in data.notes.lists if each.game not in listed)
            data.notes = msgspec.structs.replace(data.notes, lists=lists)
            data.log, data.withheld_for = [] if collected else data.log, withheld
        if len(msgspec.json.encode(data)) > MAX_EXPORT_BYTES:
            size = f"{MAX_EXPORT_BYTES >> 20} MiB"
            return Refusal("too_large", f"The data is over {size}: use `turnlog export --player`.")
        return data


def list_webhooks(store: Store) -> desk.WebhookList:
    record = store.archive.webhooks
    return desk.WebhookList(record.counts(store.clock.now()), record.oldest(MAX_LISTED))


def timeline_page(store: Store, query: desk.GetTimeline) -> desk.Timeline:
    match, void = store.events.log(query.match), store.events.voids([query.match]).get(query.match)
    has_more = (upto := query.since + query.limit) < len(match.commits)
    with guarded(LOG_SECONDS):
        entries = timeline(match, void, query.since)
        page = list(itertools.islice(entries, query.limit if has_more else None))
    return desk.Timeline(page, upto if has_more else None)
