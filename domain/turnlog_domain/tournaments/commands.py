"""What can be asked of a tournament."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from turnlog_domain.kernel import Command, Data, Text
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.log.records import Hash
from turnlog_domain.kernel.match.commands import Clock, Reason, Seconds

Format = Literal["swiss", "round_robin", "knockout"]
Index = Annotated[int, Meta(ge=0)]
Halves = Annotated[int, Meta(ge=0, le=2)]
"""Half points: 2 for a win, and 1 for a draw."""


class CreateTournament(Command, frozen=True, omit_defaults=True):
    game: Text
    format: Format
    rounds: Annotated[int, Meta(ge=1, le=30)] | None = None
    """For a Swiss, and for no other format."""
    best_of: Annotated[int, Meta(ge=1, le=9)] = 1
    options: dict[str, Any] | None = None
    clock: Clock | None = None
    """By default the game's usual clock, so that no match can hold a round up for ever."""
    pool: Name | None = None
    title: Annotated[str, Meta(min_length=1, max_length=128)] | None = None
    starts_at: Annotated[int, Meta(ge=1, lt=2**52)] | None = None
    """In epoch milliseconds. Without it, the tournament waits for StartTournament."""
    sit_seconds: Seconds | None = None
    """How long a player has to sit down at each match. By default, the service's setting."""

    def __post_init__(self) -> None:
        if (self.format == "swiss") != (self.rounds is not None):
            raise ValueError("A Swiss needs `rounds`, and no other format takes it")


class EnterTournament(Command, frozen=True):
    player: Text


class WithdrawFromTournament(Command, frozen=True):
    """A match that the player has been given still counts. They are given no other."""

    player: Text


class StartTournament(Command, frozen=True):
    """Closes the entries, and makes the draw."""


class PauseTournament(Command, frozen=True, omit_defaults=True):
    """The present round goes on, but the next is not paired until ResumeTournament."""

    reason: Reason | None = None


class ResumeTournament(Command, frozen=True, omit_defaults=True):
    reason: Reason | None = None


class AbortTournament(Command, frozen=True, omit_defaults=True):
    """Its unfinished matches are aborted too."""

    reason: Reason | None = None


class AdjudicatePairing(Command, frozen=True):
    """Sets a player's result in one round, and so their opponent's, whatever their matches say."""

    round: Annotated[int, Meta(ge=1)]
    player: Text
    result: Literal["win", "draw", "loss"]
    reason: Reason


class Report(Data, frozen=True, omit_defaults=True):
    """How a match ended, as far as a tournament cares. Each pair is by seat."""

    head: Hash | None
    """The match's last. None if its log was lost."""
    halves: tuple[Halves, Halves] = (0, 0)
    absent: tuple[bool, bool] = (False, False)
    replay: bool = False
    """Whether the service is to blame that it was not played."""
    voided: bool = False


class PairRound(Command, frozen=True):
    """Gives a Swiss round's opponents. Only the matchmaker sends this and the commands below."""

    version: int
    """The tournament's version from which the pairs were worked out."""
    pairs: tuple[Annotated[tuple[Index, ...], Meta(min_length=1, max_length=2)], ...]
    """Players by their place in the draw, and one alone for a bye. Empty if no pairing exists."""


class OpenMatches(Command, frozen=True):
    """The matches from `first` up to `upto`, in the order of their scheduling, now exist."""

    first: Index
    upto: Index


class RecordResult(Command, frozen=True):
    match: Name
    report: Report


class RecordLostLog(Command, frozen=True):
    """From a recovery. The match's result stands, but the log that ended with it has been lost."""

    match: Name


OWN_COMMANDS = (EnterTournament, WithdrawFromTournament)
"""Those that a player may send for themselves through the gateway."""
SUPPORT_COMMANDS = (PauseTournament, ResumeTournament, AbortTournament, AdjudicatePairing)
SENDERS_COMMANDS = (CreateTournament, StartTournament, *OWN_COMMANDS, *SUPPORT_COMMANDS)
MATCHMAKERS_COMMANDS = (PairRound, OpenMatches, RecordResult, RecordLostLog)
COMMANDS = (*SENDERS_COMMANDS, *MATCHMAKERS_COMMANDS)
