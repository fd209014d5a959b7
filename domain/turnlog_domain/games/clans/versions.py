"""What differs between the versions of the rules."""

from turnlog_domain.kernel import Data


class Rulings(Data, frozen=True):
    teams_enter_fortresses: bool = True
    """C19. Otherwise an enemy fortress is closed to miner teams."""
    helps_the_middle_clan: bool = True
    """C31. Otherwise, of three clans, the one between the others has nothing to make up for it."""
    pays_the_later_clans: bool = True
    """C33. Otherwise all clans start with the same gold."""
    ends_idle_phases: bool = True
    """C32. Otherwise a clan is asked even when everyone can see that it can only end the phase."""


VERSIONS = {1: Rulings(False, False, False, False), 2: Rulings()}
