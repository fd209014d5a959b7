"""The queries that are answered a page at a time."""

import heapq
import itertools
from collections.abc import Iterator
from typing import Annotated, Any, get_args

import msgspec
from msgspec import UNSET, Meta, structs

from turnlog import catalog
from turnlog.protocol import answers, cursors, messages
from turnlog.store.archive import Archive
from turnlog.store.archive.changes import LatestChange
from turnlog.store.archive.match_list import Wanted
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_domain.matches.messages import MatchResult
from turnlog_domain.tournaments import aggregate as tournament
from turnlog_projections import matches as listed
from turnlog_projections.matches import ENDED, RUNNING
from turnlog_projections.ratings import Rating
from turnlog_projections.tournaments import TournamentList, TournamentSummary

MAX_SCANNED = 250
"""For filters that no one index serves. The page may then be short, and still have a `next`."""
SPARE_CHANGES = 10
"""Read from each shard beyond its share of a page, so that few have to be read twice."""
AMONG_RUNNING = 5 * 10**12
"""Added to the time in a cursor that is still among the running matches, when those come first."""
TOP = f"{AMONG_RUNNING - 1} ~"
"""Above every match's position."""

_Place: Any = Annotated[int, Meta(ge=0, le=2**62)]
_Places: Any = Annotated[list[_Place], Meta(min_length=1)]
_tournament = msgspec.json.Decoder(TournamentSummary).decode
_result = msgspec.json.Decoder(MatchResult).decode


def matches(archive: Archive, query: messages.ListMatches) -> answers.MatchPage:
    below = query.cursor or TOP
    if query.status or not query.running_first:
        return _newest(archive, query, (query.status,) if query.status else RUNNING + ENDED, below)
    if query.cursor and below <= TOP:
        return _newest(archive, query, ENDED, below)
    below = _shifted(below, -AMONG_RUNNING) if query.cursor else TOP
    running = _newest(archive, query, RUNNING, below)
    if running.next:
        return answers.MatchPage(running.matches, _shifted(running.next, AMONG_RUNNING))
    room = query.limit - len(running.matches)
    ended = _newest(archive, structs.replace(query, limit=max(room, 1)), ENDED, TOP)
    if not room:
        has_more = ended.matches or ended.next
        return answers.MatchPage(running.matches, TOP if has_more else None)
    return answers.MatchPage(running.matches + ended.matches, ended.next)


def _shifted(position: str, millis: int) -> str:
    created, _, match = position.partition(" ")
    return f"{int(created) + millis:013d} {match}"


def _newest(
    archive: Archive, query: messages.ListMatches, statuses: tuple[Status, ...], below: str
) -> answers.MatchPage:
    tags = [listed.label_tag(*each) for each in (query.label or {}).items()]
    tags += [] if query.player is None else [listed.player_tag(query.player)]
    wanted = Wanted(tags or [listed.EVERY_MATCH], query.game, statuses, query.private)
    depth = max(query.limit + 1, MAX_SCANNED if len(tags) > 1 else 0)
    found, floor = archive.match_index.search(wanted, below, depth)
    page = archive.match_index.summaries([each.partition(" ")[2] for each in found[: query.limit]])
    rest = found[query.limit - 1] if len(found) > query.limit else floor or None
    # A match may have moved on since the search.
    return answers.MatchPage([each for each in page if each.status in statuses], rest)


def tournaments(archive: Archive, query: messages.ListTournaments) -> answers.TournamentPage:
    tag = listed.EVERY_MATCH if query.player is None else listed.player_tag(query.player)
    statuses = (query.status,) if query.status else get_args(tournament.Status)
    wanted = Wanted([tag], query.game, statuses, False, TournamentList.name)
    found, _ = archive.match_index.search(wanted, query.cursor or TOP, query.limit + 1)
    streams = [tournament.stream_of(each.partition(" ")[2]) for each in found[: query.limit]]
    rows = archive.models.rows(TournamentList.name, "rows", streams)
    page = [_tournament(rows[stream]) for stream in streams if stream in rows]
    rest = found[query.limit - 1] if len(found) > query.limit else None
    return answers.TournamentPage([each for each in page if each.status in statuses], rest)


def ratings(archive: Archive, query: messages.GetRatings) -> answers.Ratings:
    games, ladders = [query.game] if query.game else list(catalog.games()), archive.ratings
    if query.player is not None:
        wanted = [Rating(game, query.player, pool=query.pool or UNSET) for game in games]
        return answers.Ratings(ladders.standings(wanted))
    places = dict.fromkeys(games, b"")
    if query.cursor is not None:
        places = cursors.decode(query.cursor, dict[str, bytes])
        if not places.keys() <= set(games):
            raise cursors.CursorError
    pages = {g: ladders.page(g, query.pool, at, query.limit + 1) for g, at in places.items()}
    rest = {game: page[-2][0] for game, page in pages.items() if len(page) > query.limit}
    rows = [standing for page in pages.values() for _, standing in page[: query.limit]]
    return answers.Ratings(rows, cursors.encode(rest) if rest else None)


def results(archive: Archive, query: messages.ListResults) -> answers.ResultPage:
    after = 0 if query.cursor is None else cursors.decode(query.cursor, _Place)
    page = archive.results.page(after, query.limit)
    found = [
        answers.ListedResult(**structs.asdict(_result(each.body)), voided=each.is_voided)
        for each in page
    ]
    return answers.ResultPage(found, cursors.encode(page[-1].position if page else after))


def voids(archive: Archive, query: messages.ListVoids) -> answers.VoidPage:
    after = 0 if query.cursor is None else cursors.decode(query.cursor, _Place)
    page = dict(archive.results.voided(after, query.limit))
    return answers.VoidPage(list(page.values()), cursors.encode(max(page, default=after)))


def changes(archive: Archive, query: messages.ListChanges) -> answers.ChangePage:
    """The cursor has a sequence number for each shard.

    One with another count is from before a repartition, and goes on from the least of its numbers.
    """
    last = archive.changes.last()
    places = [0] if query.cursor is None else cursors.decode(query.cursor, _Places)
    places = places if len(places) == len(last) else [min(places)] * len(last)
    share = query.limit // len(last) + SPARE_CHANGES

    def following(shard: int, place: int) -> Iterator[tuple[int, int, LatestChange]]:
        size = share
        while place < last[shard] and (page := archive.changes.after(shard, place, size)):
            yield from ((each.sequence, shard, each) for each in page)
            place, size = page[-1].sequence, 2 * size

    found, merged = [], heapq.merge(*itertools.starmap(following, enumerate(places)))
    for count, (sequence, shard, (kind, id, _, version, head)) in enumerate(merged):
        # Equal numbers in one shard go in one page, since the cursor cannot point between them.
        if count >= query.limit and sequence != places[shard]:
            break
        places[shard] = sequence
        if query.of == "players" and kind == "player":
            found.append(answers.MatchChange(None, version, head, id))
        elif query.of == "matches" and kind in ("", "void"):
            found.append(answers.MatchChange(id, version, head, voided=bool(kind)))
    return answers.ChangePage(found, cursors.encode(places))
