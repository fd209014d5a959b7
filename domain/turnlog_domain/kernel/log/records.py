"""The records of a match's log. docs/audit.md specifies the format."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta

from turnlog_domain.kernel.contract.data import Data, Earning, Name

FORMAT = 1
KERNEL = 3
"""The newest version of the kernel's own rules: seating, clocks, and how a list is read."""

C = TypeVar("C")
E = TypeVar("E")

Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$(?!\n)")]
Equipped = dict[str, dict[str, Any]]
"""For each registered player who sits down, what their seat brings from their collection."""


class Header(Data, frozen=True, omit_defaults=True):
    """The first line of a log, and the start of its chain."""

    format: int
    match: Name
    game: str
    rules: int
    pack: Hash
    commitment: Hash
    secret: Hash
    kernel: int = 1


class Seal(Data, frozen=True):
    key: str
    """The public key, in hex, as is the signature."""
    signature: str


Sealer = Callable[[str], Seal]
"""Gives the seal for the head that a match's last commit would have without one."""


class Commit(Data, Generic[C, E], frozen=True, omit_defaults=True):
    """One accepted command, and all that followed from it."""

    version: int
    id: str
    seat: int | None
    queued: int
    """When the command reached the queue, in epoch milliseconds by the server's clock."""
    at: int
    """When it was decided, by the same clock."""
    command: C
    events: tuple[E, ...]
    waiting: tuple[int, ...]
    asked: tuple[int, ...]
    """Those of the waiting seats whose question is new."""
    dice: int = 0
    """The number of the dice stream that it drew on, or 0."""
    actor: str | None = None
    """Who sent it, in the sender's own words."""
    equipped: Equipped | None = None
    earns: Earning = "increment"
    """What a move earns on its seat's clock."""
    via: str | None = None
    """The door that it came by, and under which token. None for the queue."""
    seal: Seal | None = None
    """Only a match's last commit has one."""
    head: str = ""


class Logged(Data, Generic[C], frozen=True, forbid_unknown_fields=False):
    """The part of a commit from which an audit works out the rest."""

    version: int
    id: str
    seat: int | None
    queued: int
    at: int
    command: C
    actor: str | None = None
    equipped: Equipped | None = None
    via: str | None = None
    seal: Seal | None = None


def line_of(body: bytes, head: str) -> bytes:
    """A commit's line: the canonical JSON that was chained, with the resulting head put last."""
    return b"".join((body[:-1], b',"head":"', head.encode(), b'"}'))


def head_of(line: bytes) -> str:
    """The head of a stored commit, without decoding it."""
    return line[-66:-2].decode()
