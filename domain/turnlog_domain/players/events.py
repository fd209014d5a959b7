"""What happens to a player. No event holds their name, or anything of a saved list but its game."""

from typing import Any, Literal

from turnlog_domain.kernel import Data, Event, Reward, Starter
from turnlog_domain.kernel.match.commands import Clock


class Terms(Data, frozen=True):
    """The match that a seek asks for, with every default filled in. Only equal terms are paired."""

    game: str
    pool: str | None
    options: dict[str, Any]
    seats: int
    clock: Clock | None


class PlayerNamed(Event, frozen=True):
    pass


class PlayerErased(Event, frozen=True):
    pass


class PlayerBanned(Event, frozen=True):
    reason: str
    until: int | None


class PlayerUnbanned(Event, frozen=True):
    reason: str | None


class TokensRevoked(Event, frozen=True):
    at: int
    reason: str | None


class SeekOpened(Event, frozen=True):
    seek: int
    """No other seek of this player has had this number."""
    terms: Terms
    since: int
    until: int


class SeekRenewed(Event, frozen=True):
    """It goes into the player's notes. Only older logs hold it."""

    seek: int
    until: int


class SeekClaimed(Event, frozen=True):
    seek: int
    match: str


class SeekClosed(Event, frozen=True):
    seek: int
    reason: Literal["cancelled", "lapsed", "paired", "released", "playing"]


class MatchFound(Event, frozen=True):
    match: str
    terms: Terms
    since: int


class MatchLeft(Event, frozen=True):
    match: str


class CollectionStarted(Event, frozen=True):
    game: str
    starter: Starter


class DeckChanged(Event, frozen=True):
    game: str
    mode: str
    cards: tuple[str, ...]


class ListSaved(Event, frozen=True):
    game: str


class ListDeleted(Event, frozen=True):
    game: str


class RewardGranted(Event, frozen=True):
    game: str
    match: str
    reward: Reward
    alone: bool
    at: int


class RewardRevoked(Event, frozen=True):
    """If the match's reward has yet to come, it never will."""

    match: str
