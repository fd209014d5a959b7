"""Deciding a command: the life cycle of a match, around the rules of its game.

Everything is checked before anything is emitted, so a refusal leaves the match as it was. If a rule
raises midway, the match is half changed and must be thrown away.
"""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.kernel.contract.data import Earning, Event, known
from turnlog_domain.kernel.contract.outcome import Outcome
from turnlog_domain.kernel.contract.refusal import Refusal
from turnlog_domain.kernel.contract.steps import Question
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.match import draws, leaving, seating, support
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import (
    DRAW_COMMANDS,
    CreateMatch,
    ExpireMatch,
    JoinMatch,
    Resign,
    ResolveEffect,
    RestartClocks,
    SupportCommand,
    TimeOut,
    TimerCommand,
)
from turnlog_domain.kernel.match.committing import Accepted, Submission, commit, end
from turnlog_domain.kernel.match.events import (
    ClocksRestarted,
    CountdownEnded,
    CountdownStarted,
    MatchStarted,
    SeatResigned,
    SeatTimedOut,
)

_NOT_DUE = Refusal("stale", "Nothing of that kind is due.")
_TOO_LATE = Refusal("stale", "The time for this question is up.")


def decide(match: Match[Any], submission: Submission) -> Accepted | Refusal:
    """Refuse the submission, or apply it to the match and chain its commit."""
    lifecycle, command, seat = match.lifecycle, submission.command, submission.seat
    is_asked = seat in lifecycle.waiting and not lifecycle.paused
    if is_asked and type(command) in match.codec.moves:  # The usual case, which no check stops.
        return _move(match, submission, known(seat))
    if isinstance(command, CreateMatch):
        return _create(match, submission, command)
    if not lifecycle.version:
        return Refusal("unknown_match", "The match has not been created.")
    if refusal := no_such_seat(len(lifecycle.places), seat):
        return refusal
    if isinstance(command, SupportCommand | ExpireMatch):
        return support.decide(match, submission)
    if lifecycle.outcome:
        return support.OVER
    if lifecycle.paused and not isinstance(command, ResolveEffect | RestartClocks):
        return support.PAUSED
    if isinstance(command, JoinMatch):
        return _seat(
            match, submission, seating.join(match, seat, command, submission.equipped or {})
        )
    if isinstance(command, TimerCommand):
        return _keep_time(match, submission) if seat is None and lifecycle.started else _NOT_DUE
    if seat is None:
        return Refusal("forbidden", f"{type(command).__name__} needs a `seat`.")
    if not lifecycle.started:
        return support.NOT_STARTED
    if isinstance(command, Resign):
        return _resign(match, submission, seat)
    if isinstance(command, DRAW_COMMANDS):
        return _negotiate(match, submission, seat)
    return _move(match, submission, seat)


def no_such_seat(seats: int, seat: int | None) -> Refusal | None:
    if seat is None or 0 <= seat < seats:
        return None
    return Refusal("malformed", f"`seat` is {seat}, but this match has seats 0 to {seats - 1}.")


def _create(match: Match[Any], submission: Submission, command: CreateMatch) -> Accepted | Refusal:
    if submission.seat is not None:
        return Refusal("forbidden", "Only the back end may create a match: leave `seat` out.")
    if match.lifecycle.version:
        return Refusal("match_exists", "A match with this id exists already.")
    return _seat(match, submission, seating.create(match, command, submission.equipped or {}))


def _seat(
    match: Match[Any], submission: Submission, events: list[Event] | Refusal
) -> Accepted | Refusal:
    """Apply a change of seating, and start play if it fills the last seat."""
    if isinstance(events, Refusal):
        return events
    for event in events:
        match.evolve(event)
    if None in match.lifecycle.entropy:
        return commit(match, submission, events)
    match.evolve(started := MatchStarted())
    table = seating.deal(match, submission.equipped or {})
    table.events[:0] = [*events, started]
    return _conclude(match, submission, table)


def _move(match: Match[Any], submission: Submission, seat: int) -> Accepted | Refusal:
    lifecycle, expect = match.lifecycle, submission.expect
    if expect is not None and not lifecycle.changed[seat] <= expect <= lifecycle.version:
        return Refusal("stale", f"Your question is not what it was at version {expect}.")
    table = match.table()
    if refusal := table.objection(seat, submission.command):
        return refusal
    step = table.step
    earns: Earning = "increment"
    if lifecycle.countdown:
        if lifecycle.countdown.is_up(submission.queued):
            return _TOO_LATE
        earns = "limit"
    elif lifecycle.clocks and match.rulings.weighs_answers and isinstance(step, Question):
        earns = step.earns(table.state, seat, submission.command)
    table.play(seat, submission.command)
    return _conclude(match, submission, table, step, (seat,), None, earns)


def _resign(match: Match[Any], submission: Submission, seat: int) -> Accepted | Refusal:
    table = match.table()
    step = table.step
    outcome = leaving.resign(table, len(match.lifecycle.places), seat)
    if isinstance(outcome, Refusal):
        return outcome
    match.evolve(SeatResigned(seat))  # The table has the event, but folds only the game's own.
    return _conclude(match, submission, table, step, (seat,), outcome)


