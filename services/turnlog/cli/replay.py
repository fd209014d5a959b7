"""`turnlog replay`."""

import sys
from typing import Annotated

import msgspec
from cyclopts import Parameter
from rich.console import Console

from turnlog.cli.output import Input, console, emit
from turnlog.errors import TurnlogError
from turnlog.fronts.front import plain
from turnlog.fronts.narrator import Narrator
from turnlog.tools.files import open_text
from turnlog.tools.logfile import audit_text
from turnlog.tools.replay import Frame, Replay, replay_of


def replay(
    file: Input,
    *,
    seat: int | None = None,
    spectator: bool = False,
    everything: Annotated[bool, Parameter(name="--open")] = False,
    at: int | None = None,
    json: bool = False,
) -> int:
    """Step forwards and back through a match. Off a terminal, print every step.

    Parameters
    ----------
    file
        An exported log, or - for standard input.
    seat
        Show it as this seat saw it.
    spectator
        Show it as a spectator saw it.
    everything
        Show what every seat saw. This is the default.
    at
        Start at this version; off a terminal, print only that one.
    json
        Print the frames as JSON.
    """
    if (seat is not None) + spectator + everything > 1:
        raise TurnlogError("give one of --seat, --spectator and --open")
    with open_text(file) as text:
        found, narrator = replay_of(
            *audit_text(text), seat, everything=seat is None and not spectator
        )
    if at is not None and not 1 <= at <= len(found.frames):
        raise TurnlogError(f"--at takes a version from 1 to {len(found.frames)}")
    screen = console()
    if json:
        emit(found)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        _step_through(screen, found, narrator, at or 1)
    else:
        for frame in found.frames if at is None else [found.frames[at - 1]]:
            _show(screen, found, narrator, frame)
    if not json:
        screen.print(plain(f"Audit: {found.verdict.status}; {found.verdict.message}."))
    return int(not found.verdict.ok)


def _step_through(screen: Console, found: Replay, narrator: Narrator, version: int) -> None:
    last = len(found.frames)
    while True:
        _show(screen, found, narrator, found.frames[version - 1])
        try:
            typed = (
                input("Enter: next, b: back, a number: that version, q: quit > ").strip().lower()
            )
        except EOFError:
            return
        if typed == "q" or (not typed and version == last):
            return
        wanted = int(typed[:9]) if typed.isdecimal() else version + {"": 1, "b": -1}.get(typed, 0)
        version = min(last, max(1, wanted))


def _show(screen: Console, found: Replay, narrator: Narrator, frame: Frame) -> None:
    screen.rule(f"Version {frame.version} of {len(found.frames)}")
    for sentence in frame.told:
        screen.print(plain(sentence))
    for viewer, view in zip(found.viewers, frame.views, strict=True):
        if viewer is not None:
            screen.print(plain(f"As {narrator.marked(viewer)} sees it:", "bold"))
        screen.print(narrator.draw(narrator.typed(msgspec.json.decode(view))))
