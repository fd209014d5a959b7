"""The class through which the kernel plays duel."""

from collections.abc import Iterator

from turnlog_domain.games.duel import hidden
from turnlog_domain.games.duel.bot.strategy import DuelStrategy
from turnlog_domain.games.duel.commands import COMMANDS
from turnlog_domain.games.duel.content.pack import DuelContent, DuelSetup, Seat
from turnlog_domain.games.duel.evolve import fold
from turnlog_domain.games.duel.rules import ending, flow, opening
from turnlog_domain.games.duel.scenarios import position
from turnlog_domain.games.duel.state import Player, State
from turnlog_domain.games.duel.versions import VERSIONS
from turnlog_domain.games.duel.view import View, view
from turnlog_domain.kernel import Clock, Fault, Game, Listing, Roster
from turnlog_domain.kernel.contract.game import Fielded


class Duel(Game[State]):
    name = "duel"
    summary = "Summon monsters with typed energy, and break five shields."
    rules = tuple(VERSIONS)
    clocks = (
        Clock(bank_seconds=600, increment_seconds=5),
        Clock(bank_seconds=300, increment_seconds=3),
        Clock(bank_seconds=1200, increment_seconds=10),
        Clock(move_seconds=24 * 3600),
    )
    content_type = DuelContent
    seat_type = Seat
    position_type = position.Position
    view_type = View
    state_type = State
    commands = COMMANDS
    fold = fold
    start = staticmethod(opening.deal)
    step = staticmethod(flow.step)
    points = staticmethod(ending.points)
    outcome = staticmethod(ending.outcome)
    view = staticmethod(view)
    redeal = staticmethod(hidden.redeal)
    arrange = staticmethod(position.arrange)

    def __init__(self) -> None:
        self.strategy = DuelStrategy(self)

    def seat_faults(self, setup: DuelSetup, brings: Seat) -> Iterator[Fault]:
        if brings.deck is not None:
            reading = setup.content.lists.read(brings.deck, setup.kernel)
            yield from (fault.under("deck") for fault in reading.faults(setup.content.deck_faults))

    def roster(self, setup: DuelSetup) -> Roster:
        cards = setup.content.cards.values()
        listings = tuple(Listing(card.name, card.cost, (card.kind, *card.types)) for card in cards)
        return Roster("deck", listings, setup.content.decks)

    def initial(self, setup: DuelSetup) -> State:
        return State(setup.content, setup.rules, [Player(), Player()], kernel=setup.kernel)

    def first_mover(self, state: State) -> int:
        return state.to_move if state.turn % 2 else 1 - state.to_move

    def fielded(self, state: State, seat: int) -> Iterator[Fielded]:
        player = state.players[seat]
        yield "deck", player.deck_name or "own deck"
        yield from (("card", name) for name in sorted(player.fielded))
