"""What a seat can ask for. Cards go by their names."""

from turnlog_domain.games.shields.board import Space
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.contract.data import commands_in


class KeepHand(Command, frozen=True):
    pass


class Redraw(Command, frozen=True):
    pass


class TakeBack(Command, frozen=True):
    """Return everything in one stronghold to the hand."""

    space: Space


class PlaceCard(Command, frozen=True):
    card: str
    space: Space


class DiscardCard(Command, frozen=True):
    card: str


class FinishOrganising(Command, frozen=True):
    pass


class MoveShield(Command, frozen=True):
    """`path` lists the spaces entered. With none, the shield is turned where it stands."""

    origin: Space
    path: tuple[Space, ...]


class AttackGuardian(Command, frozen=True):
    pass


class PickCreature(Command, frozen=True):
    """The secret choice of a command creature, or of the creature for a primary match-up."""

    card: str


class AddRanged(Command, frozen=True):
    card: str


class PlayCard(Command, frozen=True):
    """A bribe, a spell or an item."""

    card: str


class AttackSecondary(Command, frozen=True):
    """`target` is a place in the enemy's battle line, counted from 0."""

    card: str
    target: int


class Retreat(Command, frozen=True):
    space: Space


class SpendStone(Command, frozen=True):
    pass


class LayTerrain(Command, frozen=True):
    card: str
    space: Space
    face_down: bool = False


class GiveUpCreature(Command, frozen=True):
    card: str
    space: Space


class Pass(Command, frozen=True):
    pass


COMMANDS = commands_in(globals())
