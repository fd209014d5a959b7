"""A match's entry in the results stream."""

from msgspec import Struct

from turnlog_domain.kernel import known
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.lifecycle import Status


class MatchResult(Struct, frozen=True, omit_defaults=True):
    match: str
    game: str
    status: Status
    players: tuple[str | None, ...]
    labels: dict[str, str]
    result: Result
    head: str
    rated: bool
    version: int
    at: int
    pool: str | None = None


def result_of(match: BareMatch) -> MatchResult:
    lifecycle = match.lifecycle
    return MatchResult(
        match=match.header.match,
        game=match.header.game,
        status=lifecycle.status,
        players=lifecycle.players,
        labels=lifecycle.labels,
        result=known(lifecycle.result),
        head=lifecycle.head,
        rated=lifecycle.rated,
        version=lifecycle.version,
        at=lifecycle.at,
        pool=lifecycle.pool,
    )
