"""Tasks: each records how far one squad has got with its deployment, move, melee or spell."""

from typing import Literal

from turnlog_domain.games.hexwar.board.hexes import Facing, Hex
from turnlog_domain.kernel import Data

Gait = Literal["deploy", "walk", "run", "charge", "step"]


class Deploying(Data, frozen=True, tag=True):
    squad: int
    depth: int
    """The rows of its zone."""


class Moving(Data, frozen=True, tag=True):
    squad: int
    allowance: int


class Turning(Data, frozen=True, tag=True):
    """The squad has its new hex but no facing yet, so it still stands where it was."""

    squad: int
    gait: Gait
    to: Hex
    facings: tuple[Facing, ...]
    target: int | None = None


class Landing(Data, frozen=True, tag=True):
    squad: int


class Charging(Data, frozen=True, tag=True):
    squad: int
    target: int


class Fighting(Data, frozen=True, tag=True):
    """The squad has attacked, and its target is about to strike back."""

    squad: int
    target: int


class Stepping(Data, frozen=True, tag=True):
    squad: int


class Casting(Data, frozen=True, tag=True):
    squad: int
    spell: str
    target: int
    total: int


Task = Deploying | Moving | Turning | Landing | Charging | Fighting | Stepping | Casting


class Dying(Data, frozen=True):
    """A squad that is wiped out unless it heals. This interrupts any task (H17)."""

    squad: int
    left_over: int
