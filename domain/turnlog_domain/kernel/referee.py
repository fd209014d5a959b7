"""Deciding a command: the life cycle of a match, around the rules of its game.

Everything is checked before anything is emitted, so a refusal leaves the match as it was. If a rule
raises midway, the match is half changed and must be thrown away.
"""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog_domain.kernel import leaving, seating
from turnlog_domain.kernel.canonical import canonical
from turnlog_domain.kernel.commands import (
    AbortMatch,
    CreateMatch,
    ExpireMatch,
    JoinMatch,
    Resign,
    ResolveEffect,
    RestartClocks,
    TimeOut,
    TimerCommand,
)
from turnlog_domain.kernel.data import Command, Data, Event, known
from turnlog_domain.kernel.events import (
    ClocksRestarted,
    MatchEnded,
    MatchStarted,
    SeatTimedOut,
)
from turnlog_domain.kernel.log import Commit, sealed
from turnlog_domain.kernel.match import Ledger, Match
from turnlog_domain.kernel.outcome import Outcome
from turnlog_domain.kernel.refusal import Refusal
from turnlog_domain.kernel.table import Table


class Order(Data, frozen=True):
    """A command, with who sent it and when. Time is an argument: the domain has no clock."""

    id: str
    seat: int | None
    command: Command
    queued: int = 0
    at: int = 0
    expect: int | None = None


class Accepted(Data, frozen=True):
    events: Sequence[Event]
    line: bytes
    """The commit as the log stores it."""
    previous: str
    """The head that it was linked to."""


_OVER = Refusal("match_over", "The match is over.")
_NOT_DUE = Refusal("stale", "Nothing of that kind is due.")


def decide(match: Match[Any], order: Order) -> Accepted | Refusal:
    """Refuse the order, or apply it to the match and chain its commit."""
    progress, command, seat = match.progress, order.command, order.seat
    if seat is not None and seat in progress.waiting and type(command) in match.codec.moves:
        return _move(match, order, seat)  # The usual case, which none of the checks below stops.
    if isinstance(command, CreateMatch):
        return _create(match, order, command)
    if not progress.version:
        return Refusal("unknown_match", "The match has not been created.")
    if refusal := no_such_seat(len(progress.places), seat):
        return refusal
    if isinstance(command, AbortMatch | ExpireMatch):
        return abort(match, order)
    if progress.outcome:
        return _OVER
    if isinstance(command, JoinMatch):
        return _seat(match, order, seating.join(match, seat, command))
    if isinstance(command, TimerCommand):
        return _keep_time(match, order) if seat is None and progress.started else _NOT_DUE
    if seat is None:
        return Refusal("forbidden", f"{type(command).__name__} needs a `seat`.")
    if not progress.started:
        return Refusal("not_started", "The match is waiting for its seats to join.")
    if isinstance(command, Resign):
        return _resign(match, order, seat)
    return _move(match, order, seat)


def no_such_seat(seats: int, seat: int | None) -> Refusal | None:
    if seat is None or 0 <= seat < seats:
        return None
    return Refusal("malformed", f"`seat` is {seat}, but this match has seats 0 to {seats - 1}.")


def abort(ledger: Ledger, order: Order) -> Accepted | Refusal:
    """End a match without a result. This needs none of its game's rules."""
    if order.seat is not None:
        return Refusal("forbidden", "Only the back end may abort a match.")
    if ledger.progress.outcome:
        return _OVER
    reason = "expired" if isinstance(order.command, ExpireMatch) else "aborted"
    return _commit(ledger, order, [_end(ledger, Outcome(None, None, reason))])


def ending(ledger: Ledger, outcome: Outcome) -> MatchEnded:
    entropy = tuple(each or "" for each in ledger.progress.entropy)
    return MatchEnded(outcome, ledger.header.secret, entropy)


def _create(match: Match[Any], order: Order, command: CreateMatch) -> Accepted | Refusal:
    if order.seat is not None:
        return Refusal("forbidden", "Only the back end may create a match: leave `seat` out.")
    if match.progress.version:
        return Refusal("match_exists", "A match with this id exists already.")
    return _seat(match, order, seating.create(match, command))


