"""A tournament as everyone sees it."""

from typing import Any

from turnlog_domain.kernel import Data, known
from turnlog_domain.kernel.contract.outcome import score
from turnlog_domain.kernel.match.commands import Clock
from turnlog_domain.tournaments.aggregate import Status, Tournament
from turnlog_domain.tournaments.commands import Format
from turnlog_domain.tournaments.events import Standing
from turnlog_domain.tournaments.pairing import Pairing
from turnlog_domain.tournaments.schedules import goes_through
from turnlog_domain.tournaments.standings import standings

MAX_PLAYERS_SHOWN_ALWAYS = 128
"""A larger tournament's view is too dear for every reply and update, and has no earlier rounds."""


class PairingView(Data, frozen=True):
    board: int
    """From 0. In a knockout, the winners at boards 2n and 2n + 1 meet at the next round's n."""
    players: tuple[str, ...]
    """In the seat order of `match`. A bye has one player."""
    match: str | None
    """The latest of `matches`, or None for a bye."""
    matches: tuple[str, ...]
    playing: bool
    """Whether `match` has no result yet."""
    score: tuple[int | float, ...]
    """Each player's points from the matches so far."""
    points: tuple[int | float, ...] | None
    """What each player gets for the round, once that is decided."""
    through: str | None
    """In a knockout, who goes on."""


class TournamentView(Data, frozen=True):
    title: str | None
    game: str
    format: Format
    best_of: int
    options: dict[str, Any]
    clock: Clock
    pool: str | None
    starts_at: int | None
    sit_seconds: int | float
    capacity: int
    commitment: str
    status: Status
    paused: bool
    round: int
    """From 1. It is 0 until the first round's matches exist."""
    rounds: int
    note: str | None
    """Why a Swiss has fewer rounds than it was created with, or would have if it started now."""
    pairings: list[PairingView]
    earlier: list[list[PairingView]]
    """The pairings of the rounds before. A large tournament has none here, unless a knockout."""
    standings: list[Standing]


def view(tournament: Tournament) -> TournamentView:
    terms, round = tournament.terms, tournament.round
    has_earlier = terms.format == "knockout" or not is_large(tournament)
    return TournamentView(
        terms.title,
        terms.game,
        terms.format,
        terms.best_of,
        terms.options,
        terms.clock,
        terms.pool,
        terms.starts_at,
        score(terms.sit_ms, 1000),
        tournament.capacity,
        known(tournament.created).commitment,
        tournament.status,
        tournament.paused,
        round,
        tournament.last_round,
        _shortfall(tournament),
        pairings(tournament, round) if round else [],
        [pairings(tournament, each) for each in range(1, round)] if has_earlier else [],
        standings(tournament),
    )


def _shortfall(tournament: Tournament) -> str | None:
    asked, players, played = tournament.terms.rounds, len(tournament.players), tournament.round
    if not asked or tournament.status == "aborted":
        return None
    if tournament.status == "finished" and played < tournament.last_round:
        is_deserted = len(tournament.active) < 2
        cause = "too few players were left" if is_deserted else "any other had a repeated pairing"
        return f"Only {played} of the {asked} rounds could be played, because {cause}."
    if asked == 1 or players >= (needed := asked + 1 - asked % 2):
        return None
    rule = f"Nobody meets an opponent twice, so {asked} rounds need at least {needed} players."
    if tournament.status == "open":
        return f"{rule} With fewer, there will be fewer rounds."
    return f"{rule} With {players}, the last round is round {tournament.last_round}."


def is_large(tournament: Tournament) -> bool:
    return len(tournament.players) > MAX_PLAYERS_SHOWN_ALWAYS


def pairings(tournament: Tournament, round: int) -> list[PairingView]:
    boards = enumerate(tournament.rounds[round - 1])
    return [_shown(tournament, board, each) for board, each in boards if each.players]


def _shown(tournament: Tournament, board: int, pairing: Pairing) -> PairingView:
    told = [each for each in pairing.fixtures if each.opened or each.report]
    seats = pairing.direction(len(told) - 1) if told else 1
    return PairingView(
        board,
        pairing.players[::seats],
        told[-1].match if told else None,
        tuple([each.match for each in told]),
        bool(told) and not told[-1].report,
        tuple([score(each, 2) for each in pairing.score()[::seats]]) if told else (),
        pairing.halves and tuple([score(each, 2) for each in pairing.halves[::seats]]),
        goes_through(tournament, pairing) if tournament.terms.format == "knockout" else None,
    )
