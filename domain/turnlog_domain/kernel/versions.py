"""What differs between the versions of the kernel's own rules: seating, clocks and lists.

A match keeps the version that it was created under, since the audit decides it all again.
"""

from turnlog_domain.kernel.contract.data import Data


class Rulings(Data, frozen=True):
    guards_seats: bool = True
    """Otherwise whoever joins may take a kept seat, or change what the host fixed for it."""
    levels_open_seats: bool = True
    """Otherwise a seat with no collection is dealt without regard to the collections it faces."""
    weighs_answers: bool = True
    """Otherwise every answer earns an increment and a fresh limit, even one that is free."""
    removes_silent_seats: bool = True
    """Otherwise default moves are played for a silent seat to the end of the match."""
    bounds_length: bool = True
    """Otherwise a match goes on however long its log grows."""
    knows_teams: bool = True
    """Otherwise every seat plays for itself, and a seat that plays alone cannot lose."""
    agrees_draws: bool = True
    """Otherwise no seat may offer a draw."""
    records_doors: bool = True
    """Otherwise a commit without a `via` may have come through a gateway, and not the queue."""
    reads_exports: bool = True
    """Otherwise a list is only plain counts and names, with no headings, notes or tables."""
    bounds_lists: bool = True
    """Otherwise a list's lines, a row's cells and a card's notes have no limit of their own."""
    reads_categories: bool = True
    """Otherwise a card is dealt even if a column, a category or a tag puts it outside the deck."""
    reads_armies: bool = True
    """Otherwise an army is read as a deck is, without pieces, roles, gear or a builder's marks."""
    suggests_quickly: bool = True
    """Otherwise difflib picks the name that a misspelt one is nearest to, which is far slower."""
    merges_list_faults: bool = True
    """Otherwise a cause is given again for each line of a list that has it."""


_BEFORE_3 = {
    "levels_open_seats": False,
    "weighs_answers": False,
    "removes_silent_seats": False,
    "bounds_length": False,
    "knows_teams": False,
    "agrees_draws": False,
    "records_doors": False,
    "bounds_lists": False,
    "reads_categories": False,
    "reads_armies": False,
    "suggests_quickly": False,
    "merges_list_faults": False,
}

VERSIONS = {
    1: Rulings(guards_seats=False, reads_exports=False, **_BEFORE_3),
    2: Rulings(**_BEFORE_3),
    3: Rulings(),
}
