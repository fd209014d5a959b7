"""What a seat may build its deck or army from."""

from collections.abc import Mapping

from turnlog_domain.kernel.contract.data import Data


class Listing(Data, frozen=True):
    """A card or a unit that a list may hold."""

    name: str
    cost: int
    """Its price in the game's own terms, such as energy or points."""
    tags: tuple[str, ...] = ()
    """What it has in common with others, such as its kind, its colours or its faction."""
    measure: str = "cost"
    """What players call its `cost`, such as "points"."""


class Roster(Data, frozen=True):
    """All that a list may hold. `Game.seat_faults` judges whether a given list is legal."""

    field: str
    """The field of a seat that takes the list, as lines such as `3x Name`."""
    listings: tuple[Listing, ...]
    ready: Mapping[str, tuple[str, ...]]
    """The ready lists that suit the match's options, with one name for each copy."""
    extras: Mapping[str, Mapping[str, str]] = {}
    """The other fields of a seat that go with each ready list, such as its leader."""
    budget: int | None = None
    """The most that a list may cost in all, in a game that has such a limit."""
    choices: Mapping[str, tuple[str, ...]] = {}
    """The values of each option that names something in the pack, such as a map."""
