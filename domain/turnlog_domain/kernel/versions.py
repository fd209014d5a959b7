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


_BEFORE_3 = {
    "levels_open_seats": False,
    "weighs_answers": False,
    "removes_silent_seats": False,
    "bounds_length": False,
}

VERSIONS = {
    1: Rulings(guards_seats=False, **_BEFORE_3),
    2: Rulings(**_BEFORE_3),
    3: Rulings(),
}
