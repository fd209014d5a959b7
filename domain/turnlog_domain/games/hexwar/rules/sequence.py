"""The stages of an attack (H14, H15). Play rolls an `Attack`, and `odds` reckons the same one."""

from collections.abc import Iterator
from typing import Literal

from turnlog_domain.kernel import Data, Dice

SIDES = 6

Stage = Literal["hit", "cover", "forest", "shield", "pierce", "wound", "ward"]

SAVES: tuple[Stage, ...] = ("cover", "forest", "shield", "ward")
"""The target rolls these, and a pass cancels a die. At the other stages a pass keeps one."""


def lowest_pass(need: int) -> int:
    """The lowest face that passes a test: a 1 always fails, and a 6 always passes."""
    return min(max(need, 2), SIDES)


def lets_through(stage: Stage, need: int, face: int) -> bool:
    return (face >= need) != (stage in SAVES)


class Roll(Data, frozen=True):
    """One stage as it fell, and how many dice were still in the attack after it."""

    stage: Stage
    need: int
    faces: tuple[int, ...]
    left: int


class Attack(Data, frozen=True):
    """What each stage needs, with its modifiers counted in. A stage without a number is skipped."""

    dice: int
    hit: int | None = None
    cover: int | None = None
    forest: int | None = None
    shield: int | None = None
    pierce: int | None = None
    wound: int | None = None
    ward: int | None = None
    damage: int = 1

    def stages(self) -> Iterator[tuple[Stage, int]]:
        """In the order that they are rolled, each with its lowest passing face."""
        needs: dict[Stage, int | None] = {
            "hit": self.hit,
            "cover": self.cover,
            "forest": self.forest,
            "shield": self.shield,
            "pierce": self.pierce,
            "wound": self.wound,
            "ward": self.ward,
        }
        return ((stage, lowest_pass(need)) for stage, need in needs.items() if need is not None)

    def roll(self, dice: Dice) -> tuple[tuple[Roll, ...], int]:
        """The stages that had dice to roll, and the damage dealt."""
        rolls = []
        alive = [True] * self.dice
        for stage, need in self.stages():
            if not any(alive):
                break
            # Ward dice pair off with all the damage dice, so the failed ones keep their places.
            if stage != "ward" or self.wound is None:
                alive = [True] * sum(alive)
            faces = tuple([dice.roll(SIDES) for _ in alive])
            pairs = zip(alive, faces, strict=True)
            alive = [lives and lets_through(stage, need, face) for lives, face in pairs]
            rolls.append(Roll(stage, need, faces, sum(alive)))
        return tuple(rolls), sum(alive) * self.damage