def _seat(match: Match[Any], order: Order, events: list[Event] | Refusal) -> Accepted | Refusal:
    """Apply a change of seating, and start play if it fills the last seat."""
    if isinstance(events, Refusal):
        return events
    for event in events:
        match.evolve(event)
    if None in match.progress.entropy:
        return _commit(match, order, events)
    match.evolve(started := MatchStarted())
    table = match.table()
    table.events += [*events, started]
    kind = match.game.seat_type
    seats = [msgspec.convert(place.brings or {}, kind) for place in match.progress.places]
    match.game.start(table, seats)
    table.advance()
    return _conclude(match, order, table)


def _move(match: Match[Any], order: Order, seat: int) -> Accepted | Refusal:
    progress, expect = match.progress, order.expect
    if expect is not None and not progress.changed[seat] <= expect <= progress.version:
        return Refusal("stale", f"Your question is not what it was at version {expect}.")
    table = match.table()
    if refusal := table.objection(seat, order.command):
        return refusal
    step = table.step
    table.play(seat, order.command)
    return _conclude(match, order, table, step, (seat,))


def _resign(match: Match[Any], order: Order, seat: int) -> Accepted | Refusal:
    table = match.table()
    step = table.step
    outcome = leaving.resign(table, len(match.progress.places), seat)
    if isinstance(outcome, Refusal):
        return outcome
    return _conclude(match, order, table, step, (seat,), outcome)


def _keep_time(match: Match[Any], order: Order) -> Accepted | Refusal:
    progress, table = match.progress, match.table()
    overdue = progress.overdue(order.queued)
    match order.command:
        case ResolveEffect() if not progress.waiting:
            table.resolve()
            return _conclude(match, order, table)
        case RestartClocks() if overdue:
            match.evolve(restarted := ClocksRestarted())
            return _commit(match, order, [restarted], progress.waiting)
        case TimeOut() if overdue:
            table.events += map(SeatTimedOut, overdue)
            if known(progress.clock).on_timeout == "forfeit":
                return _forfeit(match, order, table, overdue)
            return _play_defaults(match, order, table, overdue)
    return _NOT_DUE


def _play_defaults(
    match: Match[Any], order: Order, table: Table[Any], seats: Sequence[int]
) -> Accepted:
    step = table.step
    for seat in seats:
        if (question := table.question(seat)) and question is step and not table.steps_run:
            table.play(seat, question.default(table.state, seat))
    return _conclude(match, order, table, step, seats)


def _forfeit(match: Match[Any], order: Order, table: Table[Any], seats: Sequence[int]) -> Accepted:
    step = table.step
    outcome = leaving.forfeit(table, len(match.progress.places), seats, "timeout")
    return _conclude(match, order, table, step, seats, outcome)


def _conclude(
    match: Match[Any],
    order: Order,
    table: Table[Any],
    step_before: object = None,
    answered: Sequence[int] = (),
    outcome: Outcome | None = None,
) -> Accepted:
    """Commit what happened at the table.

    A seat keeps its question, and with it its clock, while others answer the same step.
    """
    if outcome or table.over:
        table.events.append(_end(match, outcome or match.game.outcome(table.state)))
    asked = waiting = () if outcome else tuple(table.waiting)
    if table.step is step_before and not table.steps_run:
        asked = _newly_asked(waiting, match.progress.waiting, answered)
    stream = match.progress.streams + 1 if table.dice.used else 0
    return _commit(match, order, table.events, waiting, asked, stream)


def _newly_asked(
    waiting: Sequence[int], before: Sequence[int], answered: Sequence[int]
) -> tuple[int, ...]:
    return tuple([seat for seat in waiting if seat in answered or seat not in before])


def _end(ledger: Ledger, outcome: Outcome) -> Event:
    ledger.evolve(ended := ending(ledger, outcome))
    return ended


def _commit(
    ledger: Ledger,
    order: Order,
    events: Sequence[Event],
    waiting: tuple[int, ...] = (),
    asked: tuple[int, ...] = (),
    stream: int = 0,
) -> Accepted:
    progress = ledger.progress
    commit = Commit(
        progress.version + 1,
        order.id,
        order.seat,
        order.queued,
        max(order.at, order.queued, progress.at),
        order.command,
        tuple(events),
        waiting,
        asked,
        stream,
    )
    body, previous = canonical(commit), ledger.head
    head = ledger.chain.link(previous, body)
    progress.close(commit, head)
    return Accepted(events, sealed(body, head), previous)
