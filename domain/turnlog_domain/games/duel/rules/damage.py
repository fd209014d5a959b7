"""What an attack deals (D11, D12)."""

from collections.abc import Collection
from typing import Literal

from turnlog_domain.games.duel.content.cards import Style
from turnlog_domain.games.duel.content.vocabulary import Stats

Affinity = Literal["weak", "resists", "neutral"]


def affinity_to(element: str, weak: Collection[str], resists: Collection[str]) -> Affinity:
    if element in weak:
        return "weak"
    return "resists" if element in resists else "neutral"


def damage(
    attacker: Stats,
    defender: Stats,
    style: Style = "physical",
    power: int = 0,
    affinity: Affinity = "neutral",
) -> int:
    """The damage that an attack deals. The defaults describe a normal attack."""
    if style == "magical":
        bonus, guard = attacker["arcane"], defender["wisdom"]
    else:
        bonus, guard = attacker["attack"], defender["defence"]
    if affinity == "weak":
        bonus *= 2
    elif affinity == "resists":
        guard *= 2
    return max(0, power + bonus - guard)
