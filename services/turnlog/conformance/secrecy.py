"""Checks that a viewer cannot tell apart two states that differ only in what it may not know."""

import copy
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from turnlog.conformance.near_misses import near_misses
from turnlog.conformance.trial import GameRef, Trial, expect, trials
from turnlog_domain.kernel import Command, Event, Question, Record, Table, Viewer
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import seen

MAX_STAND_INS = 12


def check_secrecy(game: GameRef) -> None:
    """After `redeal`, the viewer's view, `legal`, refusals and next events are as they were."""
    has_changed, secret = False, None
    for trial in trials(game, 1000):
        earlier: list[Command] = []
        for seat, command in trial.moves():
            viewer = trial.dice.pick([None, seat, *trial.seats])
            real, twin = trial.copy(), trial.copy()
            _redeal(trial, twin.state, viewer)
            twin = trial.copy(twin.state)
            has_changed = has_changed or twin.state != real.state
            _compare_positions(trial, real, twin, viewer, earlier)
            _compare_moves(trial, real, twin, viewer, seat, command)
            earlier.append(command)
        if not has_changed:
            secret = secret or next(_secrets(trial), None)
    expect(has_changed or not secret, f"{secret} tells a secret, but `redeal` changes nothing")


def _redeal(trial: Trial, state: object, viewer: Viewer) -> None:
    def refuse(*_: object) -> None:
        raise AssertionError("`redeal` must not call `view`, or a leak there counts as knowledge")

    blind: Any = copy.copy(trial.game)
    blind.view = refuse
    blind.redeal(state, viewer, trial.dice)


def _secrets(trial: Trial) -> Iterator[str]:
    """The names of the events that told a seat something which a spectator was not told."""
    for line in trial.lines:
        for event in trial.match.codec.commit(line).events:
            if any(map(event.reveals_to, trial.seats)) and event.seen_by(None) != event:
                yield type(event).__name__


def _compare_positions(
    trial: Trial, real: Table[Any], twin: Table[Any], viewer: Viewer, earlier: Sequence[Command]
) -> None:
    where = f"for viewer {viewer} at version {trial.lifecycle.version}"
    expect(_look(real, viewer) == _look(twin, viewer), f"the view leaks {where}")
    if viewer is not None and viewer in real.waiting:
        expect(real.legal(viewer) == twin.legal(viewer), f"`legal` leaks {where}")
        expect((forms := real.forms(viewer)) == twin.forms(viewer), f"`forms` leak {where}")
        filled = [form.draw(trial.dice) for form in forms for _ in range(4)]
        for miss in [*near_misses(trial, real, viewer, earlier), *filled]:
            same = real.objection(viewer, miss) == twin.objection(viewer, miss)
            expect(same, f"the refusal of {miss} leaks {where}")


def _compare_moves(
    trial: Trial, real: Table[Any], twin: Table[Any], viewer: Viewer, seat: int, command: Command
) -> None:
    """The twin must have a move that looks the same: the very same move, if the viewer makes it."""
    real.play(seat, command)
    real.settle()
    stand_ins = [command]
    if seat != viewer:
        alike = [each for each in twin.legal(seat) if type(each) is type(command)]
        if twin.forms(seat) and twin.objection(seat, command) is None:
            alike.append(command)
        alike.sort(key=lambda each: _distance(each, command))
        stand_ins = alike[:MAX_STAND_INS]
        if not stand_ins or _distance(stand_ins[0], command) > 1:
            return  # What the seat holds in the twin does not let it do anything like this.
    tables = (_after(trial.copy(twin.state), seat, each) for each in stand_ins)
    same = any(_alike(real, table, viewer) for table in tables)
    told = seen(real.events, viewer)
    # Another seat's choice may itself be open to it only because of what it holds.
    excused = seat != viewer and stand_ins[0] != command and _is_public(real.events, viewer)
    hint = "If the rules mean to tell it that, the event needs `reveals_to`."
    expect(same or excused, f"what viewer {viewer} sees of {command} leaks: {told}. {hint}")


def _after(table: Table[Any], seat: int, command: Command) -> Table[Any]:
    table.play(seat, command)
    table.settle()
    return table


def _alike(real: Table[Any], twin: Table[Any], viewer: Viewer) -> bool:
    """Whether the viewer was told the same, up to the first event that is meant to reveal."""
    for one, other in itertools.zip_longest(seen(real.events, viewer), seen(twin.events, viewer)):
        if one != other:
            return any(event is not None and event.reveals_to(viewer) for event in (one, other))
    revealed = any(event.reveals_to(viewer) for event in real.events)
    return revealed or _look(real, viewer) == _look(twin, viewer)


def _is_public(events: Sequence[Event], viewer: Viewer) -> bool:
    """Whether the move's first event is one that has no hidden part by design."""
    return bool(events) and type(events[0]).seen_by is Event.seen_by


def _look(table: Table[Any], viewer: Viewer) -> object:
    seconds = table.step.seconds(table.state) if isinstance(table.step, Question) else None
    return table.game.view(table.state, viewer), tuple(table.waiting), seconds


def _distance(one: Command, other: Command) -> int:
    return sum(getattr(one, name) != getattr(other, name) for name in one.__struct_fields__)


def check_opening_secrecy(game: GameRef) -> None:
    """No opening event shows a viewer a list, such as a deck or a hand, that it may not know."""
    for trial in trials(game, 10):
        opening = trial.match.codec.commit(trial.lines[0]).events
        for viewer in (None, *trial.seats):
            kept = _lists(trial.match.state)
            for _ in range(3):
                twin = trial.copy().state
                trial.game.redeal(twin, viewer, trial.dice)
                kept &= _lists(twin)
            for event in seen(opening, viewer):
                told = canonical(event)
                for items in _lists(trial.match.state) - kept:
                    expect(items not in told, f"{type(event).__name__} leaks to viewer {viewer}")


def _lists(state: object) -> set[bytes]:
    """Every list of three or more items in a state, as JSON without its brackets."""

    def walk(value: object) -> Iterator[bytes]:
        if isinstance(value, list) and len(value) > 2:
            yield canonical(value)[1:-1]
        if isinstance(value, Record):
            value = structs.astuple(value)
        elif isinstance(value, dict):
            value = tuple(value.values())
        if isinstance(value, list | tuple):
            for item in value:
                yield from walk(item)

    return set(walk(state))
