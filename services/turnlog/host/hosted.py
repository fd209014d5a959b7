"""An aggregate in a host's memory, with what the host knows about it."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from turnlog.store.logs.unit_of_work import MAX_OUTCOMES, OUTCOME_MS
from turnlog_domain.aggregates import Aggregate, Audience, Timer
from turnlog_domain.kernel import Data, Refusal


class Sound(NamedTuple):
    """The aggregate is the fold of its whole log, which is empty if it does not exist."""


class Archived(NamedTuple):
    """Its log has left Redis, and has not been read. The aggregate is blank."""


class Broken(NamedTuple):
    """Its log cannot be folded here, or its rules have overrun. The aggregate was salvaged."""

    cause: str


class Outcome(Data, frozen=True, array_like=True):
    """The outcome of an id that made no commit: it was refused, or it changed nothing."""

    key: str
    command: str
    """A digest of the command."""
    error: Refusal | None
    version: int
    head: str | None
    at: int


_outcome = msgspec.json.Decoder(Outcome).decode


def id_key(seat: int | None, command_id: str) -> str:
    return f"{seat} {command_id}"


class Hosted:
    def __init__(self, stream: str, aggregate: Aggregate, note: bytes | None = None) -> None:
        self.stream = stream
        self.aggregate = aggregate
        self.note = note
        self.state: Sound | Archived | Broken = Sound()
        self.accepted: dict[str, int] = {}
        """The version that each id made."""
        self.outcomes: dict[str, Outcome] = {}
        self.tail: list[bytes] = []
        """The last commits, which Redis lacks: those of this batch, or all of an archived log."""
        self.stored_head = ""
        self.timer: Timer | None = None
        """The timer that the store has. Its time there may be earlier."""
        self.audiences: Sequence[Audience] | None = ()
        """Those for whom someone is listening, or None if Redis must be asked again."""
        self.held: list[bytes] = []
        """Its commands that could not be answered yet, in order."""

    def outcome(self, key: str, now: int) -> Outcome | None:
        found = self.outcomes.get(key)
        return found if found and now - found.at < OUTCOME_MS else None

    def remember(self, outcome: Outcome) -> None:
        self.outcomes.pop(outcome.key, None)
        self.outcomes[outcome.key] = outcome
        if len(self.outcomes) > MAX_OUTCOMES:
            del self.outcomes[next(iter(self.outcomes))]

    def recall(self, stored: Sequence[bytes]) -> None:
        for each in stored:
            with contextlib.suppress(ValueError):  # A damaged outcome is only forgotten early.
                self.remember(_outcome(each))
