"""The state of a duel. Cards go by their names, so that no id can give a hidden one away."""

from typing import Literal

import msgspec

from turnlog_domain.games.duel.content.pack import DuelContent
from turnlog_domain.games.duel.content.vocabulary import Occasion, Stat
from turnlog_domain.games.duel.rules.payment import Purse
from turnlog_domain.games.duel.versions import VERSIONS, Rulings
from turnlog_domain.kernel import Data, Record

SEATS = (0, 1)
SHIELDS = 5

Reason = Literal["direct_attack", "empty_deck"]


class Who(Data, frozen=True):
    """Names a fighter, even once it has left the field."""

    id: int
    seat: int
    card: str


class Bonus(Data, frozen=True):
    stat: Stat
    amount: int
    this_turn: bool


class Fighter(Record):
    """A monster or a hero on the field. Its stats follow from the whole field: see `stats`."""

    id: int
    seat: int
    card: str
    wounds: int = 0
    eg_used: int = 0
    tapped: bool = False
    equipment: tuple[str, ...] = ()
    bonuses: tuple[Bonus, ...] = ()

    @property
    def who(self) -> Who:
        return Who(self.id, self.seat, self.card)


class Action(Data, frozen=True):
    """Something declared and paid for, which a secret may answer before it resolves (D17)."""

    kind: Occasion
    seat: int
    card: str
    actor: Who | None = None
    target: Who | None = None
    move: str | None = None


class Player(Record):
    """A seat's zones. The hand and the secrets are kept sorted, so their order tells nothing."""

    deck: list[str] = msgspec.field(default_factory=list)
    shields: list[str] = msgspec.field(default_factory=list)
    hand: list[str] = msgspec.field(default_factory=list)
    energy: list[str] = msgspec.field(default_factory=list)
    """The untapped part of the energy zone."""
    tapped: list[str] = msgspec.field(default_factory=list)
    field: list[Fighter] = msgspec.field(default_factory=list)
    spells: list[str] = msgspec.field(default_factory=list)
    secrets: list[str] = msgspec.field(default_factory=list)
    """The secrets that are still face down."""
    sprung: list[str] = msgspec.field(default_factory=list)
    terrain: str | None = None
    graveyard: list[str] = msgspec.field(default_factory=list)

    deck_name: str | None = None
    fielded: list[str] = msgspec.field(default_factory=list)
    """Each card that it has played face up, once, for statistics."""


class Verdict(Data, frozen=True):
    winner: int
    reason: Reason


class State(Record):
    content: DuelContent
    rules: int
    players: list[Player]
    turn: int = 0
    to_move: int = 0
    energy_placed: bool = False
    paid_for: list[str] = msgspec.field(default_factory=list)
    """The cards played this turn, secrets included, all of which the energy must cover (D7)."""
    arrivals: int = 0
    """How many fighters have arrived, which numbers the next."""
    pending: list[Action] = msgspec.field(default_factory=list)
    """Each answers the one before it, and the last resolves first."""
    answerable: bool = False
    """Whether the last pending action has yet to be let pass."""
    verdict: Verdict | None = None
    kernel: int = 1
    """The match's `Setup.kernel`, which says how the deal reads a list."""

    @property
    def rulings(self) -> Rulings:
        return VERSIONS[self.rules]

    def fighters(self) -> list[Fighter]:
        """The whole field, with the side of the seat to move first."""
        return self.players[self.to_move].field + self.players[1 - self.to_move].field

    def find(self, number: int | None) -> Fighter | None:
        for fighter in self.fighters():
            if fighter.id == number:
                return fighter
        return None

    def who(self, number: int | None) -> Who | None:
        fighter = self.find(number)
        return fighter.who if fighter else None

    def has_gone(self, who: Who | None) -> bool:
        return who is not None and self.find(who.id) is None

    def purse(self) -> Purse:
        """The energy that the seat to move has tapped this turn, and what it has paid for."""
        content, tapped = self.content, self.players[self.to_move].tapped
        energy = [content.values[name] for name in tapped]
        return Purse(energy, [content.costs[name] for name in self.paid_for])
