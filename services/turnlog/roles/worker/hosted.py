"""A match as a worker holds it: its fold, and the outcome of each command id."""

import contextlib
from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog_domain.kernel import Data, Refusal
from turnlog_domain.kernel.match.aggregate import BareMatch, Match

REFUSAL_MS = 10 * 60 * 1000
MAX_REFUSALS = 1000


def id_key(seat: int | None, command_id: str) -> str:
    return f"{seat} {command_id}"


class Refused(Data, frozen=True, array_like=True):
    key: str
    command: str
    """A digest of it."""
    error: Refusal
    version: int
    head: str | None
    at: int


_refused = msgspec.json.Decoder(Refused).decode


class Hosted:
    """With no `bare`, there is no such match. With a `fault`, its rules could not be loaded."""

    __slots__ = (
        "accepted",
        "archive",
        "bare",
        "fault",
        "match",
        "name",
        "need",
        "refused",
        "tail",
    )

    def __init__(self, name: str, refusals: Sequence[bytes] = ()) -> None:
        self.name = name
        self.bare: BareMatch | None = None
        self.match: Match[Any] | None = None
        """The bare again, if it has its rules. Only `hold` sets the two."""
        self.fault: str | None = None
        self.need: str | None = None
        """The game and rules version, if the fault is that this process lacks them."""
        self.archive: tuple[str, str] | None = None
        """The place and the head of an archived match that has not been fetched."""
        self.accepted: dict[str, int] = {}
        """The version that each accepted id made."""
        self.tail: list[bytes] = []
        """The latest commits that are at hand, among them all that Redis does not yet have."""
        self.refused: dict[str, Refused] = {}
        for stored in refusals:
            with contextlib.suppress(ValueError):  # A damaged one is only forgotten early.
                self.remember(_refused(stored))

    def hold(self, bare: BareMatch | None) -> None:
        self.bare = bare
        self.match = bare if isinstance(bare, Match) else None

    def disable(self, cause: str) -> None:
        """Drop the match's rules, and keep only what is needed to abort it."""
        self.fault = cause
        if self.bare:
            bare = BareMatch(self.bare.header)
            bare.lifecycle = self.bare.lifecycle
            self.hold(bare)

    def refusal(self, key: str, now: int) -> Refused | None:
        found = self.refused.get(key)
        return found if found and now - found.at < REFUSAL_MS else None

    def remember(self, refused: Refused) -> None:
        self.refused.pop(refused.key, None)
        self.refused[refused.key] = refused
        if len(self.refused) > MAX_REFUSALS:
            del self.refused[next(iter(self.refused))]
