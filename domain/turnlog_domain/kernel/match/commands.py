"""The commands that every game has."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from turnlog_domain.kernel.contract.data import Command, Data, Name, Text

MAX_SECONDS = 7 * 24 * 3600

Seconds = Annotated[int, Meta(ge=1, le=MAX_SECONDS)]
Reason = Annotated[str, Meta(min_length=1, max_length=256)]
Label = Annotated[str, Meta(max_length=256)]
Labels = Annotated[dict[Text, Label], Meta(max_length=32)]


class Clock(Data, frozen=True):
    """The time that a seat is allowed, and what happens to one that overruns it."""

    move_seconds: Seconds | UnsetType = UNSET
    """For each question."""
    on_timeout: Literal["forfeit", "default_move"] = "forfeit"
    bank_seconds: Seconds | UnsetType = UNSET
    """For the whole match."""
    increment_seconds: Annotated[int, Meta(ge=0, le=MAX_SECONDS)] | UnsetType = UNSET
    """Added to a seat's bank after each of its questions."""

    def __post_init__(self) -> None:
        if not self.bank_seconds and self.increment_seconds is not UNSET:
            raise ValueError("`increment_seconds` needs `bank_seconds`")
        if not (self.bank_seconds or self.move_seconds):
            raise ValueError("A clock needs `move_seconds` or `bank_seconds`")


class CreateMatch(Command, frozen=True, omit_defaults=True):
    game: Text
    seats: tuple[dict[str, Any], ...]
    options: dict[str, Any] | None = None
    labels: Labels | None = None
    clock: Clock | None = None
    seed: Label | None = None
    join: bool = False
    pack: Name | None = None
    rules: Annotated[int, Meta(ge=1)] | None = None
    rated: bool = True
    pool: Name | None = None
    private: bool = False
    abort_unplayed: bool = False
    """Whether a seat that runs out of time before its first move aborts the match."""
    rate_guests: bool = True
    """If false, the match is unrated when a guest sits in it."""
    fixed_seats: bool = False
    """If true, nobody who joins may bring anything that the host did not give."""
    first_mover: Annotated[int, Meta(ge=0)] | None = None
    """The seat that has the first turn, in a game that would draw that seat as it starts."""


class JoinMatch(Command, frozen=True, omit_defaults=True):
    """Each game extends this with what its seats bring."""

    player: Text | None = None
    entropy: Label = ""


class Observe(Command, frozen=True, omit_defaults=True):
    """Asks for the match as it stands, with its events after version `since` and up to `until`."""

    since: Annotated[int, Meta(ge=0)] | None = None
    until: Annotated[int, Meta(ge=0)] | None = None

    def span(self, version: int) -> tuple[int, int]:
        """The versions after which and up to which events are wanted, of a log at this version."""
        after = version if self.since is None else self.since
        return after, version if self.until is None else min(self.until, version)


class Resign(Command, frozen=True):
    pass


class OfferDraw(Command, frozen=True):
    """Offers a draw to the other seats. If one is on offer already, it accepts that."""


class AcceptDraw(Command, frozen=True):
    pass


class DeclineDraw(Command, frozen=True):
    """Ends the offer. A seat that has offered or accepted the draw can take that back so."""


class SupportCommand(Command, frozen=True, omit_defaults=True):
    """Given only by the back end, to a match that exists."""


class AbortMatch(SupportCommand, frozen=True):
    reason: Reason | None = None


class CancelMatch(SupportCommand, frozen=True):
    """Aborts a match, but only while it is still open."""

    reason: Reason | None = None


class PauseMatch(SupportCommand, frozen=True):
    reason: Reason | None = None


class ResumeMatch(SupportCommand, frozen=True):
    reason: Reason | None = None


class AddTime(SupportCommand, frozen=True):
    to: Annotated[int, Meta(ge=0)]
    seconds: Seconds
    reason: Reason | None = None


class HandOverSeat(SupportCommand, frozen=True):
    """Gives a seat of a running match to another player or to a bot, as it stands."""

    seat: Annotated[int, Meta(ge=0)]
    player: Text | None = None
    bot: Name | None = None
    reason: Reason | None = None

    def __post_init__(self) -> None:
        if (self.player is None) == (self.bot is None):
            raise ValueError("HandOverSeat needs either `player` or `bot`")


class AdjudicateMatch(SupportCommand, frozen=True):
    """Ends a match with these ranks, by seat."""

    ranks: Annotated[tuple[Annotated[int, Meta(ge=1)], ...], Meta(max_length=64)]
    reason: Reason


class VoidMatch(SupportCommand, frozen=True):
    """Takes an ended match out of the ratings and the statistics. It is kept beside the log."""

    reason: Reason


class TimerCommand(Command, frozen=True):
    """Given only by the service, when one of a match's timers falls due."""


class ResolveEffect(TimerCommand, frozen=True):
    pass


class TimeOut(TimerCommand, frozen=True):
    """Applies to every seat whose deadline had passed when it was queued."""


class RestartClocks(TimerCommand, frozen=True):
    """Gives each waiting seat back the time that its clock has run, after an outage."""


class ExpireMatch(TimerCommand, frozen=True):
    """Aborts a match that was left open or idle for too long."""


SUPPORT_COMMANDS = (
    AbortMatch,
    CancelMatch,
    PauseMatch,
    ResumeMatch,
    AddTime,
    HandOverSeat,
    AdjudicateMatch,
    VoidMatch,
)
DRAW_COMMANDS = (OfferDraw, AcceptDraw, DeclineDraw)
COMMON_COMMANDS = (CreateMatch, Observe, Resign, *SUPPORT_COMMANDS)
TIMER_COMMANDS = (ResolveEffect, TimeOut, RestartClocks, ExpireMatch)
