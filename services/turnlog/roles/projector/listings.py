"""The queries that are answered a page at a time."""

from typing import Annotated, Any

from msgspec import UNSET, Meta

from turnlog import catalog
from turnlog.protocol import answers, cursors, messages
from turnlog.store.logs.changes import Tip
from turnlog.store.store import Store
from turnlog_domain.players.aggregate import stream_of
from turnlog_projections.matches import Summary, facets, label_facet, position
from turnlog_projections.ratings import Rating

MAX_SCANNED = 5000
"""For filters that no one index serves. The page may then be short, and still have a `next`."""

_Places: Any = Annotated[list[Annotated[int, Meta(ge=0)]], Meta(min_length=1)]


def matches(store: Store, query: messages.ListMatches) -> answers.MatchPage:
    prefixes, found = _prefixes(store, query), list[Summary]()
    below = b"\xff" if query.cursor is None else query.cursor.encode()
    size, scanned = query.limit + 1, 0
    while scanned < MAX_SCANNED:
        entries = store.read_models.last_entries("index", prefixes, below, size)
        rows = store.read_models.summaries([each.decode().partition(" ")[2] for each in entries])
        found += (each for each in rows if _fits(each, query))
        if len(found) > query.limit:
            return answers.MatchPage(
                found[: query.limit], position(found[query.limit - 1]).decode()
            )
        if len(entries) < size:
            return answers.MatchPage(found, None)
        below, scanned, size = entries[-1], scanned + size, 500
    return answers.MatchPage(found, below.decode())


def _prefixes(store: Store, query: messages.ListMatches) -> list[bytes]:
    if query.label and query.player is None:
        return [label_facet(*next(iter(query.label.items())))]
    games = set(catalog.games())
    if query.player is not None:  # A player's matches may be of games that are not installed.
        games.update(map(bytes.decode, store.read_models.last_entries("games", [b""])))
    return facets(query.status, query.game, query.player, games)


def _fits(summary: Summary, query: messages.ListMatches) -> bool:
    return (
        query.status in (None, summary.status)
        and query.game in (None, summary.game)
        and query.private in (None, summary.private)
        and (query.label or {}).items() <= summary.labels.items()
    )


def ratings(store: Store, query: messages.GetRatings) -> answers.Ratings:
    games = [query.game] if query.game else list(catalog.games())
    if query.player is not None:
        wanted = [Rating(game, query.player, pool=query.pool or UNSET) for game in games]
        return answers.Ratings(store.ratings.standings(wanted))
    places = dict.fromkeys(games, b"")
    if query.cursor is not None:
        places = cursors.decode(query.cursor, dict[str, bytes])
        if not places.keys() <= set(games):
            raise cursors.CursorError
    pages = {g: store.ratings.page(g, query.pool, at, query.limit + 1) for g, at in places.items()}
    rest = {game: page[-2][0] for game, page in pages.items() if len(page) > query.limit}
    rows = [standing for page in pages.values() for _, standing in page[: query.limit]]
    return answers.Ratings(rows, cursors.encode(rest) if rest else None)


def changes(store: Store, query: messages.ListChanges) -> answers.ChangePage:
    """The cursor has a sequence number for each partition.

    After a repartition it goes on from the least of them, so changes may come again.
    """
    count = len(store.partitions)
    places = [0] if query.cursor is None else cursors.decode(query.cursor, _Places)
    places = places if len(places) == count else [min(places)] * count
    pages = store.changes.after(dict(enumerate(places)), query.limit)
    merged = sorted((each.sequence, number, each) for number, p in enumerate(pages) for each in p)
    # Equal numbers in one partition go in one page, since the cursor cannot point between them.
    last = merged[: query.limit][-1][:2] if merged else ()
    taken = []
    for sequence, number, change in merged:
        if (sequence, number) <= last:
            places[number] = sequence
            taken.append(change)
    kinds = ("player",) if query.of == "players" else ("", "void")
    wanted = [change for change in taken if change.kind in kinds]
    if query.of == "players":
        tips = store.changes.tips([stream_of(change.match) for change in wanted])
        found = [
            answers.MatchChange(None, *tip, c.match)
            for c, tip in zip(wanted, tips.values(), strict=True)
        ]
    else:
        tips = _tips(store, [change.match for change in wanted])
        found = [answers.MatchChange(c.match, *tips[c.match], voided=bool(c.kind)) for c in wanted]
    return answers.ChangePage(found, cursors.encode(places))


def _tips(store: Store, names: list[str]) -> dict[str, Tip]:
    """An archived match's version is in its summary, unless that is missing or behind."""
    tips = store.changes.tips(names)
    archived = [name for name, tip in tips.items() if not tip.version]
    versions = {s.match: s.version for s in store.read_models.summaries(archived) if s.result}
    for name in archived:
        tips[name] = Tip(versions.get(name) or len(store.events.log(name).commits), tips[name].head)
    return tips
