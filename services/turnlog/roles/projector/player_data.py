"""All that is stored about one player, and how they stand with the support desk."""

from collections.abc import Iterator

import msgspec

from turnlog.protocol.desk import PlayerData, PlayerStanding, Sanction
from turnlog.protocol.messages import ListMatches, ListTournaments
from turnlog.roles.projector import listings
from turnlog.store.store import Store
from turnlog_domain.players import access, events, names
from turnlog_domain.players.aggregate import Player, stream_of
from turnlog_domain.players.notes import Notes, notes_in
from turnlog_projections.matches import Summary
from turnlog_projections.ratings import Rating
from turnlog_projections.tournaments import TournamentSummary

SANCTIONS = (events.PlayerBanned, events.PlayerUnbanned, events.TokensRevoked)


def data_of(store: Store, player: str) -> PlayerData | None:
    """A match's own log holds other players' secrets too, so only its summary is given."""
    (lines, notes), matches = _stored(store, player), list(_matches(store, player))
    tournaments = list(_tournaments(store, player))
    if not (lines or matches or tournaments):
        return None
    ladders = {Rating(each.game, player, pool=each.pool or msgspec.UNSET) for each in matches}
    return PlayerData(
        player,
        notes.name,
        msgspec.structs.replace(notes, name=None),
        list(map(msgspec.Raw, lines)),
        store.archive.ratings.standings(ladders),
        matches,
        tournaments,
    )


def standing_of(store: Store, player: str, most: int) -> PlayerStanding:
    """An id that nothing is stored about has a standing too, since it can be banned."""
    (lines, notes), state, now = _stored(store, player), Player(player), store.clock.now()
    commits = list(map(Player.commit_in, lines[1:]))
    state.apply(commits)
    sanctions = [
        Sanction(c.at, c.command.split()[0], c.actor, event.reason, getattr(event, "until", None))
        for c in reversed(commits)
        for event in c.events
        if isinstance(event, SANCTIONS)
    ]
    ban = access.ban_in_force(state, now)
    until = ban.until if ban else None
    return PlayerStanding(names.shown(notes.name), ban is not None, until, sanctions[:most], now)


def _stored(store: Store, player: str) -> tuple[list[bytes], Notes]:
    stream = stream_of(player)
    lines = [] if store.events.head(stream) is None else store.events.whole(stream)
    return lines, notes_in(store.events.notes([stream]).get(stream, b"").decode())


def _matches(store: Store, player: str) -> Iterator[Summary]:
    page = listings.matches(store.archive, ListMatches(player=player, limit=500))
    yield from page.matches
    while page.next:
        query = ListMatches(player=player, limit=500, cursor=page.next)
        yield from (page := listings.matches(store.archive, query)).matches


def _tournaments(store: Store, player: str) -> Iterator[TournamentSummary]:
    cursor: str | None = listings.TOP
    while cursor:
        page = listings.tournaments(store.archive, ListTournaments(player=player, cursor=cursor))
        yield from page.tournaments
        cursor = page.next
