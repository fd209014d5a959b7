"""Draws by agreement. An offer and its answers leave every seat its question and its clock."""

from typing import Any

from turnlog_domain.kernel.contract.data import Event, known
from turnlog_domain.kernel.contract.outcome import Outcome, ranked
from turnlog_domain.kernel.contract.refusal import Refusal
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import AcceptDraw, DeclineDraw
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.events import DrawAccepted, DrawDeclined, DrawOffered

AGREED = "agreed"
"""The reason of such a result."""
LEAST_MOVES = 3
"""By each seat before any offer, so that turning up is not enough for a rating or for points."""
MOST_OFFERS = 3
"""By each seat in a match."""

_NOT_ON_OFFER = Refusal("stale", "That draw is not on offer.")


def answer(match: Match[Any], submission: Submission, seat: int) -> Event | Refusal:
    """An offer that crosses another accepts it."""
    lifecycle, command = match.lifecycle, submission.command
    if not match.rulings.agrees_draws:
        return Refusal("forbidden", "This match began before draws could be offered.")
    if seat not in (playing := _playing(match)):
        return Refusal("not_your_turn", f"Seat {seat} is out of the match already.")
    if lifecycle.overdue(submission.queued):
        return Refusal("stale", "Time has run out, so it is too late for a draw.")
    offer, is_answer = lifecycle.draw, isinstance(command, AcceptDraw | DeclineDraw)
    if offer is None:
        return _NOT_ON_OFFER if is_answer else _objection(match, seat, playing) or DrawOffered(seat)
    if is_answer and submission.expect is not None and submission.expect < offer.version:
        return _NOT_ON_OFFER
    if isinstance(command, DeclineDraw):
        return DrawDeclined(seat)
    if seat in offer.agreed:
        return Refusal("stale", "You have agreed to this draw already.")
    return DrawAccepted(seat)


def outcome(match: Match[Any]) -> Outcome | None:
    """The draw, once every seat that is still in has agreed to it.

    Partners cannot draw with each other. They are not told so sooner, as teams may be secret.
    """
    game, state, offer = match.game, known(match.state), match.lifecycle.draw
    if offer is None or not (playing := _playing(match)) <= set(offer.agreed):
        return None
    teams = game.teams(state)
    if len({teams[seat] for seat in playing}) < 2:
        return Outcome(None, None, AGREED)
    ranks = ranked([seat in playing for seat in range(len(teams))])
    return Outcome(ranks, tuple(game.points(state)), AGREED, game.scale)


def _objection(match: Match[Any], seat: int, playing: set[int]) -> Refusal | None:
    lifecycle = match.lifecycle
    earlier = [version for by, version in lifecycle.draw_offers if by == seat]
    if len(playing) < 2:
        cause = "There is nobody to agree a draw with."
    elif lifecycle.bots & playing:
        cause = "A bot never agrees to a draw."
    elif min(lifecycle.moves[each] for each in playing) < LEAST_MOVES:
        cause = f"A draw can be offered once every player has made {LEAST_MOVES} moves."
    elif len(earlier) >= MOST_OFFERS:
        cause = f"You have offered a draw {MOST_OFFERS} times, which is the limit."
    elif earlier and lifecycle.changed[seat] < earlier[-1]:
        cause = "Play on before you offer a draw again."
    else:
        return None
    return Refusal("forbidden", cause)


def _playing(match: Match[Any]) -> set[int]:
    seats = range(len(match.lifecycle.places))
    return {seat for seat in seats if match.game.playing(known(match.state), seat)}
