"""The class through which the kernel plays clans."""

from collections.abc import Iterator

from turnlog_domain.games.clans import hidden
from turnlog_domain.games.clans.bot.strategy import ClansStrategy
from turnlog_domain.games.clans.commands import COMMANDS
from turnlog_domain.games.clans.content.pack import ClansContent, ClansSetup, Options, Seat
from turnlog_domain.games.clans.evolve import fold
from turnlog_domain.games.clans.rules import elimination, ending, flow, opening
from turnlog_domain.games.clans.scenarios import position
from turnlog_domain.games.clans.state import State
from turnlog_domain.games.clans.versions import VERSIONS
from turnlog_domain.games.clans.view import View, view, views
from turnlog_domain.kernel import Clock, Game
from turnlog_domain.kernel.contract.game import Fielded


class Clans(Game[State]):
    name = "clans"
    summary = "Uncover a hidden map, dig for gold, and march on your rivals' fortresses."
    seats = (2, 3, 4)
    rules = tuple(VERSIONS)
    clocks = (
        Clock(bank_seconds=900, increment_seconds=5),
        Clock(bank_seconds=420, increment_seconds=3),
        Clock(bank_seconds=1800, increment_seconds=10),
        Clock(move_seconds=24 * 3600),
    )
    content_type = ClansContent
    options_type = Options
    seat_type = Seat
    position_type = position.Position
    view_type = View
    state_type = State
    commands = COMMANDS
    fold = fold
    strategy = ClansStrategy()
    start = staticmethod(opening.settle)
    step = staticmethod(flow.step)
    points = staticmethod(ending.points)
    outcome = staticmethod(ending.outcome)
    view = staticmethod(view)
    views = staticmethod(views)
    redeal = staticmethod(hidden.redeal)
    retire = staticmethod(elimination.retire)
    arrange = staticmethod(position.arrange)

    def initial(self, setup: ClansSetup) -> State:
        return State(setup.content, setup.options, VERSIONS[setup.rules])

    def playing(self, state: State, seat: int) -> bool:
        return seat not in state.out

    def first_mover(self, state: State) -> int:
        return state.first

    def fielded(self, state: State, seat: int) -> Iterator[Fielded]:
        clan = state.clans[seat]
        if clan.faction is not None:
            yield "faction", clan.faction
        yield from (("card", kind) for kind in clan.kinds_recruited)
