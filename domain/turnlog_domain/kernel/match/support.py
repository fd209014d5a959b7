"""Deciding what a back end's support desk asks of a match."""

from turnlog_domain.kernel.contract.data import Event
from turnlog_domain.kernel.contract.outcome import Outcome
from turnlog_domain.kernel.contract.refusal import Refusal
from turnlog_domain.kernel.match import commands
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.kernel.match.committing import Accepted, Submission, commit, end
from turnlog_domain.kernel.match.events import (
    MatchAdjudicated,
    MatchPaused,
    MatchResumed,
    SeatHandedOver,
    TimeAdded,
)

OVER = Refusal("match_over", "The match is over.")
PAUSED = Refusal("paused", "The match is paused.")
NOT_STARTED = Refusal("not_started", "The match is waiting for its seats to join.")
_FULL = Refusal("forbidden", "The match has reached its longest length: only its end can be added.")


def decide(match: BareMatch, submission: Submission) -> Accepted | Refusal:
    """Only an adjudication and a handover need the game's rules."""
    lifecycle, command = match.lifecycle, submission.command
    if submission.seat is not None:
        return Refusal("forbidden", f"Only the back end may send {type(command).__name__}.")
    if lifecycle.outcome:
        return OVER
    match command:
        case commands.AbortMatch():
            return _abort(match, submission, "aborted")
        case commands.ExpireMatch():
            return PAUSED if lifecycle.paused else _abort(match, submission, "expired")
        case commands.CancelMatch() if lifecycle.started:
            return Refusal("forbidden", "The match has started, so it cannot be cancelled.")
        case commands.CancelMatch():
            return _abort(match, submission, "cancelled")
        case commands.PauseMatch() | commands.AddTime() | commands.HandOverSeat() if match.is_full:
            return _FULL
        case commands.PauseMatch():
            return PAUSED if lifecycle.paused else note(match, submission, MatchPaused())
        case commands.ResumeMatch() if lifecycle.paused:
            return note(match, submission, MatchResumed())
        case commands.ResumeMatch():
            return Refusal("stale", "The match is not paused.")
        case commands.AddTime():
            return _add_time(match, submission, command)
        case commands.HandOverSeat() if isinstance(match, Match):
            return _hand_over(match, submission, command)
        case commands.AdjudicateMatch() if isinstance(match, Match):
            return _adjudicate(match, submission, command)
    return Refusal("forbidden", "`match` is still running: only an ended one can be voided.")


def note(match: BareMatch, submission: Submission, event: Event) -> Accepted:
    """Commit an event that leaves every seat its question."""
    match.evolve(event)
    return commit(match, submission, [event], match.lifecycle.waiting)


def _abort(match: BareMatch, submission: Submission, reason: str) -> Accepted:
    return commit(match, submission, [end(match, Outcome(None, None, reason))])


def _add_time(
    match: BareMatch, submission: Submission, command: commands.AddTime
) -> Accepted | Refusal:
    if not (seats := len(match.lifecycle.clocks)):
        return Refusal("forbidden", "`seconds` cannot be added: the match has no clock.")
    if command.to >= seats:
        return Refusal("malformed", f"`to` is {command.to}, but the seats are 0 to {seats - 1}.")
    return note(match, submission, TimeAdded(command.to, command.seconds))


def _hand_over(
    match: Match[object], submission: Submission, command: commands.HandOverSeat
) -> Accepted | Refusal:
    seat, players = command.seat, match.lifecycle.players
    if seat >= len(players):
        return Refusal("malformed", f"`seat` is {seat}, but the seats are 0 to {len(players) - 1}.")
    if match.state is None:
        return NOT_STARTED
    if not match.game.playing(match.state, seat):
        return Refusal("forbidden", f"Seat {seat} is out of the match already.")
    if command.player and command.player in players:
        return Refusal("seat_taken", "That player has a seat in this match already.")
    return note(match, submission, SeatHandedOver(seat, command.player, command.bot))


def _adjudicate(
    match: Match[object], submission: Submission, command: commands.AdjudicateMatch
) -> Accepted | Refusal:
    seats, ranks = len(match.lifecycle.places), command.ranks
    if len(ranks) != seats or min(ranks) != 1 or max(ranks) > seats:
        wanted = f"a rank from 1 to {seats} for each of the {seats} seats, and someone first"
        return Refusal("malformed", f"`ranks` must have {wanted}.")
    if match.state is None:
        return NOT_STARTED
    match.evolve(ruling := MatchAdjudicated(command.reason))
    points = tuple(match.game.points(match.state))
    outcome = Outcome(ranks, points, "adjudicated", match.game.scale)
    if match.rulings.knows_teams:
        outcome = outcome.naming(match.game.teams(match.state))
    return commit(match, submission, [ruling, end(match, outcome)])
