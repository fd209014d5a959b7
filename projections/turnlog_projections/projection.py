"""What a projection implements, what it is given, and how it says what to write."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar

import msgspec

from turnlog_domain.kernel.log.canonical import canonical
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


class Writes:
    """What one change adds to a read model. It is stored together with the checkpoint."""

    def __init__(self, match: str = "") -> None:
        self._match = match
        self.rows: dict[str, dict[str, bytes | None]] = defaultdict(dict)
        """By table, a row for each match. None removes it."""
        self.indexes: dict[str, dict[bytes, bool]] = defaultdict(dict)
        """By table, sorted entries: True adds one, and False removes it."""
        self.counters: dict[str, Counter[bytes]] = defaultdict(Counter)
        """By table, amounts to add."""

    def count(self, key: str, name: str, amount: int = 1) -> None:
        """Add to one of the named counters that are the value of a key."""
        # A wrong type would fail the whole page's transaction halfway.
        msgspec.convert((key, name, amount), tuple[str, str, _Amount])
        self.counters["counters"][field := canonical(key) + name.encode()] += amount
        self.indexes["names"][field] = True

    def put(self, value: object) -> None:
        """Set the value whose key is this match's id, to anything that JSON can hold."""
        self.rows["rows"][self._match] = msgspec.json.encode(value)

    def include(self, other: "Writes", table: Callable[[str], str]) -> None:
        for name, rows in other.rows.items():
            self.rows[table(name)] |= rows
        for name, entries in other.indexes.items():
            self.indexes[table(name)] |= entries
        for name, counters in other.counters.items():
            self.counters[table(name)].update(counters)


class Projection(ABC):
    """A pure fold from changes to a read model. Instances hold nothing."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it to have the read model built again from the first match."""
    tables: ClassVar[tuple[str, ...]] = ("rows", "counters", "names", "progress")
    """Not public. `progress` has the version that each running match was last taken in at."""

    @abstractmethod
    def apply(self, change: Change, writes: Writes) -> None:
        """Take in a change. Over all calls, each of a match's events comes once."""

    def void(self, change: Change, writes: Writes) -> None:  # noqa: B027
        """Take in the voiding of a match. Here `change.events()` gives all that it had."""

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"

    def table(self, name: str) -> str:
        return f"{self.id}:{name}"


class BuiltIn(Projection):
    """A projection that turnlog's own queries read. Others subclass `Projection`.

    It may use what is marked as not public. Its tables are part of the stored format, so their
    names carry no version, and `store/operations/repartition.py` says how each of them moves.
    """

    @property
    def id(self) -> str:
        return self.name

    def table(self, name: str) -> str:
        return name
