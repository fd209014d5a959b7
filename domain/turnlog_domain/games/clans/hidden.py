"""What a viewer may not know: the traits of other clans' factions (C3).

An unknown tile has nothing to hide, since its content is drawn only when a team enters it (C7).
"""

from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import Dice, Viewer


def redeal(state: State, viewer: Viewer, dice: Dice) -> None:
    every = [faction.traits for faction in state.content.factions.values()]
    for seat, clan in enumerate(state.clans):
        if seat != viewer:
            clan.traits = dice.pick([traits for traits in every if traits != clan.traits] or [()])
