"""What the decider is given, and how its decision becomes a commit in the chain."""

from collections.abc import Sequence

from msgspec import structs

from turnlog_domain.kernel.contract.data import Command, Data, Earning, Event
from turnlog_domain.kernel.contract.outcome import Outcome
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import Commit, Equipped, line_of
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.events import MatchEnded


class Submission(Data, frozen=True):
    """A command, with who sent it and when. Time is an argument: the domain has no clock."""

    id: str
    seat: int | None
    command: Command
    queued: int = 0
    at: int = 0
    expect: int | None = None
    actor: str | None = None
    equipped: Equipped | None = None
    via: str | None = None


class Accepted(Data, frozen=True):
    events: Sequence[Event]
    line: bytes
    """The commit as the log stores it."""
    previous: str
    """The head that it was linked to."""


def ending(match: BareMatch, outcome: Outcome) -> MatchEnded:
    entropy = tuple(each or "" for each in match.lifecycle.entropy)
    return MatchEnded(outcome, match.header.secret, entropy)


def end(match: BareMatch, outcome: Outcome) -> Event:
    match.evolve(ended := ending(match, outcome))
    return ended


def commit(
    match: BareMatch,
    submission: Submission,
    events: Sequence[Event],
    waiting: tuple[int, ...] = (),
    asked: tuple[int, ...] = (),
    stream: int = 0,
    earns: Earning = "increment",
) -> Accepted:
    """Chain events that have been folded already. The commit that ends a match is sealed."""
    lifecycle, previous = match.lifecycle, match.head
    record = Commit(
        lifecycle.version + 1,
        submission.id,
        submission.seat,
        submission.queued,
        max(submission.at, submission.queued, lifecycle.at),
        submission.command,
        tuple(events),
        waiting,
        asked,
        stream,
        submission.actor,
        submission.equipped,
        earns,
        submission.via,
    )
    head = match.chain.link(previous, body := canonical(record))
    if lifecycle.outcome and match.sealer:
        body = canonical(structs.replace(record, seal=match.sealer(head)))
        head = match.chain.link(previous, body)
    line = line_of(body, head)
    lifecycle.close(record, head, len(line))
    return Accepted(events, line, previous)
