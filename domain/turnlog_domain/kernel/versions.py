"""What differs between the versions of the kernel's own rules: seating, clocks and lists.

A match keeps the version that it was created under, since the audit decides it all again.
"""

from turnlog_domain.kernel.contract.data import Data


class Rulings(Data, frozen=True):
    guards_seats: bool = True
    """Otherwise whoever joins may take a kept seat, or change what the host fixed for it."""


VERSIONS = {
    1: Rulings(guards_seats=False),
    2: Rulings(),
    3: Rulings(),
}
