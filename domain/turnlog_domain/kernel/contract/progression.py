"""What a game declares if its players keep a collection of cards that grows as they play."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from turnlog_domain.kernel.contract.data import Data
from turnlog_domain.kernel.contract.dice import Dice
from turnlog_domain.kernel.contract.outcome import Outcome

S = TypeVar("S")

OwnedCard = dict[str, Any]
"""A card as plain data, with an `id` that no other in its collection has."""


class Starter(Data, frozen=True):
    """The cards and decks that a new player owns."""

    cards: tuple[OwnedCard, ...]
    decks: dict[str, tuple[str, ...]]
    """For each mode, the ids of its deck's cards. A deck keeps that size."""


class Reward(Data, frozen=True):
    """What a match adds to a player's experience and collection."""

    experience: int
    cards: tuple[OwnedCard, ...] = ()


class Progression(ABC, Generic[S]):
    """How players collect cards and gain levels. `content` is the pack. Instances hold nothing."""

    @abstractmethod
    def starter(self, content: Any) -> Starter:
        """What a new player owns."""

    @abstractmethod
    def thresholds(self, content: Any) -> Sequence[int]:
        """The experience that each level after the first takes."""

    @abstractmethod
    def bot_matches_a_day(self, content: Any) -> int:
        """How many matches may earn a reward in 24 hours, of those that one person could stage.

        Such a match has no other named player, or has a guest whom pairing did not choose.
        """

    @abstractmethod
    def mode(self, options: Any) -> str:
        """Which of a player's decks a match with these options takes."""

    @abstractmethod
    def brings(self, deck: Sequence[OwnedCard] | None, level: int) -> dict[str, Any]:
        """What a player's seat brings. One who has not registered has no deck, and level 1."""

    def facing(self, collections: Sequence[Any], brought: Any) -> Any:
        """What an open seat with no collection is dealt from, when other seats play with theirs.

        The arguments and the answer are of the game's `seat_type`.
        """
        return brought

    @abstractmethod
    def reward(
        self, state: S, outcome: Outcome, seat: int, brought: Any, dice: Dice
    ) -> Reward | None:
        """What a seat has earned by a match that has a result. The kernel gives the cards ids.

        `outcome.winners` has the seats that won, alone or as a team.
        """
