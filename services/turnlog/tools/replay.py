"""A log as a series of frames, through one viewer's eyes or with everything open."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnlog.errors import TurnlogError
from turnlog.fronts.narrator import Narrator
from turnlog.tools.logfile import Log
from turnlog_domain.kernel import Event, Viewer
from turnlog_domain.kernel.log.audit import Verdict
from turnlog_domain.kernel.match.aggregate import seen


class Frame(Struct):
    version: int
    head: str
    waiting: tuple[int, ...]
    told: list[str]
    views: list[Raw]
    """One for each of the replay's viewers, as is `events`."""
    events: list[list[Event]]


class Replay(Struct):
    game: str
    names: list[str]
    viewers: list[Viewer]
    verdict: Verdict
    frames: list[Frame]
    """As far as the log verifies."""


def replay_of(
    log: Log, verdict: Verdict, eyes: Viewer, everything: bool
) -> tuple[Replay, Narrator]:
    sound = log.commits[: max(0, verdict.version - (verdict.status == "failed"))]
    if not sound:
        raise TurnlogError(f"there is nothing to replay: {verdict.message}")
    match = log.match()
    created = msgspec.to_builtins(match.codec.commit(sound[0]).events[0])
    narrator = Narrator.opening(created)
    seats = range(len(narrator.names))
    if eyes is not None and eyes not in seats:
        raise TurnlogError(f"this match has seats 0 to {len(seats) - 1}")
    viewers: list[Viewer] = list(seats) if everything else [eyes]
    frames = list(_frames(match, sound, narrator, viewers))
    return Replay(match.game.name, narrator.names, viewers, verdict, frames), narrator


def _frames(
    match: Any, lines: Sequence[bytes], narrator: Narrator, viewers: Sequence[Viewer]
) -> Iterator[Frame]:
    """With every seat's eyes, each event is told as the seat that it concerns would hear it."""
    for line in lines:
        commit = match.codec.commit(line)
        match.apply([commit])
        views = [match.view(viewer) for viewer in viewers]
        told = []
        for event in commit.events:
            seat = getattr(event, "seat", None)
            index = viewers.index(seat) if seat in viewers else 0
            told += narrator.tell(msgspec.to_builtins(seen([event], viewers[index])), views[index])
        encoded = [Raw(msgspec.json.encode(view)) for view in views]
        events = [seen(commit.events, viewer) for viewer in viewers]
        yield Frame(commit.version, commit.head, commit.waiting, told, encoded, events)
