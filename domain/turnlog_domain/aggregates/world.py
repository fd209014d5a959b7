"""What an aggregate may ask its host. The domain has no other way to learn of the world."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from turnlog_domain.kernel import Content, Game
from turnlog_domain.kernel.log.records import Header, Sealer


class Periods(NamedTuple):
    """The operator's time limits, in milliseconds."""

    open: int
    idle: int
    outage: int
    seek: int
    sit: int


class Outages(NamedTuple):
    """When an aggregate's commands last could not be queued or decided."""

    resumed: int = 0
    """The end of the last long outage."""
    interrupted: int = 0
    """The end of the last outage of any length."""
    spared: int = 0
    """Nothing expires before this time, which is as long after a long outage as it lasted."""

    @property
    def last(self) -> int:
        return max(self.resumed, self.interrupted)


class Library(Protocol):
    """The installation's games, packs and limits."""

    periods: Periods

    def games(self) -> Mapping[str, Game[Any]]: ...

    def bots_for(self, game: Game[Any]) -> Collection[str]:
        """The names of the installed bots that play this game."""

    def shipped_pack(self, game: Game[Any]) -> Content: ...

    def added_pack(self, game: Game[Any], name: str) -> Content | None:
        """A pack that the operator has added under this name."""

    def rules_for(self, header: Header) -> tuple[Game[Any], Content]:
        """The game and the pack of a stored match. Raises if the installation lacks either."""


class Moment(Protocol):
    """The circumstances in which one batch of commands is decided."""

    now: int
    sealer: Sealer | None

    def secret(self, size: int) -> bytes:
        """Random bytes that nobody else knows."""

    def peers(self, streams: Sequence[str]) -> Sequence[Any]:
        """Other aggregates as they stand, to be read and not changed.

        Ask before changing anything: if one is archived, this raises, and the host tries again.
        """

    def outages(self, stream: str) -> Outages: ...


class Recovery(Protocol):
    """What is left after Redis has lost data. Any log may lack commits that another refers to."""

    since: int
    """Whatever happened before this time, in epoch milliseconds, has had all its consequences."""

    def heads(self, streams: Sequence[str]) -> Mapping[str, str]:
        """The last head of each of these aggregates that still has a log."""

    def with_results(self, matches: Sequence[str]) -> Collection[str]:
        """Those of these matches whose ending was kept, even if they have been erased since."""

    def is_being_paired(self, match: str) -> bool:
        """Whether the matchmaker has yet to create this match from seeks."""
