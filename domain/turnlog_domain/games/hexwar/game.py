"""Hexwar, as the kernel sees it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from turnlog_domain.games.hexwar import view
from turnlog_domain.games.hexwar.bot.strategy import HexwarStrategy
from turnlog_domain.games.hexwar.commands import COMMANDS
from turnlog_domain.games.hexwar.content.pack import HexwarContent, HexwarSetup, Options, Seat
from turnlog_domain.games.hexwar.evolve import fold
from turnlog_domain.games.hexwar.rules import ending, flow, opening
from turnlog_domain.games.hexwar.scenarios import position
from turnlog_domain.games.hexwar.state import State
from turnlog_domain.kernel import Dice, Fault, Game, Outcome, Table, Viewer


class Hexwar(Game[State]):
    name = "hexwar"
    summary = "Build an army for points, and fight it out on hexes with dice."
    content_type = HexwarContent
    options_type = Options
    seat_type = Seat
    position_type = position.Position
    view_type = view.View
    state_type = State
    commands = COMMANDS
    fold = fold
    step = staticmethod(flow.step)
    strategy = HexwarStrategy()

    def trials(self) -> Iterable[tuple[dict[str, Any], int]]:
        return [({}, 2), ({"points": 3500, "rounds": 2, "command_scale": "table"}, 2)]

    def setup_faults(self, setup: HexwarSetup) -> Iterator[Fault]:
        return setup.content.option_faults(setup.options)

    def seat_faults(self, setup: HexwarSetup, brings: Seat) -> Iterator[Fault]:
        return setup.content.seat_faults(brings, setup.options.points)

    def initial(self, setup: HexwarSetup) -> State:
        return State(setup.content, setup.options, position.OPEN_GROUND, armies=[], squads=[])

    def start(self, table: Table[State], seats: Sequence[Seat]) -> None:
        opening.open_battle(table, seats)

    def points(self, state: State) -> Sequence[int]:
        return ending.points(state)

    def outcome(self, state: State) -> Outcome:
        return ending.outcome(state)

    def view(self, state: State, viewer: Viewer) -> view.View:
        return view.view(state, viewer)

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        """Nothing in a battle is hidden, so there is nothing to change."""

    def arrange(self, setup: HexwarSetup, given: position.Position, /) -> State:
        return position.arrange(setup, given)

    def first_mover(self, state: State) -> int:
        return state.first

    def fielded(self, state: State, seat: int) -> Iterator[tuple[str, str]]:
        army = state.armies[seat]
        yield "faction", army.faction
        yield "deck", army.ready_list or "own list"
        names = {squad.profile for squad in state.squads if squad.seat == seat}
        yield from (("card", name) for name in sorted(names))
