"""Between a tournament and its matches: a match's id, how it is created, and how it is scored."""

import hmac
from typing import Any

from turnlog_domain.kernel import known
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import Commit
from turnlog_domain.kernel.match.commands import CreateMatch
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.players.attendance import no_shows
from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.commands import Report
from turnlog_domain.tournaments.pairing import DRAW, WIN, Pairing

FIXTURE_PREFIX = "fixture-"
LOST = Report(None, replay=True)


def next_match(tournament: Tournament, pairing: Pairing) -> str:
    """An id that nobody can foresee without the tournament's secret."""
    number = len(pairing.fixtures)
    place = ["turnlog fixture", len(tournament.rounds), pairing.seated(number), number]
    mac = hmac.digest(bytes.fromhex(tournament.secret), canonical(place), "sha256")
    return FIXTURE_PREFIX + mac.hex()[:24]


def tournament_of(match: str, lifecycle: Lifecycle) -> str | None:
    return lifecycle.labels.get("tournament") if match.startswith(FIXTURE_PREFIX) else None


def creation(tournament: Tournament, match: str) -> CreateMatch:
    """The command that creates a match. Guests are unrated, because one person can be many."""
    terms = tournament.terms
    return CreateMatch(
        terms.game,
        tuple({"player": each} for each in tournament.seated(match)),
        terms.options,
        {"tournament": tournament.id, "round": str(tournament.slots[match].round)},
        terms.clock,
        join=True,
        pool=terms.pool,
        abort_unplayed=True,
        rate_guests=False,
        fixed_seats=terms.fixed_seats,
        first_mover=0,
    )


def report_of(lifecycle: Lifecycle, last: Commit[Any, Any], voided: bool) -> Report:
    """How an ended match counts in its tournament. `last` is the match's last commit."""
    outcome, head = known(lifecycle.outcome), lifecycle.head
    if outcome.ranks:
        one, other = outcome.ranks
        halves = (DRAW, DRAW) if one == other else (WIN, 0) if one < other else (0, WIN)
        return Report(head, halves, voided=voided)
    if late := no_shows(lifecycle, last):
        absent = (0 in late, 1 in late)
        return Report(head, (WIN * (not absent[0]), WIN * (not absent[1])), absent, voided=voided)
    # An open match expires only if the matchmaker was not there to call the roll.
    return Report(head, replay=outcome.reason == "expired" and not lifecycle.started, voided=voided)
