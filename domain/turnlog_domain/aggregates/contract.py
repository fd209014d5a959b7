"""The contract between a kind of aggregate and its host. docs/architecture.md walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from msgspec import UNSET, Raw, Struct

from turnlog_domain.aggregates.effects import Effect
from turnlog_domain.aggregates.world import Library, Moment, Recovery
from turnlog_domain.kernel import Command, Event, Refusal, Viewer
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.match.committing import Submission

Audience = int | str
"""Whom an update is for: a seat, or a name that the kind chooses. `public` gets no view."""
TimerKind = Literal["effect", "clock", "idle"]
"""An `effect` is due at once, and goes before other timers. A `clock` is someone's deadline."""
NEVER = 2**52
"""When a paused match's timer is due. It keeps one, since having a timer marks it as running."""


class Timer(Struct, frozen=True, gc=False):
    kind: TimerKind
    due: int


class Reply(Struct, kw_only=True, omit_defaults=True, gc=False):
    """The answer to a command, or an update. Each kind adds its id, and whatever else it shows."""

    id: str | None
    ok: bool
    version: int
    head: str | None = None
    events: Any = UNSET
    error: Refusal | None = None
    view: Any = UNSET
    prev: str | None = None
    """In an update, the head before it."""
    replied: Any = UNSET
    """In an update that stands for a reply, and so has an `id`: that reply's `events`."""


class Decision(Struct, gc=False):
    """An accepted command. Its events have been folded into the aggregate already."""

    line: bytes | None = None
    """The commit as the log stores it, or None if the log stays as it is."""
    events: Sequence[Event] = ()
    effects: Sequence[Effect] = ()
    shown: Raw | None = None
    """The events as the sender sees them, if the kind has encoded those anyway."""


class Hold(NamedTuple):
    """The command cannot be decided yet. The host keeps it, and tries it after each other one."""

    refusal: Refusal
    """The answer if too many commands are being held."""


class Send(NamedTuple):
    """A command of our own. Its id is derived, so that it applies once however often it is sent."""

    stream: str
    id: str
    command: Command


class Recorded(Protocol):
    """What the host needs to know of a stored commit."""

    @property
    def version(self) -> int: ...
    @property
    def id(self) -> str: ...
    @property
    def at(self) -> int: ...
    @property
    def seat(self) -> Viewer: ...
    @property
    def events(self) -> Sequence[Any]: ...


class DamagedError(Exception):
    """What is stored cannot be used. The message may be shown, so it must quote no secret."""


class Aggregate(ABC):
    """A subclass is a kind, and an instance is one aggregate of that kind, at first with no log.

    If any method raises, the host throws the instance away and folds another from the log.
    """

    # Commands

    field: ClassVar[str]
    """The field of an envelope that holds the id of an aggregate of this kind."""
    id_type: ClassVar[Any] = Name
    has_seats: ClassVar[bool] = False
    """Whether an envelope may have `seat` and `expect`."""
    lasts: ClassVar[bool] = False
    """Whether it never ends. If so, it comes back from the archive for any command."""
    abort: ClassVar[Command | None] = None
    """The command that closes an aggregate whose ending was made public and then lost."""

    def __init__(self, id: str, library: Library) -> None:
        self.id = id
        self.library = library

    @abstractmethod
    def command_in(self, body: Raw, seat: Viewer) -> Command | Refusal | None:
        """Decode a command, which may be `Observe`. Raises ValueError if it is malformed.

        Gives None for a command that an aggregate cannot take after `salvage`.
        """

    def bars(self, seat: Viewer, player: str) -> Refusal | None:
        """Why a command that is sent on this player's behalf may not act for the seat."""
        return None

    def lacks(self, command: Command | None) -> str | None:
        """The game and rules version that this installation would need, as `game@rules`."""
        return None

    # The log and its fold

    @property
    @abstractmethod
    def version(self) -> int:
        """The number of commits."""

    @property
    @abstractmethod
    def head(self) -> str:
        """The last commit's, and so empty at version 0."""

    @property
    def ended(self) -> bool:
        """Whether the log is closed."""
        return False

    def rests_from(self, now: int) -> int | None:
        """After a change, the time from which it may leave Redis.

        With None it stays, and the archive has no copy of it, so it would be lost with Redis.
        """
        return now if self.ended else NEVER if self.version else None

    @abstractmethod
    def header(self) -> bytes:
        """The first line of the log."""

    @abstractmethod
    def open(self, header: bytes) -> None:
        """Get ready to fold the log that starts with this line."""

    @abstractmethod
    def commit_in(self, line: bytes) -> Recorded: ...

    @abstractmethod
    def fold(self, commits: Sequence[Any]) -> None: ...

    def take_note(self, note: bytes | None) -> None:  # noqa: B027
        """Take in what the effect `KeepNote` last stored."""

    def salvage(self, header: bytes, lines: Sequence[bytes], head: str) -> None:  # noqa: B027
        """In place of `open` and `fold`, which have failed, make out whatever can be."""

    @abstractmethod
    def freeze(self) -> bytes | None:
        """The state for a snapshot, or None if it cannot be saved."""

    @abstractmethod
    def thaw(self, frozen: bytes) -> None:
        """After `open`, take up a frozen state. Raises if it is not of today's shape."""

    @abstractmethod
    def audit(self, header: bytes, lines: Sequence[bytes]) -> str | None:
        """Check a whole log on a new instance, and say what is wrong with it, if anything."""

    # Deciding

    def plan(self, submission: Submission, moment: Moment) -> Sequence[Submission]:
        """The submission, among any of the kind's own that must go before or after it."""
        return (submission,)

    @abstractmethod
    def decide(self, submission: Submission, moment: Moment) -> Decision | Refusal | Hold:
        """Accept a command and apply it, or else change nothing."""

    @abstractmethod
    def events_if_same(self, line: bytes, command: Command) -> Sequence[Event] | None:
        """A commit's events, or None if this command is not the one that made the commit."""

    # What each audience sees

    @abstractmethod
    def audiences(self) -> Sequence[Audience]:
        """All for whom there may be further updates."""

    @abstractmethod
    def reply(self, id: str | None, viewer: Viewer, error: Refusal | None = None) -> Reply:
        """A reply that says how the aggregate stands."""

    @abstractmethod
    def show(self, reply: Any, now: int) -> None:
        """Add to such a reply the view of its viewer, already encoded."""

    def show_all(self, replies: Sequence[Any], now: int) -> None:
        """The same for several viewers. Override it to build what they share only once."""
        for reply in replies:
            self.show(reply, now)

    def shows_after(self, command: Command, is_asked: bool) -> bool:
        """Whether the reply to this command has the view."""
        return is_asked

    # Waking

    def timer(self) -> Timer | None:
        """When the aggregate next needs waking."""
        return None

    def wake(self, kind: TimerKind, queued: int, moment: Moment) -> Command | int:
        """The command to decide now that the timer is due, or a later time to be woken at."""
        raise NotImplementedError("a kind that has timers must define `wake`")

    # Recovering

    is_numerous: ClassVar[bool] = False
    """Whether there are too many to load them all. Only those that changed lately then `resume`."""

    def resume(self, recovery: Recovery) -> Iterable[Effect | Send]:
        """What must be done again now that Redis has lost data. Its timer is set again anyway.

        Any of it may have been done already. The aggregate may only have been salvaged.
        """
        return ()

    @classmethod
    def effects_of(cls, note: bytes) -> Sequence[Effect]:
        """What Redis must be told again of every aggregate with this note, however long at rest."""
        return ()
