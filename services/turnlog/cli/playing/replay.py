"""`turnlog replay`."""

import sys
from typing import Annotated

import msgspec
from cyclopts import Parameter
from rich.console import Console

from turnlog.cli.output import Input, console, hex_digits
from turnlog.errors import TurnlogError
from turnlog.files import blamed_on, open_text
from turnlog.fronts.front import plain
from turnlog.logfile import audit_text
from turnlog.runtime.settings import Positive
from turnlog.tools.replay import Frame, Playback


def replay(
    file: Input,
    *,
    seat: int | None = None,
    spectator: bool = False,
    everything: Annotated[bool, Parameter(name="--open")] = False,
    at: int | None = None,
    count: Positive | None = None,
    head: tuple[str, ...] = (),
    trust: tuple[str, ...] = (),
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
    count
        Print only this many versions: from --at, or else the last ones.
    head
        A receipt that must be in the chain.
    trust
        A public key that is known to be the operator's. It may be given more than once.
    json
        Print the frames as JSON.
    """
    if (seat is not None) + spectator + everything > 1:
        raise TurnlogError("give one of --seat, --spectator and --open")
    with open_text(file) as text:
        audited = audit_text(text, hex_digits("--head", head), hex_digits("--trust", trust))
    with blamed_on(file):
        playback = Playback(*audited, seat, everything=seat is None and not spectator)
    length, verdict, screen = playback.length, playback.verdict, console()
    if at is not None and not 1 <= at <= length:
        raise TurnlogError(f"--at takes a version from 1 to {length}")
    if count is not None:
        span = (at or max(1, length - count + 1), count)
    else:
        span = (1, length) if at is None or json else (at, 1)
    if json:
        sys.stdout.buffer.writelines(playback.json(*span))
        sys.stdout.buffer.flush()
        return int(not verdict.ok)
    if sys.stdin.isatty() and sys.stdout.isatty():
        _step_through(screen, playback, at or 1)
    else:
        for frame in playback.frames(*span):
            _show(screen, playback, frame)
    screen.print(plain(f"Audit: {verdict.headline}; {verdict.message}."))
    return int(not verdict.ok)


def _step_through(screen: Console, playback: Playback, version: int) -> None:
    while True:
        _show(screen, playback, playback.frame(version))
        try:
            typed = (
                input("Enter: next, b: back, a number: that version, q: quit > ").strip().lower()
            )
        except EOFError:
            return
        if typed == "q" or (not typed and version == playback.length):
            return
        wanted = int(typed[:9]) if typed.isdecimal() else version + {"": 1, "b": -1}.get(typed, 0)
        version = min(playback.length, max(1, wanted))


def _show(screen: Console, playback: Playback, frame: Frame) -> None:
    narrator = playback.narrator
    screen.rule(f"Version {frame.version} of {playback.length}")
    for sentence in frame.told:
        screen.print(plain(sentence))
    for viewer, view in zip(playback.viewers, frame.views, strict=True):
        if viewer is not None:
            screen.print(plain(f"As {narrator.marked(viewer)} sees it:", "bold"))
        screen.print(narrator.draw(narrator.typed(msgspec.json.decode(view))))
