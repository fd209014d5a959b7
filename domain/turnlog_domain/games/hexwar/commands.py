"""What a seat may send. A squad is known by its number in the view."""

from turnlog_domain.games.hexwar.board.hexes import Facing, HexName
from turnlog_domain.kernel import Command, Text
from turnlog_domain.kernel.contract.data import commands_in


class Deploy(Command, frozen=True):
    """Put the lead hex of the squad that has been called here."""

    to: HexName


class UseSkill(Command, frozen=True):
    skill: Text
    target: int


class SelectSquad(Command, frozen=True):
    """Begin the move of a squad that is not engaged."""

    squad: int


class Withdraw(Command, frozen=True):
    """Begin the move of an engaged squad, with a test."""

    squad: int


class Walk(Command, frozen=True):
    to: HexName


class Run(Command, frozen=True):
    to: HexName


class Charge(Command, frozen=True):
    to: HexName
    target: int


class Face(Command, frozen=True):
    """Choose a facing, when the squad could stand on its new hex in more than one way."""

    facing: Facing


class Hold(Command, frozen=True):
    """Stay, instead of moving or of stepping after a melee."""


class Engage(Command, frozen=True):
    """Have a flier engage the enemies that it has stopped beside."""


class CounterCharge(Command, frozen=True):
    pass


class Shoot(Command, frozen=True):
    squad: int
    target: int


class Fight(Command, frozen=True):
    squad: int
    target: int


class StepTo(Command, frozen=True):
    """One point of movement after a melee."""

    to: HexName
    facing: Facing


class Heal(Command, frozen=True):
    """Take the emergency heal."""


class Cast(Command, frozen=True):
    squad: int
    spell: Text
    target: int


class Dispel(Command, frozen=True):
    squad: int


class Decline(Command, frozen=True):
    """Do not engage, counter-charge, heal or dispel."""


class EndPhase(Command, frozen=True):
    pass


COMMANDS = commands_in(globals())
