"""Shields, as the kernel sees it."""

from collections.abc import Iterator, Sequence
from typing import Any

from turnlog_domain.games.shields import hidden, view
from turnlog_domain.games.shields.bot.strategy import ShieldsStrategy
from turnlog_domain.games.shields.commands import COMMANDS
from turnlog_domain.games.shields.content.pack import Options, Seat, ShieldsContent, ShieldsSetup
from turnlog_domain.games.shields.evolve_battle import fold
from turnlog_domain.games.shields.rules import ending, flow, opening
from turnlog_domain.games.shields.scenarios import position
from turnlog_domain.games.shields.state import Player, State
from turnlog_domain.kernel import Dice, Fault, Game, Outcome, Table, Viewer


class Shields(Game[State]):
    name = "shields"
    summary = "Move hidden stacks of creatures under shields, and fight for six lands."
    content_type = ShieldsContent
    options_type = Options
    seat_type = Seat
    position_type = position.Position
    view_type = view.View
    state_type = State
    commands = COMMANDS
    fold = fold
    step = staticmethod(flow.step)
    strategy = ShieldsStrategy()

    def trials(self) -> list[tuple[dict[str, Any], int]]:
        return [({}, 2), ({"beginner": True, "rounds": 8}, 2)]

    def seat_faults(self, setup: ShieldsSetup, brings: Seat) -> Iterator[Fault]:
        return setup.content.seat_faults(brings)

    def initial(self, setup: ShieldsSetup) -> State:
        return State(setup.content, setup.options, [Player(), Player()])

    def start(self, table: Table[State], seats: Sequence[Seat]) -> None:
        opening.deal(table, seats)

    def arrange(self, setup: ShieldsSetup, given: position.Position) -> State:
        return position.arrange(setup, given)

    def points(self, state: State) -> Sequence[int]:
        return ending.points(state)

    def outcome(self, state: State) -> Outcome:
        return ending.outcome(state)

    def view(self, state: State, viewer: Viewer) -> view.View:
        return view.view(state, viewer)

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        hidden.redeal(state, viewer, dice)

    def fielded(self, state: State, seat: int) -> Iterator[tuple[str, str]]:
        player = state.players[seat]
        yield "deck", player.deck_name or "own deck"
        yield from (("card", name) for name in sorted(player.fought))
