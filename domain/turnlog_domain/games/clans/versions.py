"""What differs between the versions of the rules."""

from turnlog_domain.kernel import Data


class Rulings(Data, frozen=True):
    helps_the_middle_clan: bool
    """C31. Otherwise, of three clans, the one between the others has nothing to make up for it."""
    pays_the_later_clans: bool
    """C33. Otherwise all clans start with the same gold."""
    ends_idle_phases: bool
    """C32. Otherwise a clan is asked even when everyone can see that it can only end the phase."""


VERSIONS = {
    1: Rulings(helps_the_middle_clan=False, pays_the_later_clans=False, ends_idle_phases=False),
    2: Rulings(helps_the_middle_clan=True, pays_the_later_clans=True, ends_idle_phases=True),
}
