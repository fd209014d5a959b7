"""What can be asked of a player."""

import unicodedata
from typing import Annotated, Any

from msgspec import Meta, structs

from turnlog_domain.kernel import Command, Reward, Text
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.match.commands import Clock

MAX_NAME = 40
_JOINERS = "\u200c\u200d"
"""Some scripts and emoji need these. Every other invisible character is dropped from a name."""


class RegisterPlayer(Command, frozen=True):
    """Sent again, it changes the name. The name is kept beside the log, and never in it."""

    name: Annotated[str, Meta(max_length=256)]

    def __post_init__(self) -> None:
        spaced = " ".join(self.name.split())
        shown = (c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf"))
        name = " ".join(unicodedata.normalize("NFC", "".join(shown)).split()).strip(f"{_JOINERS} ")
        if not 1 <= len(name) <= MAX_NAME:
            raise ValueError(f"`name` must have 1 to {MAX_NAME} visible characters")
        structs.force_setattr(self, "name", name)


class ErasePlayer(Command, frozen=True):
    """Removes the name and the seeks."""


class Seek(Command, frozen=True, omit_defaults=True):
    """Asks for opponents. Sent again under a new id, it renews the seek."""

    game: Text
    pool: Name | None = None
    options: dict[str, Any] | None = None
    seats: Annotated[int, Meta(ge=2, le=4)] | None = None
    clock: Clock | None = None


class CancelSeek(Seek, frozen=True):
    """Cancels each of the game's seeks that has the other fields that are given."""


class SetDeck(Command, frozen=True):
    game: Text
    mode: Text
    cards: Annotated[tuple[Text, ...], Meta(max_length=500)]
    """Their ids."""


class ClaimSeek(Command, frozen=True):
    """This and those below are the matchmaker's. It holds a seek for one match."""

    seek: int
    match: Name


class ConfirmSeek(Command, frozen=True):
    """The match that a seek is held for has been created."""

    match: Name


class ReleaseSeek(Command, frozen=True):
    """The match that a seek is held for will not be created."""

    match: Name
    again: bool


class SettleMatch(Command, frozen=True, omit_defaults=True):
    """A match has ended."""

    match: Name
    game: Text
    reward: Reward | None = None
    alone: bool = False
    """Whether it had no other named player."""
    stood_up: bool = False
    """Whether the player sat down, and someone else never did."""


class RevokeReward(Command, frozen=True):
    """A match has been voided."""

    match: Name


OWN_COMMANDS = (RegisterPlayer, ErasePlayer, Seek, CancelSeek, SetDeck)
"""Those that a player may send through the gateway."""
COMMANDS = (*OWN_COMMANDS, ClaimSeek, ConfirmSeek, ReleaseSeek, SettleMatch, RevokeReward)
