"""What a seat can ask for. Cards go by their names, and fighters by their numbers."""

from turnlog_domain.kernel import Command
from turnlog_domain.kernel.contract.data import commands_in


class PlaceEnergy(Command, frozen=True):
    card: str


class TapEnergy(Command, frozen=True):
    card: str


class TapAllEnergy(Command, frozen=True):
    pass


class Summon(Command, frozen=True):
    card: str


class CastSpell(Command, frozen=True):
    card: str
    target: int | None = None


class SetSecret(Command, frozen=True):
    card: str


class Equip(Command, frozen=True):
    card: str
    target: int


class LayTerrain(Command, frozen=True):
    card: str


class Attack(Command, frozen=True):
    """A normal attack. With no target it is aimed at the shields, or at the seat behind them."""

    fighter: int
    target: int | None = None


class UseMove(Command, frozen=True):
    """A physical or magical move is aimed as an `Attack` is."""

    fighter: int
    move: str
    target: int | None = None


class EndTurn(Command, frozen=True):
    pass


class SpringSecret(Command, frozen=True):
    card: str


class Pass(Command, frozen=True):
    """Spring no secret."""


EnergyCommand = PlaceEnergy | TapEnergy | TapAllEnergy
PlayCommand = Summon | CastSpell | SetSecret | Equip | LayTerrain
FightCommand = Attack | UseMove

COMMANDS = commands_in(globals())
