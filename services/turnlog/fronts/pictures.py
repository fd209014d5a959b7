"""A rulebook's pictures: the scenarios that it links to, played move by move for a table."""

import functools
import re
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from turnlog import catalog
from turnlog.files import read_json
from turnlog.fronts.narrator import Narrator
from turnlog_domain.kernel import Game, parse
from turnlog_domain.kernel.content.scenario import Scenario, set_out
from turnlog_domain.kernel.match.aggregate import seen
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.kernel.match.events import Place
from turnlog_domain.kernel.match.seating import lay

_LINK = re.compile(r"\]\((scenarios/[\w-]+\.json)\)")
_COLOURS = ("Blue", "Orange", "Green", "Purple")
"""The first seats' colours in the web app."""


class Moment(Struct):
    view: Any
    waiting: Sequence[int]
    events: list[Any]
    told: list[str]


class Picture(Struct):
    seat: int
    """The seat that moves first. Every moment is as this seat sees it."""
    names: Sequence[str]
    moments: list[Moment]
    """The position, and then one for each command of which the seat is told something."""


@functools.cache
def pictures(game: Game[Any]) -> dict[str, Picture]:
    folder = catalog.folder_of(game)
    return {
        link: _picture(game, parse(read_json(folder / link), Scenario))
        for link in _LINK.findall(catalog.rulebook(game) or "")
    }


def _picture(game: Game[Any], scenario: Scenario) -> Picture:
    content = catalog.shipped_pack(game)
    seats = lay(game, content, scenario.options, scenario.seats, scenario.rules).seats
    names = [
        _COLOURS[seat] if seat < len(_COLOURS) else f"Player {seat + 1}" for seat in range(seats)
    ]
    narrator = Narrator(game, [Place(name) for name in names])
    table = set_out(game, content, scenario)
    viewer = scenario.commands[0].seat if scenario.commands else 0

    def now(*notes: str) -> Moment:
        view = game.view(table.state, viewer)
        events = msgspec.to_builtins(seen(table.events, viewer))
        table.events.clear()
        told = [*narrator.tell(events, view), *notes]
        return Moment(msgspec.to_builtins(view), tuple(table.waiting), events, told)

    start, moments = now(), []
    for move in scenario.commands:
        command = parse(move.command, codec_of(game).move_type)
        if refusal := table.objection(move.seat, command):
            [label] = narrator.labels([move.command], game.view(table.state, move.seat))
            moments.append(
                now(f"{names[move.seat]} tries “{label}”, and may not.", refusal.message)
            )
        else:
            table.play(move.seat, command)
            table.settle()
            moments.append(now())
    return Picture(viewer, narrator.names, [start, *(each for each in moments if each.told)])
