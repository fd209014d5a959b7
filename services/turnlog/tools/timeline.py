"""A match's commits with their senders and their times, to settle a dispute about a clock."""

from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from turnlog.fronts.narrator import Narrator
from turnlog.logfile import Log
from turnlog.protocol.desk import TimelineEntry as Entry
from turnlog.protocol.doors import DOORS
from turnlog_domain.kernel.match.aggregate import seen
from turnlog_domain.kernel.match.commands import SupportCommand, TimerCommand
from turnlog_domain.kernel.versions import VERSIONS
from turnlog_domain.matches.voids import Void


def timeline(log: Log, void: Void | None, since: int = 0) -> Iterator[Entry]:
    """An entry for each commit after `since`. Moves are not named until the match has ended."""
    match, thinking = log.match(), dict[int, int]()
    lifecycle = match.lifecycle
    unnamed = () if log.bare_match().lifecycle.outcome else match.codec.moves
    for commit in map(match.codec.commit, log.commits):
        seat, command, elapsed = commit.seat, commit.command, 0 if lifecycle.paused else 1
        took = thinking.get(seat) if seat is not None else None
        took = None if took is None else took + elapsed * max(0, commit.queued - lifecycle.at)
        thinking = {s: t + elapsed * (commit.at - lifecycle.at) for s, t in thinking.items()}
        thinking = {s: 0 if s in commit.asked else thinking.get(s, 0) for s in commit.waiting}
        is_timer = isinstance(command, TimerCommand)
        due = [at for s, at in enumerate(lifecycle.deadlines) if at and (is_timer or s == seat)]
        match.apply([commit])
        if commit.version <= since:
            continue
        narrator = Narrator(match.game, lifecycle.places)
        is_visitors = (commit.via or "").startswith("g")
        sender = "A timer" if is_timer else "A visitor" if is_visitors else "The back end"
        yield Entry(
            commit.version,
            commit.queued,
            commit.at,
            sender if seat is None else f"{narrator.players[seat]} (seat {seat})",
            "a move" if type(command) in unnamed else type(command).__name__,
            narrator.tell(msgspec.to_builtins(seen(commit.events, None)), match.view(None)),
            commit.actor,
            getattr(command, "reason", None) if isinstance(command, SupportCommand) else None,
            took,
            min(due, default=None),
            lifecycle.banks,
            *(() if is_timer else _door(commit.via, match.header.kernel)),
        )
    if void:
        entry = Entry(
            None, void.at, void.at, "The back end", "VoidMatch", [], void.actor, void.reason
        )
        entry.door, entry.token = _door(void.via, match.header.kernel)
        yield entry


def _door(via: str | None, kernel: int) -> tuple[str | None, str | None]:
    if via is None:
        return "queue" if VERSIONS[kernel].records_doors else None, None
    return DOORS.get(via[:1]), via[2:] or None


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
    token = f", token {entry.token}" if entry.token else ""
    door = f"[{entry.door}{token}] " if entry.door else ""  # Before any words of the sender's own.
    yield f"{entry.version or '':>5} {when.removesuffix('+00:00')} UTC  {door}{', '.join(parts)}."
    banks = [f"Banks: {', '.join(map(_seconds, entry.banks))}."] if entry.banks else []
    yield from (f"{'':8}{sentence}" for sentence in (*entry.told, *banks))


def _seconds(millis: int) -> str:
    return f"{millis / 1000:.3f} s"
