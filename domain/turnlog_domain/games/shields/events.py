"""What can happen, and how much of it each viewer sees. Pairs are by seat."""

from typing import Literal

from turnlog_domain.games.shields.board import Space
from turnlog_domain.games.shields.state import Outline, Reason
from turnlog_domain.kernel import CardsDrawn as CardsDrawn
from turnlog_domain.kernel import Event, Private, Reveal, Viewer
from turnlog_domain.kernel.contract import hands
from turnlog_domain.kernel.contract.hands import HandKept as HandKept


class SeatPrepared(Event, frozen=True):
    seat: int
    guardian: str
    stones: int
    deck: str | None = None

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else SeatPrepared(self.seat, self.guardian, self.stones)


class DeckShuffled(hands.DeckShuffled, frozen=True):
    cards: tuple[str, ...] = ()


class HandReturned(hands.HandReturned, Reveal, frozen=True):
    """A seat gives its opening hand back, which shows that it held no shield."""


class StoneSpent(Event, frozen=True):
    seat: int


class OrganisingBegan(Event, frozen=True):
    round: int


class CardsTakenBack(Private, frozen=True):
    space: Space


class CardPlaced(Private, frozen=True):
    card: str
    space: Space


class CardDiscarded(Private, frozen=True):
    card: str


class OrganisingFinished(Event, frozen=True):
    seat: int


class StrongholdsShown(Reveal, frozen=True):
    strongholds: tuple[tuple[Outline, ...], ...]


class InitiativeTied(Reveal, frozen=True):
    cards: tuple[str, str]


class InitiativeWon(Reveal, frozen=True):
    """`seat` moves first this round. With no `cards`, that was decided by lot."""

    seat: int
    cards: tuple[str, str] | None


class ShieldTurned(Event, frozen=True):
    seat: int
    space: Space


class ShieldMoved(Event, frozen=True):
    seat: int
    origin: Space
    path: tuple[Space, ...]


class BattleBegan(Event, frozen=True):
    space: Space
    attacker: int
    fallbacks: tuple[Space, ...]


class CreaturePicked(Event, frozen=True):
    """To all but its seat, declining to play a command creature looks like playing one (S14)."""

    seat: int
    card: str | None = None

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else CreaturePicked(self.seat)


class CommandersShown(Reveal, frozen=True):
    cards: tuple[str | None, ...]


class AreaAttackHit(Reveal, frozen=True):
    """`seat` is the one that lost the `cards`."""

    seat: int
    power: int
    cards: tuple[str, ...]


class PairShown(Reveal, frozen=True):
    cards: tuple[str, ...]


class RangedAdded(Reveal, frozen=True):
    seat: int
    card: str


class CardPlayed(Reveal, frozen=True):
    seat: int
    card: str


class CreatureBribed(Event, frozen=True):
    seat: int
    card: str


class SeatPassed(Event, frozen=True):
    seat: int


class MatchUpSettled(Event, frozen=True):
    """`pressures` is what each creature's opponent adds to secondary attacks on it (S18)."""

    by: Literal["strength", "text", "bribe"]
    cards: tuple[str, ...]
    strengths: tuple[int, ...]
    beaten: tuple[bool, ...]
    pressures: tuple[int, ...]


class PrimariesEnded(Event, frozen=True):
    pass


class SecondaryAttacked(Reveal, frozen=True):
    seat: int
    card: str
    target: int
    victim: str
    pressure: int
    killed: bool


class ReservesShown(Reveal, frozen=True):
    cards: tuple[tuple[str, ...], ...]


class BattleResolved(Event, frozen=True):
    space: Space
    totals: tuple[int, ...]
    winner: int


class StackRetreated(Reveal, frozen=True):
    """The loser of a battle retreats, which shows that the space had room for its stack."""

    seat: int
    origin: Space
    space: Space


class StackLost(Reveal, frozen=True):
    """The creatures are discarded, and the shield, if any, is the enemy's trophy (S21)."""

    seat: int
    space: Space
    creatures: tuple[str, ...]
    shield: str | None


class BattleEnded(Event, frozen=True):
    pass


class GuardianAttacked(Event, frozen=True):
    seat: int


class GuardianFaced(Reveal, frozen=True):
    card: str


class GuardianFought(Event, frozen=True):
    card: str
    boost: int
    beaten: bool


class GuardianFell(Event, frozen=True):
    """Here and in GuardianHeld, `seat` is the Guardian's."""

    seat: int
    total: int
    against: int


class GuardianHeld(Event, frozen=True):
    seat: int
    total: int
    against: int
    beaten: tuple[str, ...]


class TerrainPhaseBegan(Event, frozen=True):
    lands: tuple[tuple[Space, ...], ...]


class TerrainRemoved(Event, frozen=True):
    space: Space


class TerrainLaid(Event, frozen=True):
    seat: int
    space: Space
    card: str | None
    face_down: bool

    def seen_by(self, viewer: Viewer) -> Event:
        if self.face_down and viewer != self.seat:
            return TerrainLaid(self.seat, self.space, None, face_down=True)
        return self

    def reveals_to(self, viewer: Viewer) -> bool:
        return not self.face_down


class CreatureGivenUp(Event, frozen=True):
    seat: int
    space: Space
    card: str | None = None

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else CreatureGivenUp(self.seat, self.space)


class RoundEnded(Event, frozen=True):
    round: int


class GameDecided(Event, frozen=True):
    winner: int | None
    reason: Reason
