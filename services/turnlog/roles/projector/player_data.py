"""All that is stored about one player, for a request to see it."""

from collections.abc import Iterator

import msgspec

from turnlog.protocol.desk import PlayerData
from turnlog.protocol.messages import ListMatches
from turnlog.roles.projector import listings
from turnlog.store.store import Store
from turnlog_domain.players.aggregate import stream_of
from turnlog_domain.players.notes import notes_in
from turnlog_projections.matches import Summary
from turnlog_projections.ratings import Rating


def data_of(store: Store, player: str) -> PlayerData | None:
    """A match's own log holds other players' secrets too, so only its summary is given."""
    stream, matches = stream_of(player), list(_matches(store, player))
    lines = [] if store.events.head(stream) is None else store.events.whole(stream)
    if not (lines or matches):
        return None
    notes = notes_in(store.events.notes([stream]).get(stream, b"").decode())
    ladders = {Rating(each.game, player, pool=each.pool or msgspec.UNSET) for each in matches}
    return PlayerData(
        player,
        notes.name,
        msgspec.structs.replace(notes, name=None),
        list(map(msgspec.Raw, lines)),
        store.archive.ratings.standings(ladders),
        matches,
    )


def _matches(store: Store, player: str) -> Iterator[Summary]:
    page = listings.matches(store.archive, ListMatches(player=player, limit=500))
    yield from page.matches
    while page.next:
        query = ListMatches(player=player, limit=500, cursor=page.next)
        yield from (page := listings.matches(store.archive, query)).matches
