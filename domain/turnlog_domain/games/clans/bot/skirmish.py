"""For `search`: a battle fought blow by blow, with average dice and the default tactic (C29)."""

import functools
import math
from typing import NamedTuple

from turnlog_domain.games.clans.bot.forecast import average_blow, usual_damage
from turnlog_domain.games.clans.content.shape import Kind
from turnlog_domain.games.clans.rules.battle import ROUNDS
from turnlog_domain.games.clans.state import State

QUICKNESS = 1.3
"""How much more a soldier's damage is worth for each point of initiative over a warrior's."""
MAX_QUICKNESS = 2
"""More points than this, either way, make no further difference."""


class Combatant(NamedTuple):
    kind: Kind
    hp: float
    max_hp: int
    initiative: int
    blow: float
    menace: float
    """Its usual damage, weighted by how early in a round it is dealt."""
    acted: bool
    """Whether it has had its action in the round that is being fought."""


Side = tuple[Combatant, ...]


def combatant(
    state: State, seat: int, kind: Kind, hp: int, max_hp: int, acted: bool = False
) -> Combatant:
    printed = state.content.pack.soldiers
    initiative = printed[kind].initiative
    edge = max(-MAX_QUICKNESS, min(MAX_QUICKNESS, initiative - printed["warrior"].initiative))
    menace = usual_damage(state, seat, kind) * QUICKNESS**edge
    return Combatant(kind, hp, max_hp, initiative, average_blow(state, seat, kind), menace, acted)


def strength(side: Side) -> float:
    return math.sqrt(sum(each.hp for each in side) * sum(each.menace for each in side))


@functools.lru_cache(maxsize=1024)
def survivors(attackers: Side, defenders: Side, rage: int, splash: int) -> tuple[Side, Side]:
    """What is left of the attackers and of the defenders. Nobody guards, heals or retreats."""
    everyone = defenders + attackers
    hp = [each.hp for each in everyone]
    defending, attacking = list(range(len(defenders))), list(range(len(defenders), len(hp)))
    order = sorted(defending + attacking, key=lambda at: -everyone[at].initiative)
    for at in [at for at in order if not everyone[at].acted] + order * (ROUNDS - 1):
        actor, enemies = everyone[at], attacking if at < len(defenders) else defending
        if hp[at] <= 0 or not enemies:
            continue
        screen = [other for other in enemies if everyone[other].kind == "warrior"]
        target = min(
            enemies if actor.kind == "crossbowman" else screen or enemies, key=hp.__getitem__
        )
        hp[target] -= actor.blow
        if actor.kind == "berserker" and 2 * hp[at] <= actor.max_hp:
            hp[target] -= rage
        if actor.kind == "engineer":
            for other in set(enemies) - {target}:
                hp[other] -= splash
        enemies[:] = [other for other in enemies if hp[other] > 0]
    after = [each._replace(hp=left, acted=False) for each, left in zip(everyone, hp, strict=True)]
    return tuple(after[at] for at in attacking), tuple(after[at] for at in defending)
