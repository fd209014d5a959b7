"""What happens to a tournament."""

from typing import Any, Literal

from turnlog_domain.kernel import Data, Event, Viewer
from turnlog_domain.kernel.match.commands import Clock
from turnlog_domain.tournaments.commands import Format, Report


class Terms(Data, frozen=True):
    """What CreateTournament asked for, with the defaults filled in."""

    game: str
    format: Format
    rounds: int | None
    best_of: int
    options: dict[str, Any]
    clock: Clock
    pool: str | None
    title: str | None
    starts_at: int | None
    sit_ms: int
    fixed_seats: bool
    """True in a game that has collections, where nobody may bring cards that they do not own."""


class Standing(Data, frozen=True):
    player: str
    rank: int
    points: int | float
    buchholz: int | float
    sonneborn_berger: int | float
    withdrawn: bool


class TournamentCreated(Event, frozen=True, omit_defaults=True):
    terms: Terms
    commitment: str
    secret: str = ""

    def seen_by(self, viewer: Viewer) -> Event:
        return TournamentCreated(self.terms, self.commitment)


class PlayerEntered(Event, frozen=True):
    player: str


class PlayerWithdrawn(Event, frozen=True):
    player: str
    reason: Literal["asked", "absent"]


class TournamentStarted(Event, frozen=True):
    draw: tuple[str, ...]


class RoundPaired(Event, frozen=True):
    round: int
    pairings: tuple[tuple[str, ...], ...]
    """By board: two players, or one who has a bye. A knockout's bracket may have empty boards."""


class MatchScheduled(Event, frozen=True):
    """Nobody sees this, so nobody can take the match's id before the match exists."""

    board: int
    match: str

    def seen_by(self, viewer: Viewer) -> None:
        return None


class MatchOpened(Event, frozen=True):
    """The match exists, and its players' time to sit down starts."""

    round: int
    board: int
    match: str
    players: tuple[str, ...]
    at: int


class RoundOpened(Event, frozen=True):
    """The view now has this round's pairings."""

    round: int


class ResultRecorded(Event, frozen=True):
    """It comes again for a match that is voided later, or whose log is lost."""

    match: str
    report: Report


class PairingAwarded(Event, frozen=True):
    """By an adjudication, or because a player withdrew from a series."""

    round: int
    board: int
    halves: tuple[int, int]
    reason: str


class TournamentPaused(Event, frozen=True):
    reason: str | None


class TournamentResumed(Event, frozen=True):
    reason: str | None


class TournamentEnded(Event, frozen=True):
    status: Literal["finished", "aborted"]
    reason: str | None
    secret: str


class StandingsDeclared(Event, frozen=True):
    """When the tournament finishes, and after each later correction."""

    standings: tuple[tuple[str, int, int], ...]
    """Best first, each player with their rank and their half points."""
