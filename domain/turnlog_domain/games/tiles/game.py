"""The class through which the kernel plays tiles."""

from collections.abc import Iterator

from turnlog_domain.games.tiles import hidden
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.games.tiles.bot.strategy import TilesStrategy
from turnlog_domain.games.tiles.career import Career
from turnlog_domain.games.tiles.commands import COMMANDS
from turnlog_domain.games.tiles.content import decks
from turnlog_domain.games.tiles.content.pack import Options, Seat, TilesContent, TilesSetup
from turnlog_domain.games.tiles.events import SeatRetired
from turnlog_domain.games.tiles.evolve import fold
from turnlog_domain.games.tiles.rules import ending, flow, opening
from turnlog_domain.games.tiles.scenarios import position
from turnlog_domain.games.tiles.state import Player, State
from turnlog_domain.games.tiles.versions import VERSIONS
from turnlog_domain.games.tiles.view import View, view, views
from turnlog_domain.kernel import Clock, Fault, Game, Table
from turnlog_domain.kernel.contract.game import Fielded, TrialSetup


class Tiles(Game[State]):
    name = "tiles"
    summary = "Place cards on a grid and flip weaker neighbours."
    seats = (2, 4)
    rules = tuple(VERSIONS)
    scale = ending.SCALE
    clocks = (
        Clock(bank_seconds=300, increment_seconds=5),
        Clock(bank_seconds=120, increment_seconds=3),
        Clock(bank_seconds=900, increment_seconds=10),
        Clock(move_seconds=24 * 3600),
    )
    content_type = TilesContent
    options_type = Options
    seat_type = Seat
    overridden_by = (("level", "deck"),)
    position_type = position.Position
    view_type = View
    state_type = State
    commands = COMMANDS
    fold = fold
    strategy = TilesStrategy()
    progression = Career()
    start = staticmethod(opening.deal)
    step = staticmethod(flow.step)
    points = staticmethod(ending.half_points)
    outcome = staticmethod(ending.outcome)
    view = staticmethod(view)
    views = staticmethod(views)
    redeal = staticmethod(hidden.redeal)
    arrange = staticmethod(position.arrange)

    def usual_seats(self, options: Options) -> int:
        return GRIDS[options.mode].seats

    def trials(self) -> list[TrialSetup]:
        return [({"mode": mode}, grid.seats) for mode, grid in GRIDS.items()]

    def setup_faults(self, setup: TilesSetup) -> Iterator[Fault]:
        options, grid = setup.options, GRIDS[setup.options.mode]
        if setup.seats != grid.seats:
            yield Fault("seats", f"the mode {options.mode} takes {grid.seats} seats (T1)")
        if (options.walls or 0) > len(grid.edges):
            yield Fault("options.walls", f"this board has {len(grid.edges)} edges (T5)")
        if options.walls and not options.abilities:
            yield Fault("options.walls", "a match without abilities has no walls (T3)")

    def seat_faults(self, setup: TilesSetup, brings: Seat) -> Iterator[Fault]:
        return decks.seat_faults(setup.content, GRIDS[setup.options.mode].deck, brings)

    def initial(self, setup: TilesSetup) -> State:
        seats = list(range(setup.seats))
        players = [Player() for _ in seats]
        return State(setup.content, setup.options, VERSIONS[setup.rules], players, undecided=seats)

    def playing(self, state: State, seat: int) -> bool:
        return seat not in state.retired

    def retire(self, table: Table[State], seat: int) -> None:
        table.emit(SeatRetired(seat))

    def first_mover(self, state: State) -> int:
        return state.first

    def fielded(self, state: State, seat: int) -> Iterator[Fielded]:
        player = state.players[seat]
        yield "deck", "own deck" if player.level is None else f"player level {player.level}"
        on_board = [tile.card for tile in state.board.values() if tile.played_by == seat]
        kinds = {ability.type for card in on_board + player.departed for ability in card.abilities}
        yield from (("card", kind) for kind in sorted(kinds))
