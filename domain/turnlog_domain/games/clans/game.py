"""Clans, as the kernel sees it."""

from collections.abc import Iterator, Sequence

from turnlog_domain.games.clans import hidden, view
from turnlog_domain.games.clans.bot.strategy import ClansStrategy
from turnlog_domain.games.clans.commands import COMMANDS
from turnlog_domain.games.clans.content.pack import ClansContent, ClansSetup, Options, Seat
from turnlog_domain.games.clans.evolve_battle import fold
from turnlog_domain.games.clans.rules import elimination, ending, flow, opening
from turnlog_domain.games.clans.scenarios import position
from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import Dice, Game, Outcome, Table, Viewer


class Clans(Game[State]):
    name = "clans"
    summary = "Uncover a hidden map, dig for gold, and march on your rivals' fortresses."
    seats = (2, 3, 4)
    content_type = ClansContent
    options_type = Options
    seat_type = Seat
    position_type = position.Position
    view_type = view.View
    state_type = State
    commands = COMMANDS
    fold = fold
    step = staticmethod(flow.step)
    strategy = ClansStrategy()

    def initial(self, setup: ClansSetup) -> State:
        return State(setup.content, setup.options)

    def start(self, table: Table[State], seats: Sequence[Seat]) -> None:
        opening.settle(table, seats)

    def arrange(self, setup: ClansSetup, given: position.Position) -> State:
        return position.arrange(setup, given)

    def playing(self, state: State, seat: int) -> bool:
        return seat not in state.out

    def retire(self, table: Table[State], seat: int) -> None:
        elimination.retire(table, seat)

    def points(self, state: State) -> Sequence[int]:
        return ending.points(state)

    def outcome(self, state: State) -> Outcome:
        return ending.outcome(state)

    def view(self, state: State, viewer: Viewer) -> view.View:
        return view.view(state, viewer)

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        hidden.redeal(state, viewer, dice)

    def first_mover(self, state: State) -> int:
        return state.first

    def fielded(self, state: State, seat: int) -> Iterator[tuple[str, str]]:
        clan = state.clans[seat]
        if clan.faction is not None:
            yield "faction", clan.faction
        yield from (("card", kind) for kind in clan.kinds_recruited)
