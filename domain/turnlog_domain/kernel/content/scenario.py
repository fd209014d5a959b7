"""Scenarios: commands played from a given position, with no server."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from turnlog_domain.kernel.content.faults import Fault, FaultsError, parse, unknown
from turnlog_domain.kernel.content.packs import Content
from turnlog_domain.kernel.contract.data import Command, Data, Event
from turnlog_domain.kernel.contract.dice import ScriptedDice, ScriptError
from turnlog_domain.kernel.contract.game import Game, Setup
from turnlog_domain.kernel.contract.outcome import Outcome, Result
from turnlog_domain.kernel.contract.refusal import Refusal
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.match import leaving
from turnlog_domain.kernel.match.aggregate import seen
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.kernel.match.commands import Resign
from turnlog_domain.kernel.match.decider import no_such_seat
from turnlog_domain.kernel.match.seating import lay


class Move(Data, frozen=True):
    seat: Annotated[int, Meta(ge=0)]
    command: dict[str, Any]


class Scenario(Data, frozen=True):
    game: str
    position: dict[str, Any]
    title: str = ""
    options: dict[str, Any] | None = None
    seats: int | None = None
    rules: int | None = None
    dice: tuple[Annotated[int, Meta(ge=1)], ...] = ()
    commands: Annotated[tuple[Move, ...], Meta(max_length=10_000)] = ()
    expect: dict[str, Any] | None = None


class MoveOutcome(Data, frozen=True, omit_defaults=True):
    ok: bool
    events: list[Event] | None = None
    error: Refusal | None = None


class Report(Data, frozen=True):
    replies: list[MoveOutcome]
    views: list[Data]
    """After each command, what its seat sees."""
    view: Data
    result: Result | None
    mismatches: list[str]
    """Where the final view differs from what the scenario expects."""


def arranged(game: Game[Any], setup: Setup[Any, Any], position: object) -> Any:
    """The state that a position describes. Raises FaultsError."""
    if game.position_type is None:
        raise FaultsError([Fault("game", f"{game.name} has no position format")])
    parsed = parse(position, game.position_type, "position")
    try:
        return game.arrange(setup, parsed)
    except FaultsError as error:
        raise FaultsError(fault.under("position") for fault in error.faults) from None


def set_out(game: Game[Any], content: Content, scenario: Scenario) -> Table[Any]:
    """A table at the scenario's position, waiting for its first command. Raises FaultsError."""
    setup = lay(game, content, scenario.options, scenario.seats, scenario.rules)
    table = Table(game, arranged(game, setup, scenario.position), ScriptedDice(scenario.dice))
    table.advance()
    table.settle()
    return table


def run(game: Game[Any], content: Content, scenario: Scenario) -> Report:
    """Raises FaultsError for a scenario that cannot be played."""
    moves = [
        (
            move.seat,
            parse(move.command, codec_of(game).move_type | Resign, f"commands[{index}].command"),
        )
        for index, move in enumerate(scenario.commands)
    ]
    try:
        table = set_out(game, content, scenario)
        playthrough = _Playthrough(
            table, lay(game, content, scenario.options, scenario.seats, scenario.rules).seats
        )
        replies, views = [], []
        for seat, command in moves:
            replies.append(playthrough.reply(seat, command))
            views.append(game.view(table.state, seat if replies[-1].ok else None))
    except ScriptError as error:
        raise FaultsError([Fault("dice", str(error))]) from None
    view = game.view(table.state, None)
    plain = msgspec.json.decode(msgspec.json.encode(view))
    mismatches = [str(fault) for fault in _mismatches(scenario.expect or {}, plain)]
    return Report(replies, views, view, playthrough.result(), mismatches)


class _Playthrough:
    """Answers commands as the decider would, with no log."""

    def __init__(self, table: Table[Any], seats: int) -> None:
        self._table = table
        self._seats = seats
        self._left: list[int] = []
        self._forfeited: Outcome | None = None

    def result(self) -> Result | None:
        if self._forfeited or self._table.over:
            return leaving.for_teams(self._table, self._forfeited, self._left).result()
        return None

    def reply(self, seat: int, command: Command) -> MoveOutcome:
        self._table.events.clear()
        if refusal := no_such_seat(self._seats, seat) or self._play(seat, command):
            return MoveOutcome(ok=False, error=refusal)
        self._table.settle()
        return MoveOutcome(ok=True, events=seen(self._table.events, seat))

    def _play(self, seat: int, command: Command) -> Refusal | None:
        table = self._table
        if self._forfeited or table.over:
            return Refusal("match_over", "The match is over.")
        if isinstance(command, Resign):
            outcome = leaving.resign(table, self._seats, seat)
            if isinstance(outcome, Refusal):
                return outcome
            self._left.append(seat)
            self._forfeited = outcome
        elif refusal := table.objection(seat, command):
            return refusal
        else:
            table.play(seat, command)
        return None


def _mismatches(wanted: Any, found: Any, key: str = "") -> Iterator[Fault]:
    """Objects match on the keys that are wanted, and lists item by item; a `board` in any order."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        for name, value in wanted.items():
            if name in found:
                yield from (fault.under(name) for fault in _mismatches(value, found[name], name))
            else:
                yield Fault("", unknown("key", name, found))
    elif isinstance(wanted, list) and isinstance(found, list) and len(wanted) == len(found):
        if key == "board":
            yield from _unmatched(wanted, found)
        else:
            for index, pair in enumerate(zip(wanted, found, strict=True)):
                yield from (fault.under(f"[{index}]") for fault in _mismatches(*pair))
    elif wanted != found or isinstance(wanted, bool) != isinstance(found, bool):
        yield Fault("", f"expected {_show(wanted)}, found {_show(found)}")


def _unmatched(wanted: list[Any], found: list[Any]) -> Iterator[Fault]:
    """Pair each wanted item with a different found one, moving earlier pairs where that helps."""
    fits = [[n for n, each in enumerate(found) if not any(_mismatches(w, each))] for w in wanted]
    taken: dict[int, int] = {}

    def pair(index: int, tried: set[int]) -> bool:
        for candidate in fits[index]:
            if candidate not in tried:
                tried.add(candidate)
                if candidate not in taken or pair(taken[candidate], tried):
                    taken[candidate] = index
                    return True
        return False

    for index, item in enumerate(wanted):
        if not pair(index, set()):
            yield Fault(f"[{index}]", f"nothing matches {_show(item)}")


def _show(value: object) -> str:
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= 200 else f"{text[:200]}…"
