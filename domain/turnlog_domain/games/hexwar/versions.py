"""What differs between the versions of the rules."""

from turnlog_domain.kernel import Data


class Rulings(Data, frozen=True):
    shoots_in_melee: bool = True
    """H8. Otherwise an engaged squad neither shoots nor is shot at."""
    may_stay_engaged: bool = True
    """H9. Otherwise a squad that has tested to withdraw must leave if it can."""
    fights_at_range: bool = True
    """H11. Otherwise only an engaged squad attacks, however long its weapons."""
    steps_out_of_contact: bool = True
    """H11. Otherwise the attacker's step must leave it touching all its foes."""
    dispels_every_spell: bool = True
    """H33. Otherwise a dispeller tries once a phase."""
    holds_unasked: bool = True
    """H34. Otherwise a squad with nowhere to go waits to be told to hold."""
    gives_head_start: bool = True
    """H35. Otherwise both seats start with no points."""


VERSIONS = {1: Rulings(False, False, False, False, False, False, False), 2: Rulings()}
