"""What a seat can ask for. Groups and soldiers go by the ids in the view."""

from turnlog_domain.games.clans.board import Building, Cell
from turnlog_domain.games.clans.content.shape import Kind
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.contract.data import commands_in


class MoveGroup(Command, frozen=True):
    """Move by the shortest way. An unknown tile is revealed, and an enemy's starts a battle."""

    group: int
    to: Cell


class TakeGold(Command, frozen=True):
    group: int


class FoundMine(Command, frozen=True):
    group: int


class Build(Command, frozen=True):
    cell: Cell
    building: Building


class Upgrade(Command, frozen=True):
    cell: Cell


class Recruit(Command, frozen=True):
    barracks: Cell
    soldier: Kind


class EndPhase(Command, frozen=True):
    pass


class Strike(Command, frozen=True):
    target: int


class Guard(Command, frozen=True):
    pass


class Heal(Command, frozen=True):
    target: int


class UseDefaultTactic(Command, frozen=True):
    """Leave the seat's choices to the default tactic for the rest of this battle."""


class PressOn(Command, frozen=True):
    pass


class Retreat(Command, frozen=True):
    pass


COMMANDS = commands_in(globals())
