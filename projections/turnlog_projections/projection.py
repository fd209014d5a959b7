"""What a projection implements, what it is given, and how it says what to write."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

import msgspec

from turnlog_domain.aggregates import Aggregate
from turnlog_domain.kernel.match.aggregate import BareMatch, Match, seen
from turnlog_domain.kernel.match.lifecycle import Status

Json = dict[str, Any]
_Amount = Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31)]


class Change:
    """A match that has changed, by one commit or by many, since a projection last took it in."""

    def __init__(
        self,
        aggregate: BareMatch,
        earlier: Status | None,
        after: int,
        lines: Callable[[int], Sequence[bytes]],
    ) -> None:
        """Not public. The projector makes these."""
        lifecycle = aggregate.lifecycle
        self.match = aggregate.header.match
        self.game = aggregate.header.game
        self.players = lifecycle.players
        self.labels = lifecycle.labels
        self.private = lifecycle.private
        self.result = lifecycle.result
        """None until the match has ended. Its ending is taken in once."""
        self.aggregate = aggregate
        """Not public. It is a full `Match` unless its game's events could not be folded."""
        self.earlier = earlier
        """Not public. The status that it last had, if that is known."""
        self._after = after
        self._lines = lines

    def events(self) -> list[Json]:
        """The new events as a spectator sees them, each with its commit's `version`."""
        if not isinstance(self.aggregate, Match):
            raise LookupError("the match's game cannot be loaded")
        return [
            msgspec.json.decode(msgspec.json.encode(event)) | {"version": commit.version}
            for commit in map(self.aggregate.codec.commit, self._lines(self._after))
            for event in seen(commit.events, None)
        ]

    def log(self) -> list[Json] | None:
        """Every commit with nothing hidden, once the match has ended."""
        return list(map(msgspec.json.decode, self._lines(0))) if self.result else None


class Tag(NamedTuple):
    """An entry in the index of the list of matches."""

    tag: bytes
    position: str
    private: bool
    game: str
    status: Status


class Writes:
    """What one change adds to a read model. It is stored together with the checkpoint."""

    KINDS = ("rows", "progress")
    """Not public. `progress` has the version that each running match was last taken in at."""

    def __init__(self, match: str = "") -> None:
        """Not public. The projector makes these."""
        self._match = match
        self.rows: dict[str, dict[str, bytes | None]] = defaultdict(dict)
        """By kind, a row for each match. None removes it."""
        self.counters: dict[tuple[str, str], int] = defaultdict(int)
        """By key and name, amounts to add."""
        self.tags: dict[str, list[Tag]] = {}
        """By position, the entries that replace a match's earlier ones."""

    def count(self, key: str, name: str, amount: int = 1) -> None:
        """Add to one of the named counters that are the value of a key."""
        # A wrong type, or half a character, would fail the whole page's transaction.
        msgspec.json.encode(msgspec.convert((key, name, amount), tuple[str, str, _Amount]))
        self.counters[key, name] += amount

    def put(self, value: object) -> None:
        """Set the value whose key is this match's id, to anything that JSON can hold."""
        self.rows["rows"][self._match] = msgspec.json.encode(value)

    def include(self, other: "Writes") -> None:
        """Not public. Adds what another change wrote."""
        for kind, rows in other.rows.items():
            self.rows[kind] |= rows
        for counter, amount in other.counters.items():
            self.counters[counter] += amount
        self.tags |= other.tags


class Projection(ABC):
    """A pure fold from changes to a read model. Instances hold nothing."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it to have the read model built again from the first match."""

    @abstractmethod
    def apply(self, change: Change, writes: Writes) -> None:
        """Take in a change. Over all calls, each of a match's events comes once."""

    def void(self, change: Change, writes: Writes) -> None:  # noqa: B027
        """Take in the voiding of a match. Here `change.events()` gives all that it had."""


class BuiltIn(Projection):
    """A projection that turnlog's own queries read.

    It may use what is marked as not public, but not `change.events()`: its progress is not kept.
    """


class OfKind(BuiltIn):
    """A built-in projection of another kind of aggregate than the match."""

    kind: ClassVar[str]

    def apply(self, change: Change, writes: Writes) -> None:
        """Matches are nothing to it."""

    @abstractmethod
    def take(self, aggregate: Aggregate, created: int, writes: Writes) -> None:
        """Take in an aggregate as it stands now. The same version may come again."""
