"""The class through which the kernel plays hexwar."""

from collections.abc import Iterable, Iterator

from turnlog_domain.games.hexwar.bot.strategy import HexwarStrategy
from turnlog_domain.games.hexwar.commands import COMMANDS
from turnlog_domain.games.hexwar.content.pack import HexwarContent, HexwarSetup, Options, Seat
from turnlog_domain.games.hexwar.evolve import fold
from turnlog_domain.games.hexwar.rules import ending, flow, opening
from turnlog_domain.games.hexwar.scenarios import position
from turnlog_domain.games.hexwar.state import State
from turnlog_domain.games.hexwar.versions import VERSIONS
from turnlog_domain.games.hexwar.view import View, view, views
from turnlog_domain.kernel import Clock, Dice, Fault, Game, Listing, Roster, Viewer
from turnlog_domain.kernel.contract.game import Fielded, TrialSetup


class Hexwar(Game[State]):
    name = "hexwar"
    summary = "Build an army for points, and fight it out on hexes with dice."
    rules = tuple(VERSIONS)
    clocks = (
        Clock(bank_seconds=1200, increment_seconds=5),
        Clock(bank_seconds=600, increment_seconds=3),
        Clock(bank_seconds=2700, increment_seconds=10),
        Clock(move_seconds=24 * 3600),
    )
    content_type = HexwarContent
    options_type = Options
    seat_type = Seat
    position_type = position.Position
    view_type = View
    state_type = State
    commands = COMMANDS
    fold = fold
    strategy = HexwarStrategy()
    start = staticmethod(opening.open_battle)
    step = staticmethod(flow.step)
    points = staticmethod(ending.points)
    outcome = staticmethod(ending.outcome)
    view = staticmethod(view)
    views = staticmethod(views)
    arrange = staticmethod(position.arrange)

    def trials(self) -> Iterable[TrialSetup]:
        return [({}, 2), ({"points": 3500, "rounds": 2, "command_scale": "table"}, 2)]

    def setup_faults(self, setup: HexwarSetup) -> Iterator[Fault]:
        return setup.content.option_faults(setup.options)

    def seat_faults(self, setup: HexwarSetup, brings: Seat) -> Iterator[Fault]:
        return setup.content.seat_faults(brings, setup.options.points, setup.kernel)

    def roster(self, setup: HexwarSetup) -> Roster:
        content = setup.content
        listings = tuple(
            Listing(name, each.cost, (content.faction_of[name].name, *each.tags), "points")
            for name, each in content.profiles.items()
        )
        names = content.ready_for(setup.options.points)
        ready = {name: content.lists.read(name).cards for name in names}
        maps = {"map": tuple(content.maps)}
        return Roster("army", listings, ready, budget=setup.options.points, choices=maps)

    def initial(self, setup: HexwarSetup) -> State:
        rulings, ground = VERSIONS[setup.rules], position.OPEN_GROUND
        return State(setup.content, setup.options, rulings, ground, [], [], kernel=setup.kernel)

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        """Nothing in a battle is hidden, so there is nothing to change."""

    def first_mover(self, state: State) -> int:
        return state.first

    def fielded(self, state: State, seat: int) -> Iterator[Fielded]:
        army = state.armies[seat]
        yield "faction", army.faction
        yield "deck", army.ready_list or "own list"
        names = {squad.profile for squad in state.squads if squad.seat == seat}
        yield from (("card", name) for name in sorted(names))
