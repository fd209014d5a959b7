"""The class through which the kernel plays shields."""

from collections.abc import Iterator

from turnlog_domain.games.shields import hidden
from turnlog_domain.games.shields.bot.strategy import ShieldsStrategy
from turnlog_domain.games.shields.commands import COMMANDS
from turnlog_domain.games.shields.content.cards import tags_of
from turnlog_domain.games.shields.content.pack import Options, Seat, ShieldsContent, ShieldsSetup
from turnlog_domain.games.shields.evolve_battle import fold
from turnlog_domain.games.shields.rules import ending, flow, opening
from turnlog_domain.games.shields.scenarios import position
from turnlog_domain.games.shields.state import Player, State
from turnlog_domain.games.shields.versions import VERSIONS
from turnlog_domain.games.shields.view import View, view
from turnlog_domain.kernel import Clock, Fault, Game, Listing, Roster
from turnlog_domain.kernel.contract.game import Fielded, TrialSetup


class Shields(Game[State]):
    name = "shields"
    summary = "Move hidden stacks of creatures under shields, and fight for six lands."
    rules = tuple(VERSIONS)
    clocks = (
        Clock(bank_seconds=900, increment_seconds=10),
        Clock(bank_seconds=420, increment_seconds=5),
        Clock(bank_seconds=1800, increment_seconds=20),
        Clock(move_seconds=24 * 3600),
    )
    content_type = ShieldsContent
    options_type = Options
    seat_type = Seat
    position_type = position.Position
    view_type = View
    state_type = State
    commands = COMMANDS
    fold = fold
    strategy = ShieldsStrategy()
    start = staticmethod(opening.deal)
    step = staticmethod(flow.step)
    points = staticmethod(ending.points)
    outcome = staticmethod(ending.outcome)
    view = staticmethod(view)
    redeal = staticmethod(hidden.redeal)
    arrange = staticmethod(position.arrange)

    def trials(self) -> list[TrialSetup]:
        return [({}, 2), ({"beginner": True, "rounds": 8}, 2)]

    def seat_faults(self, setup: ShieldsSetup, brings: Seat) -> Iterator[Fault]:
        return setup.content.seat_faults(brings, setup.kernel)

    def roster(self, setup: ShieldsSetup) -> Roster:
        content = setup.content
        measures = dict.fromkeys(content.creatures, "vitality")
        listings = (
            Listing(name, card.number, tags_of(card), measures.get(name, "number"))
            for name, card in content.cards.items()
        )
        ready = {name: content.lists.read(name).cards for name in content.decks}
        guardians = {name: {"guardian": deck.guardian} for name, deck in content.decks.items()}
        return Roster("deck", tuple(listings), ready, extras=guardians)

    def initial(self, setup: ShieldsSetup) -> State:
        rulings, players = VERSIONS[setup.rules], [Player(), Player()]
        return State(setup.content, setup.options, rulings, players, kernel=setup.kernel)

    def fielded(self, state: State, seat: int) -> Iterator[Fielded]:
        player = state.players[seat]
        yield "deck", player.deck_name or "own deck"
        yield from (("card", name) for name in sorted(player.fought))
