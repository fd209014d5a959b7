"""What can happen, and how much of it each viewer sees."""

from typing import Literal

from turnlog_domain.games.duel.content.vocabulary import Trigger
from turnlog_domain.games.duel.rules.damage import Affinity
from turnlog_domain.games.duel.state import Action, Bonus, Reason, Who
from turnlog_domain.kernel import CardsDrawn as CardsDrawn
from turnlog_domain.kernel import Event, Reveal, Viewer
from turnlog_domain.kernel.contract import hands


class CardShown(Event, frozen=True):
    """A seat turns up a card that only it knew."""

    seat: int
    card: str

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer != self.seat


class DeckShuffled(hands.DeckShuffled, frozen=True):
    cards: tuple[str, ...] = ()
    ready_deck: str | None = None


class ShieldsLaid(Event, frozen=True):
    """Cards go from the top of the deck to the shields, and nobody sees them."""

    seat: int
    count: int


class TurnBegan(Event, frozen=True):
    seat: int
    turn: int


class TurnEnded(Event, frozen=True):
    seat: int


class TurnCleared(Event, frozen=True):
    """Spells and sprung secrets go to the graveyard; unspent points and brief bonuses lapse."""


class EnergyPlaced(CardShown, frozen=True):
    pass


class EnergyChannelled(Reveal, frozen=True):
    """Cards go from the top of the deck to the energy zone."""

    seat: int
    cards: tuple[str, ...]


class EnergyTapped(Event, frozen=True):
    seat: int
    cards: tuple[str, ...]


class SummonDeclared(CardShown, frozen=True):
    pass


class SpellCast(CardShown, frozen=True):
    target: Who | None


class SecretSet(Event, frozen=True):
    seat: int
    card: str | None = None

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else SecretSet(self.seat)


class EquipmentAttached(CardShown, frozen=True):
    wearer: Who


class TerrainLaid(CardShown, frozen=True):
    replaced: str | None


class AttackDeclared(Event, frozen=True):
    fighter: Who
    target: Who | None


class MoveUsed(Event, frozen=True):
    fighter: Who
    move: str
    cost: int
    target: Who | None


class SecretSprung(CardShown, frozen=True):
    pass


class ReactionPassed(Event, frozen=True):
    seat: int


class ActionResolved(Event, frozen=True):
    """The action takes effect. What it does follows as events of their own."""

    action: Action


class ActionLost(Event, frozen=True):
    action: Action
    cause: Literal["cancelled", "gone"]


class FighterArrived(Event, frozen=True):
    fighter: Who


class FighterStruck(Event, frozen=True):
    """An attack hits a fighter, perhaps for no damage."""

    fighter: Who
    amount: int
    by: Who
    affinity: Affinity


class FighterDamaged(Event, frozen=True):
    """An effect deals damage. `by` is the fighter whose move, passive or equipment it is."""

    fighter: Who
    amount: int
    by: Who | None


class FighterHealed(Event, frozen=True):
    fighter: Who
    amount: int


class FighterRecharged(Event, frozen=True):
    fighter: Who
    amount: int


class FighterDrained(Event, frozen=True):
    fighter: Who
    amount: int


class FighterBoosted(Event, frozen=True):
    fighter: Who
    bonus: Bonus


class FighterDestroyed(Event, frozen=True):
    fighter: Who
    equipment: tuple[str, ...]


class FighterDismissed(Event, frozen=True):
    """It returns to its owner's hand, and its equipment goes to the graveyard."""

    fighter: Who
    equipment: tuple[str, ...]


class CardDiscarded(Reveal, frozen=True):
    seat: int
    card: str


class ShieldsDestroyed(Reveal, frozen=True):
    seat: int
    cards: tuple[str, ...]
    by: Who


class PassiveTriggered(Event, frozen=True):
    """A card's passive acts, on behalf of `seat`."""

    seat: int
    card: str
    trigger: Trigger


class PassivesStopped(Event, frozen=True):
    limit: int


class GameDecided(Event, frozen=True):
    winner: int
    reason: Reason
