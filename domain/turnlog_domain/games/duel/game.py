"""Duel, as the kernel sees it."""

from collections.abc import Iterator, Sequence

from turnlog_domain.games.duel import hidden, view
from turnlog_domain.games.duel.bot.strategy import DuelStrategy
from turnlog_domain.games.duel.commands import COMMANDS
from turnlog_domain.games.duel.content.pack import DuelContent, DuelSetup, Seat
from turnlog_domain.games.duel.evolve import fold
from turnlog_domain.games.duel.rules import ending, flow, opening
from turnlog_domain.games.duel.scenarios import position
from turnlog_domain.games.duel.state import Player, State
from turnlog_domain.kernel import Dice, Fault, Game, Outcome, Table, Viewer


class Duel(Game[State]):
    name = "duel"
    summary = "Summon monsters with typed energy, and break five shields."
    content_type = DuelContent
    seat_type = Seat
    position_type = position.Position
    view_type = view.View
    state_type = State
    commands = COMMANDS
    fold = fold
    step = staticmethod(flow.step)

    def __init__(self) -> None:
        self.strategy = DuelStrategy(self)

    def seat_faults(self, setup: DuelSetup, brings: Seat) -> Iterator[Fault]:
        if brings.deck is not None:
            yield from (fault.under("deck") for fault in setup.content.deck_faults(brings.deck))

    def initial(self, setup: DuelSetup) -> State:
        return State(setup.content, [Player(), Player()])

    def start(self, table: Table[State], seats: Sequence[Seat]) -> None:
        opening.deal(table, seats)

    def arrange(self, setup: DuelSetup, given: position.Position) -> State:
        return position.arrange(setup.content, given)

    def points(self, state: State) -> Sequence[int]:
        return ending.points(state)

    def outcome(self, state: State) -> Outcome:
        return ending.outcome(state)

    def view(self, state: State, viewer: Viewer) -> view.View:
        return view.view(state, viewer)

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        hidden.redeal(state, viewer, dice)

    def first_mover(self, state: State) -> int:
        return state.to_move if state.turn % 2 else 1 - state.to_move

    def fielded(self, state: State, seat: int) -> Iterator[tuple[str, str]]:
        player = state.players[seat]
        yield "deck", player.deck_name or "own deck"
        yield from (("card", name) for name in sorted(player.fielded))
