"""Whether the energy tapped this turn covers one more card (D6, D7).

Assigning points to costs is a matching, and by Hall's theorem one exists unless some bills together
cost more than all the energy that any of them can use. Only their combined types matter, so it is
enough to weigh each union of the bills' types. No assignment is ever made, so an early play never
takes points that a later one needs.
"""

from collections.abc import Sequence
from typing import NamedTuple

MAX_TYPES = 12
"""This bounds the unions to be weighed at 4,096. A real turn has a handful."""


class Points(NamedTuple):
    """An energy card's value, or a played card's cost. `types` has a bit for each type."""

    types: int
    amount: int


class Purse:
    """The energy tapped in one turn, and the costs (`bills`) of the cards played with it."""

    __slots__ = ("_bills", "_energy", "_spare", "_unions")

    def __init__(self, energy: Sequence[Points], bills: Sequence[Points]) -> None:
        self._energy = energy
        self._bills = bills
        self._spare: dict[int, int] = {}
        self._unions = {0}
        for bill in bills:
            self._unions |= {union | bill.types for union in self._unions}

    def covers(self, bill: Points) -> bool:
        return bill.amount <= self.spare(bill.types)

    def spare(self, types: int) -> int:
        """The most that one more card of these types may cost."""
        if types not in self._spare:
            self._spare[types] = min([self._slack(union | types) for union in self._unions])
        return self._spare[types]

    def _slack(self, union: int) -> int:
        usable = sum([amount for types, amount in self._energy if types & union])
        return usable - sum([amount for types, amount in self._bills if not types & ~union])
