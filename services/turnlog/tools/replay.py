"""A log as a series of frames, through one viewer's eyes or with everything open."""

from collections.abc import Iterator

import msgspec
from msgspec import Raw, Struct

from turnlog.errors import TurnlogError
from turnlog.fronts.narrator import Narrator
from turnlog.logfile import Log
from turnlog_domain.kernel import Event, Viewer
from turnlog_domain.kernel.log.audit import Verdict
from turnlog_domain.kernel.match.aggregate import creation_in, seen


class Frame(Struct):
    version: int
    head: str
    waiting: tuple[int, ...]
    told: list[str]
    views: list[Raw]
    """A view for each of the replay's viewers. `events` has a list for each of them too."""
    events: list[list[Event]]


class Replay(Struct):
    game: str
    names: list[str]
    viewers: list[Viewer]
    verdict: Verdict
    length: int
    """How many frames there are in all: one for each commit, as far as the log verifies."""
    frames: list[Frame]


class Playback:
    """Builds a log's frames on demand. A commit whose frame is skipped is only folded."""

    def __init__(self, log: Log, verdict: Verdict, eyes: Viewer, everything: bool) -> None:
        self._log = log
        self.verdict = verdict
        self.length = max(0, verdict.version - (verdict.status == "failed"))
        if not self.length:
            raise TurnlogError(f"there is nothing to replay: {verdict.message}")
        self._match = log.match()
        self.narrator = Narrator(self._match.game, creation_in(log.commits[0]).seats)
        seats = range(len(self.narrator.names))
        if eyes is not None and eyes not in seats:
            raise TurnlogError(f"this match has seats 0 to {len(seats) - 1}")
        self.viewers: list[Viewer] = list(seats) if everything else [eyes]

    def frames(self, first: int, count: int) -> Iterator[Frame]:
        return map(self.frame, range(first, min(first + count, self.length + 1)))

    def frame(self, version: int) -> Frame:
        """With every seat's eyes, each event is told as the seat that it concerns would hear it."""
        if self._match.lifecycle.version >= version:
            self._match = self._log.match()
        match, viewers = self._match, self.viewers
        match.read(self._log.commits[match.lifecycle.version : version - 1])
        match.apply([commit := match.codec.commit(self._log.commits[version - 1])])
        self.narrator = narrator = Narrator(match.game, match.lifecycle.places)
        views, told = [match.view(viewer) for viewer in viewers], []
        for event in commit.events:
            seat = getattr(event, "seat", None)
            index = viewers.index(seat) if seat in viewers else 0
            told += narrator.tell(msgspec.to_builtins(seen([event], viewers[index])), views[index])
        encoded = [Raw(msgspec.json.encode(view)) for view in views]
        events = [seen(commit.events, viewer) for viewer in viewers]
        return Frame(commit.version, commit.head, commit.waiting, told, encoded, events)

    def json(self, first: int, count: int) -> Iterator[bytes]:
        """A `Replay` with these frames, in pieces, so that no more than one frame is held."""
        self.frame(self.length)  # For the names that the seats end with.
        game, names = self._match.game.name, self.narrator.names
        empty = msgspec.json.encode(
            Replay(game, names, self.viewers, self.verdict, self.length, [])
        )
        yield empty.removesuffix(b"]}")
        for frame in self.frames(first, count):
            yield b"," * (frame.version > first) + msgspec.json.encode(frame)
        yield b"]}\n"
