"""A match's entry in the results stream."""

from msgspec import Struct

from turnlog_domain.kernel import known
from turnlog_domain.kernel.match import Ledger
from turnlog_domain.kernel.outcome import Result
from turnlog_domain.kernel.progress import Status


class MatchResult(Struct, frozen=True):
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


def result_of(ledger: Ledger) -> MatchResult:
    progress = ledger.progress
    return MatchResult(
        match=ledger.header.match,
        game=ledger.header.game,
        status=progress.status,
        players=progress.players,
        labels=progress.labels,
        result=known(progress.result),
        head=progress.head,
        rated=progress.rated,
        version=progress.version,
        at=progress.at,
    )
