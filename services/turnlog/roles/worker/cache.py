"""The matches and players that a worker holds in memory, with the outcomes of their command ids."""

import contextlib
import threading
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from cachetools import LRUCache

from turnlog.protocol.messages import PLAYER, Audience
from turnlog.store.unit_of_work import MAX_REFUSALS, REFUSAL_MS
from turnlog_domain.kernel import Content, Data, Refusal
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.players.aggregate import Player

C = TypeVar("C", bound="Cached")

UNREMEMBERED = frozenset({"malformed", "too_large", "wrong_partition", "unknown_match", "internal"})
"""The refusals that are not an id's one outcome: sent again, it may fare better."""
REUSED = Refusal("id_reused", "This `id` was already used for another command.")


def id_key(seat: int | None, command_id: str) -> str:
    return f"{seat} {command_id}"


class Refused(Data, frozen=True, array_like=True):
    """The outcome of an id whose command was refused."""

    key: str
    command: str
    """A digest of it."""
    error: Refusal
    version: int
    head: str | None
    at: int


_refused = msgspec.json.Decoder(Refused).decode


class Cached:
    """What a worker keeps of any aggregate, besides its state."""

    __slots__ = ("accepted", "audiences", "fault", "name", "refused", "tail")

    def __init__(self, name: str, refusals: Sequence[bytes] = ()) -> None:
        self.name = name
        """Of its stream."""
        self.fault: str | None = None
        """Why it cannot take commands here, if it cannot."""
        self.accepted: dict[str, int] = {}
        """The version that each accepted id made."""
        self.tail: list[bytes] = []
        """The commits that this batch has yet to store. For an archived match, its whole log."""
        self.audiences: set[Audience] = set()
        """Those for whom someone is listening."""
        self.refused: dict[str, Refused] = {}
        for stored in refusals:
            with contextlib.suppress(ValueError):  # A damaged one is only forgotten early.
                self.remember(_refused(stored))

    @property
    def version(self) -> int:
        raise NotImplementedError

    def possible_audiences(self) -> Sequence[Audience]:
        raise NotImplementedError

    def refusal(self, key: str, now: int) -> Refused | None:
        found = self.refused.get(key)
        return found if found and now - found.at < REFUSAL_MS else None

    def remember(self, refused: Refused) -> None:
        self.refused.pop(refused.key, None)
        self.refused[refused.key] = refused
        if len(self.refused) > MAX_REFUSALS:
            del self.refused[next(iter(self.refused))]


class CachedPlayer(Cached):
    __slots__ = ("held", "player", "shown_name")

    def __init__(self, name: str, refusals: Sequence[bytes] = ()) -> None:
        super().__init__(name, refusals)
        self.player = Player(name.removeprefix(PLAYER))
        self.shown_name: str | None = None
        self.held = 0
        """How many of its commands are being held back."""

    @property
    def version(self) -> int:
        return self.player.version

    def possible_audiences(self) -> Sequence[Audience]:
        return ["owner"]


class CachedMatch(Cached):
    __slots__ = ("archived", "bare", "content", "match", "need", "voided")

    def __init__(self, name: str, refusals: Sequence[bytes] = ()) -> None:
        super().__init__(name, refusals)
        self.bare: BareMatch | None = None
        """The aggregate, or None if there is no such match or it is archived."""
        self.match: Match[Any] | None = None
        """The same object, if it has its game's rules. Only `hold` sets the two."""
        self.content: Content | None = None
        self.archived = self.voided = False
        self.need: str | None = None
        """The game and rules version, if the fault is that this process lacks them."""

    @property
    def version(self) -> int:
        return self.bare.lifecycle.version if self.bare else 0

    def possible_audiences(self) -> Sequence[Audience]:
        if self.bare is None or self.bare.lifecycle.outcome:
            return []
        return ["public", "spectator", *range(len(self.bare.lifecycle.places))]

    def hold(self, match: BareMatch | None) -> None:
        self.bare = match
        self.match = match if isinstance(match, Match) else None
        self.content = self.match.content if self.match else self.content

    def disable(self, cause: str) -> None:
        """Drop the match's rules, and keep only what is needed to abort it."""
        self.fault = cause
        if self.bare:
            bare = BareMatch(self.bare.header)
            bare.lifecycle = self.bare.lifecycle
            self.hold(bare)


class Cache(Generic[C]):
    """The most recently used aggregates. Each is good only for the owner that put it here."""

    def __init__(self, size: int) -> None:
        self._held = LRUCache[str, tuple[Hashable, C]](size)
        self._lock = threading.Lock()

    def get(self, owner: Hashable, names: Iterable[str]) -> dict[str, C]:
        with self._lock:
            found = ((name, self._held.get(name)) for name in names)
            return {name: held[1] for name, held in found if held and held[0] == owner}

    def put(self, owner: Hashable, aggregates: Mapping[str, C]) -> None:
        with self._lock:
            for name, cached in aggregates.items():
                self._held[name] = owner, cached

    def drop(self, names: Iterable[str]) -> None:
        with self._lock:
            for name in names:
                self._held.pop(name, None)
