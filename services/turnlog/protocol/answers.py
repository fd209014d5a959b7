"""The `data` that answers each query."""

from typing import Any

from msgspec import Struct

from turnlog_domain.kernel import Clock
from turnlog_domain.matches.messages import MatchResult
from turnlog_projections.matches import Summary
from turnlog_projections.ratings import Rating
from turnlog_projections.stats import GameStats
from turnlog_projections.tournaments import TournamentSummary


class GameInfo(Struct):
    name: str
    summary: str
    seats: list[int]
    rules: int
    bots: list[str]
    packs: list[str]
    """The operator's packs, which CreateMatch may name."""
    options: dict[str, Any]
    """A JSON Schema for `options`."""
    seat: dict[str, Any]
    """A JSON Schema for what a seat may bring."""
    ready: dict[str, list[str]]
    """For each field of a seat, the ready-made values that it may name."""
    clocks: list[Clock]
    """A few clocks to offer. The first is the usual one."""


class Games(Struct):
    games: list[GameInfo]


class MatchPage(Struct):
    matches: list[Summary]
    next: str | None


class TournamentPage(Struct):
    tournaments: list[TournamentSummary]
    next: str | None


class ViewAt(Struct):
    version: int
    view: Any


class Turns(Struct):
    """Who was to act after one commit, and by when."""

    version: int
    waiting: tuple[int, ...]
    deadlines: tuple[int | None, ...]


class EventPage(Struct, omit_defaults=True):
    game: str
    players: tuple[str | None, ...]
    events: Any
    """As a spectator sees them, each with its commit's `version`."""
    until: int
    """The last version that the page covers."""
    turns: list[Turns] | None = None


class Ratings(Struct):
    ratings: list[Rating]
    next: str | None = None


class Stats(Struct):
    games: list[GameStats]


class LogPage(Struct):
    """Written out one to a line, the pages' `lines` are the exported log."""

    lines: list[Any]
    next: int | None
    voided: bool = False


class TournamentLogPage(Struct):
    """A tournament's export is these pages' `lines`, and then the export of each of `matches`."""

    lines: list[Any]
    next: int | None
    matches: list[str]
    """Empty on every page but the last."""


class MatchChange(Struct, omit_defaults=True):
    match: str | None
    version: int
    head: str
    player: str | None = None
    voided: bool = False


class Names(Struct):
    names: dict[str, str]
    """Of those players who have one."""


class ChangePage(Struct):
    changes: list[MatchChange]
    next: str


class ListedResult(MatchResult, frozen=True):
    voided: bool = False


class ResultPage(Struct):
    results: list[ListedResult]
    next: str


class VoidPage(Struct):
    matches: list[str]
    next: str


class Projected(Struct):
    value: Any
    version: int
    """Of the projection that gave it."""
    ready: bool
    """False while a new projection is still catching up."""
