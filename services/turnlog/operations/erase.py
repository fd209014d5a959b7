"""Erasing a match for good."""

import msgspec
from msgspec import structs

from turnlog.errors import TurnlogError
from turnlog.store.logs.event_store import UnknownMatchError
from turnlog.store.operations.recorder import Recorder
from turnlog.store.store import Store
from turnlog_domain.kernel.match.events import Leaver
from turnlog_domain.matches.messages import MatchResult
from turnlog_projections.matches import position


def erase(store: Store, match: str) -> None:
    """Remove all but the match's id, and what its players' ratings need. It can be run again."""
    if "/" in match or (head := store.events.head(match)) is None:
        raise UnknownMatchError(f"there is no match {match!r}")
    if not store.archive.link.sql().is_named:
        raise TurnlogError("name the archive first, with --archive or --data")
    (recorder := Recorder(store)).catch_up()
    if match not in store.archive.logs.tips([match]) and head:
        raise TurnlogError(f"{match} is running: abort it first")
    if store.players.is_unsettled(match):
        raise TurnlogError(f"the matchmaker has yet to settle {match} with its players")
    if head:
        recorder.complete_results([match])
    if result := store.archive.results.of([match]).get(match):
        store.results.remove(result.entry)
        store.archive.results.unlist(match, _for_ratings(result.body))
    forget(store, match)
    store.resting.note_erasure(match)


def forget(store: Store, match: str) -> None:
    """Remove a match from Redis, the archive and the read models. Only its id stays."""
    store.resting.replace_with_marks([match])
    store.archive.changes.erase(match)
    store.archive.webhooks.forget(match)
    summaries = store.archive.match_index.summaries([match])
    store.archive.models.forget(match, position(summaries[0]) if summaries else "")


def _for_ratings(body: bytes) -> bytes:
    """A rated result keeps who played and their ranks, so that a rebuild gives the same ratings."""
    whole = msgspec.json.decode(body, type=MatchResult)
    ranks = structs.replace(whole.result, reason="erased", scores=None)
    players = whole.starters if whole.rated else ()
    left = tuple(Leaver(each.seat, players[each.seat]) for each in whole.left if whole.rated)
    bare = structs.replace(
        whole, players=players, left=left, labels={}, result=ranks, head="", version=0, at=0
    )
    return msgspec.json.encode(bare)
