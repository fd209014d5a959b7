"""What a projection implements, and how it says what to write."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from typing import ClassVar

from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.lifecycle import Status


class Writes:
    """Changes to read models, by table. The projector stores them together with its checkpoint."""

    def __init__(self) -> None:
        self.rows: dict[str, dict[str, bytes]] = defaultdict(dict)
        """A row for each match."""
        self.indexes: dict[str, dict[bytes, bool]] = defaultdict(dict)
        """Sorted entries: True adds one, and False removes it."""
        self.counters: dict[str, Counter[bytes]] = defaultdict(Counter)
        """Amounts to add."""


class Projection(ABC):
    """Keeps a read model up to date with the matches. Instances hold nothing."""

    name: ClassVar[str]
    tables: ClassVar[tuple[str, ...]]

    @abstractmethod
    def apply(self, match: BareMatch, earlier: Status | None, writes: Writes) -> None:
        """Take in a match that has changed, by one commit or by many.

        `match` is a full `Match` unless its game's events could not be folded. `earlier` is its
        status when it was last applied, or None if that is not known.
        """
