"""What differs between the versions of the rules."""

from turnlog_domain.kernel import Data


class Rulings(Data, frozen=True):
    passes_unasked: bool
    """T9: whether a seat that has run out of cards passes without being asked."""
    mace_breaks_facing_walls: bool
    """T18: whether a Mace goes through its own card's wall and the defender's together."""


VERSIONS = {
    1: Rulings(passes_unasked=False, mace_breaks_facing_walls=False),
    2: Rulings(passes_unasked=True, mace_breaks_facing_walls=True),
}
