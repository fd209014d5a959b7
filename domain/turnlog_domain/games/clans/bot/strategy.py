"""What the `greedy` and `search` bots need: a state from a view, and its worth."""

from msgspec import convert

from turnlog_domain.games.clans.board import Tile
from turnlog_domain.games.clans.bot import appraisal, foresight
from turnlog_domain.games.clans.bot.forecast import Forecast
from turnlog_domain.games.clans.content.pack import ClansSetup
from turnlog_domain.games.clans.state import Battle, Clan, Group, State
from turnlog_domain.games.clans.versions import VERSIONS
from turnlog_domain.games.clans.view import View
from turnlog_domain.kernel import Dice, Strategy, known

CLEAR_LEAD = 100


class ClansStrategy(Strategy[State]):
    horizon = 0
    """A play-out is too short to reach a rival's reply, so `foresee` looks ahead in its place."""
    budget = 50

    def imagine(self, setup: ClansSetup, view: View, seat: int, dice: Dice) -> State:
        """A bot does not look a rival's faction up in the pack: it draws the traits by lot."""
        clans = [
            Clan(
                name=clan.name,
                fortress=clan.fortress,
                faction=clan.faction,
                traits=dice.pick(setup.content.pack.factions).traits,
                gold=clan.gold,
                reveals=clan.reveals,
                foundations_found=clan.foundations_found,
            )
            for clan in view.clans
        ]
        clans[seat].traits = known(view.own).traits
        soldiers = [soldier.id for group in view.groups for soldier in group.soldiers]
        return State(
            setup.content,
            setup.options,
            VERSIONS[setup.rules],
            clans,
            tiles={tile.cell: Tile(tile.kind, tile.owner, tile.level) for tile in view.board},
            groups={group.id: convert(group, Group, from_attributes=True) for group in view.groups},
            next_group=max((group.id for group in view.groups), default=0) + 1,
            next_soldier=max(soldiers, default=0) + 1,
            first=view.first,
            turn=view.turn,
            to_move=view.to_move,
            phase=view.phase,
            recruited=view.recruited,
            battle=convert(view.battle, Battle, from_attributes=True) if view.battle else None,
            out=list(view.out),
        )

    def evaluate(self, state: State, seat: int) -> float:
        return _standing(appraisal.lead(state, Forecast(state), seat))

    def foresee(self, state: State, seat: int) -> float:
        return _standing(foresight.lead(state, seat))


def _standing(lead: float) -> float:
    share = lead / CLEAR_LEAD
    return 2 * share / (1 + abs(share))
