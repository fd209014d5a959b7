"""The list of tournaments. It is indexed as the list of matches is."""

from msgspec import Struct

from turnlog_domain.aggregates import Aggregate
from turnlog_domain.tournaments.aggregate import Status
from turnlog_domain.tournaments.commands import Format
from turnlog_domain.tournaments.hosted import HostedTournament
from turnlog_projections.matches import EVERY_MATCH, player_tag
from turnlog_projections.projection import OfKind, Tag, Writes


class TournamentSummary(Struct, frozen=True):
    tournament: str
    title: str | None
    game: str
    format: Format
    best_of: int
    pool: str | None
    status: Status
    paused: bool
    round: int
    rounds: int
    players: int
    """How many are in its standings."""
    created: int
    starts_at: int | None
    version: int


class TournamentList(OfKind):
    name = "tournaments"
    kind = "tournament"

    def take(self, aggregate: Aggregate, created: int, writes: Writes) -> None:
        assert isinstance(aggregate, HostedTournament)
        state, terms = aggregate.state, aggregate.state.terms
        summary = TournamentSummary(
            tournament=state.id,
            title=terms.title,
            game=terms.game,
            format=terms.format,
            best_of=terms.best_of,
            pool=terms.pool,
            status=state.status,
            paused=state.paused,
            round=state.round,
            rounds=state.last_round,
            players=len(state.players),
            created=created,
            starts_at=terms.starts_at,
            version=state.version,
        )
        writes.put(summary)
        position = f"{created:013d} {state.id}"
        tags = (EVERY_MATCH, *map(player_tag, state.entries))
        writes.tags[position] = [Tag(t, position, False, terms.game, state.status) for t in tags]
