"""A match's commits with their senders and their times, to settle a dispute about a clock."""

from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from turnlog.fronts.narrator import Narrator
from turnlog.logfile import Log
from turnlog_domain.kernel.match.aggregate import seen
from turnlog_domain.kernel.match.commands import SupportCommand, TimerCommand
from turnlog_domain.matches.voids import Void


class Entry(msgspec.Struct, omit_defaults=True):
    """One commit of a timeline. Times are in milliseconds."""

    version: int | None
    queued: int
    at: int
    sender: str
    command: str
    told: list[str]
    """What a spectator would have been told."""
    actor: str | None = None
    reason: str | None = None
    took: int | None = None
    """The time from when the seat was asked until its command was queued, without pauses."""
    deadline: int | None = None
    """The seat's deadline, or the earliest deadline if a timer sent the command."""
    banks: tuple[int, ...] | None = None


def timeline(log: Log, void: Void | None) -> Iterator[Entry]:
    match, thinking = log.match(), dict[int, int]()
    lifecycle = match.lifecycle
    for commit in map(match.codec.commit, log.commits):
        seat, command, elapsed = commit.seat, commit.command, 0 if lifecycle.paused else 1
        took = thinking.get(seat) if seat is not None else None
        took = None if took is None else took + elapsed * max(0, commit.queued - lifecycle.at)
        thinking = {s: t + elapsed * (commit.at - lifecycle.at) for s, t in thinking.items()}
        thinking = {s: 0 if s in commit.asked else thinking.get(s, 0) for s in commit.waiting}
        is_timer = isinstance(command, TimerCommand)
        due = [at for s, at in enumerate(lifecycle.deadlines) if at and (is_timer or s == seat)]
        match.apply([commit])
        narrator = Narrator(match.game, lifecycle.places)
        sender = "A timer" if is_timer else "The back end"
        yield Entry(
            commit.version,
            commit.queued,
            commit.at,
            sender if seat is None else f"{narrator.players[seat]} (seat {seat})",
            type(command).__name__,
            narrator.tell(msgspec.to_builtins(seen(commit.events, None)), match.view(None)),
            commit.actor,
            getattr(command, "reason", None) if isinstance(command, SupportCommand) else None,
            took,
            min(due, default=None),
            lifecycle.banks,
        )
    if void:
        yield Entry(
            None, void.at, void.at, "The back end", "VoidMatch", [], void.actor, void.reason
        )


def in_words(entry: Entry) -> Iterator[str]:
    actor = f", as {entry.actor}," if entry.actor else ""
    parts = [f"{entry.sender}{actor} sent {entry.command}"]
    if entry.took is not None:
        parts.append(f"after {_seconds(entry.took)}")
    if entry.deadline is not None:
        margin = entry.deadline - entry.queued
        parts.append(f"{_seconds(abs(margin))} {'before' if margin > 0 else 'after'} the deadline")
    if entry.reason:
        parts.append(f"because: {entry.reason}")
    when = datetime.fromtimestamp(entry.queued / 1000, UTC).isoformat(" ", "milliseconds")
    yield f"{entry.version or '':>5} {when.removesuffix('+00:00')} UTC  {', '.join(parts)}."
    banks = [f"Banks: {', '.join(map(_seconds, entry.banks))}."] if entry.banks else []
    yield from (f"{'':8}{sentence}" for sentence in (*entry.told, *banks))


def _seconds(millis: int) -> str:
    return f"{millis / 1000:.3f} s"
