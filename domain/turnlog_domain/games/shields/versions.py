"""What differs between the versions of the rules."""

from turnlog_domain.kernel import Data


class Rulings(Data, frozen=True):
    attacker_picks_refuge: bool
    """S20. Otherwise a beaten attacker can only go back the way that it came."""
    rearranges_freely: bool
    """S27. Otherwise nothing is taken back once a card has been placed or discarded."""
    skips_evident_answers: bool
    """S36. Otherwise a seat is asked even when everyone can see that it has no choice."""


VERSIONS = {
    1: Rulings(attacker_picks_refuge=False, rearranges_freely=False, skips_evident_answers=False),
    2: Rulings(attacker_picks_refuge=True, rearranges_freely=True, skips_evident_answers=True),
}
