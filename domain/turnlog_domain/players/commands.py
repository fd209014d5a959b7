"""What can be asked of a player."""

from typing import Annotated, Any

from msgspec import Meta, structs

from turnlog_domain.kernel import Command, Reward, Text
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.match.commands import Clock, Reason
from turnlog_domain.players.names import tidied

FOREVER = 2**53 - 1
"""The last time that JSON and Redis can both hold exactly."""


class RegisterPlayer(Command, frozen=True):
    """Sent again, it changes the name. The name is kept beside the log, and never in it."""

    name: Annotated[str, Meta(max_length=256)]

    def __post_init__(self) -> None:
        structs.force_setattr(self, "name", tidied(self.name))


class ErasePlayer(Command, frozen=True):
    """Removes the name, the saved lists and the seeks."""


class AboutSeeks(Command, frozen=True, omit_defaults=True):
    game: Text
    pool: Name | None = None
    options: dict[str, Any] | None = None
    seats: Annotated[int, Meta(ge=2)] | None = None
    clock: Clock | None = None


class Seek(AboutSeeks, frozen=True):
    """Asks for opponents. Sent again under a new id, it renews the seek."""

    renew: bool = False
    """Only renew: if there is no such seek, refuse and open none."""
    origin: Text | None = None
    """Shared by players who may be one person, who then answer for each other's no-shows."""


class CancelSeek(AboutSeeks, frozen=True):
    """Cancels each of the game's seeks that has the other fields that are given."""


class SetDeck(Command, frozen=True):
    game: Text
    mode: Text
    cards: Annotated[tuple[Text, ...], Meta(max_length=500)]
    """Their ids."""


class AboutList(Command, frozen=True, omit_defaults=True, kw_only=True):
    game: Text
    name: Annotated[str, Meta(min_length=1, max_length=100)]
    replaces: Annotated[int, Meta(ge=0)] | None = None
    """The list's `version` as the sender knows it, or 0 for a new name. Any other is left alone."""


class SaveList(AboutList, frozen=True, kw_only=True):
    """Keeps a deck or an army beside the log, and never in it. It need not be legal yet."""

    brings: dict[str, Any]
    options: dict[str, Any] | None = None
    """Those of the match that it was built for."""


class DeleteList(AboutList, frozen=True):
    pass


class BanPlayer(Command, frozen=True):
    """The gateway refuses all of the player's tokens, and their seeks close."""

    reason: Reason
    until: Annotated[int, Meta(ge=0, le=FOREVER)] | None = None
    """In epoch milliseconds. Without it, the ban lasts until UnbanPlayer."""


class UnbanPlayer(Command, frozen=True):
    """Ends a ban. The player's tokens work again, unless they have been revoked."""

    reason: Reason | None = None


class RevokeTokens(Command, frozen=True):
    """The gateway refuses every token issued so far to the player, or for their seats."""

    reason: Reason | None = None


class ClaimSeek(Command, frozen=True):
    """This and those below are the matchmaker's. It holds a seek for one match."""

    seek: int
    match: Name


class ConfirmSeek(Command, frozen=True):
    """The match that a seek is held for has been created."""

    match: Name


class ReleaseSeek(Command, frozen=True):
    """The match that a seek is held for will not be created, or has been lost with Redis."""

    match: Name
    again: bool


class SitDown(Command, frozen=True):
    """The player has taken a seat in a match that has this clock."""

    match: Name
    clock: Clock


class SettleMatch(Command, frozen=True, omit_defaults=True):
    """A match has ended."""

    match: Name
    game: Text
    reward: Reward | None = None
    alone: bool = False
    """Whether it had no other named player."""
    stood_up: bool = False
    """Whether the player sat down, and someone else never did."""
    wait_until: int = 0
    """If the player was a no-show, the time before which they will not be paired."""


class RevokeReward(Command, frozen=True):
    """A match has been voided."""

    match: Name


OWN_COMMANDS = (RegisterPlayer, ErasePlayer, Seek, CancelSeek, SetDeck, SaveList, DeleteList)
"""Those that a player may send through the gateway."""
ACCESS_COMMANDS = (BanPlayer, UnbanPlayer, RevokeTokens)
_MATCHMAKERS = (ClaimSeek, ConfirmSeek, ReleaseSeek, SitDown, SettleMatch, RevokeReward)
COMMANDS = (*OWN_COMMANDS, *ACCESS_COMMANDS, *_MATCHMAKERS)