def _negotiate(match: Match[Any], submission: Submission, seat: int) -> Accepted | Refusal:
    if isinstance(event := draws.answer(match, submission, seat), Refusal):
        return event
    match.evolve(event)
    if outcome := draws.outcome(match):
        (table := match.table()).events.append(event)
        return _conclude(match, submission, table, outcome=outcome)
    return commit(match, submission, [event], match.lifecycle.waiting)


def _keep_time(match: Match[Any], submission: Submission) -> Accepted | Refusal:
    lifecycle, table = match.lifecycle, match.table()
    overdue = lifecycle.overdue(submission.queued)
    keeps_time = lifecycle.banks or lifecycle.countdown or (lifecycle.clocks and lifecycle.paused)
    match submission.command:
        case ResolveEffect() if not lifecycle.waiting:
            table.resolve()
            return _conclude(match, submission, table)
        case RestartClocks() if overdue or (lifecycle.waiting and keeps_time):
            if match.is_full:
                return _conclude(match, submission, table)
            return support.note(match, submission, ClocksRestarted())
        case TimeOut() if overdue and lifecycle.countdown:
            _record(match, table, CountdownEnded(expired=True))
            table.play_defaults()
            return _conclude(match, submission, table)
        case TimeOut() if overdue:
            return _time_out(match, submission, table, overdue)
    return _NOT_DUE


def _time_out(
    match: Match[Any], submission: Submission, table: Table[Any], overdue: Sequence[int]
) -> Accepted:
    """A silent seat forfeits only to a seat that is still there, so that no one who left wins."""
    lifecycle = match.lifecycle
    for seat in overdue:
        _record(match, table, SeatTimedOut(seat))
    if lifecycle.abort_unplayed and not all(lifecycle.moves[seat] for seat in overdue):
        return _conclude(match, submission, table, outcome=Outcome(None, None, "unplayed"))
    if known(lifecycle.clock).on_timeout == "forfeit":
        return _forfeit(match, submission, table, overdue)
    silences = [clock.silences for clock in lifecycle.clocks]
    gone = [seat for seat in overdue if silences[seat] >= leaving.MOST_SILENCES]
    if gone and match.rulings.removes_silent_seats:
        least = min(n for seat, n in enumerate(silences) if match.game.playing(table.state, seat))
        if least == 0:
            return _forfeit(match, submission, table, gone)
        if least >= leaving.MOST_SILENCES:
            return _conclude(match, submission, table, outcome=Outcome(None, None, "expired"))
    return _play_defaults(match, submission, table, overdue)


def _play_defaults(
    match: Match[Any], submission: Submission, table: Table[Any], seats: Sequence[int]
) -> Accepted:
    step = table.step
    for seat in seats:
        if (question := table.question(seat)) and question is step and not table.steps_run:
            table.play(seat, question.default(table.state, seat))
    return _conclude(match, submission, table, step, seats)


def _forfeit(
    match: Match[Any], submission: Submission, table: Table[Any], seats: Sequence[int]
) -> Accepted:
    step = table.step
    outcome = leaving.forfeit(table, len(match.lifecycle.places), seats, "timeout")
    return _conclude(match, submission, table, step, seats, outcome)


def _conclude(
    match: Match[Any],
    submission: Submission,
    table: Table[Any],
    step_before: object = None,
    answered: Sequence[int] = (),
    outcome: Outcome | None = None,
    earns: Earning = "increment",
) -> Accepted:
    """Commit what happened at the table.

    A seat keeps its question, and with it its clock, while others answer the same step.
    """
    lifecycle = match.lifecycle
    if match.is_full and not (outcome or table.over):
        outcome = leaving.cut_short(table, lifecycle.moves)
    if outcome or table.over:
        if match.rulings.knows_teams:
            outcome = leaving.for_teams(table, outcome, leaving.leavers(lifecycle))
        table.events.append(end(match, outcome or match.game.outcome(table.state)))
    asked = waiting = () if outcome else tuple(table.waiting)
    if table.step is step_before and not table.steps_run:
        asked = _newly_asked(waiting, lifecycle.waiting, answered)
    elif not lifecycle.outcome:
        if lifecycle.countdown:
            _record(match, table, CountdownEnded(expired=False))
        if isinstance(step := table.step, Question) and (seconds := step.seconds(table.state)):
            _record(match, table, CountdownStarted(seconds))
    stream = lifecycle.streams + 1 if table.dice.used else 0
    match.standing = (lifecycle.version + 1, table.step)
    return commit(match, submission, table.events, waiting, asked, stream, earns)


def _record(match: Match[Any], table: Table[Any], event: Event) -> None:
    """Add one of the kernel's own events to those of the table."""
    match.evolve(event)
    table.events.append(event)


def _newly_asked(
    waiting: Sequence[int], before: Sequence[int], answered: Sequence[int]
) -> tuple[int, ...]:
    return tuple([seat for seat in waiting if seat in answered or seat not in before])
