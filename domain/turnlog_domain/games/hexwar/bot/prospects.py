"""What one squad can hope to do to another, in points. Only the bots use these estimates."""

import functools
from typing import NamedTuple

from msgspec import Struct

from turnlog_domain.games.hexwar.board.hexes import Hex, gap
from turnlog_domain.games.hexwar.board.terrain import Field, Sight
from turnlog_domain.games.hexwar.content.profiles import Blast, Profile
from turnlog_domain.games.hexwar.rules import attacks
from turnlog_domain.games.hexwar.rules.attacks import Combatant
from turnlog_domain.games.hexwar.rules.odds import chance
from turnlog_domain.games.hexwar.rules.sequence import Attack
from turnlog_domain.games.hexwar.rules.shooting import aim
from turnlog_domain.games.hexwar.state import TurnPhase

LATER = 0.3
"""What a blow is worth when it must wait for the next turn."""
THREAT = 0.25
"""What a blow is worth when the enemy is within a walk."""
APPROACH = 0.35
"""What a blow is worth when the squad must still march up to deal it."""
STRIKE_BACK = 0.3
"""How much the enemy's reply counts: some of it will be dead by then."""
CAST_CHANCE = 0.5

RangedBlast = tuple[int, Blast]
"""The range of a harmful spell, and its effect."""


class Stance(Struct, frozen=True, cache_hash=True):
    """The facts about a squad that an estimate depends on. It is hashable, so estimates cache."""

    combatant: Combatant
    hexes: tuple[Hex, ...]
    pieces: int
    move: int
    blasts: tuple[RangedBlast, ...]
    engaged: bool
    phases: tuple[TurnPhase, ...]
    """The phases in which it may still act this turn."""


class Prospect(NamedTuple):
    blow: float
    """The worth of a shot and a melee attack: both if it is engaged, or else the better one."""
    spell: float
    approach: float


NOTHING = Prospect(0, 0, 0)


class Rates(Struct, frozen=True):
    """The points that one piece takes in melee, and with a shot along each kind of line."""

    blow: float
    shot: dict[Sight, float]


@functools.lru_cache(maxsize=1024)
def per_health(profile: Profile) -> float:
    return profile.cost / sum(profile.next_health(left + 1) for left in range(profile.pieces))


def charge_worth(attacker: Stance, target: Stance) -> float:
    pieces = _in_reach(attacker, target, 1)
    worth = _worth(attacks.charge(attacker.combatant, target.combatant, pieces), target)
    counter = target.combatant.profile.counter_charge
    return worth * (counter - 1) / 6 if counter else worth


@functools.lru_cache(maxsize=1024)
def outlook(field: Field, own: Stance, enemies: tuple[Stance, ...]) -> Prospect:
    """The best blow, the best spell and the best approach, each against any of the enemies."""
    prospects = [_prospect(field, own, enemy) for enemy in enemies]
    return Prospect(*map(max, zip(NOTHING, *prospects, strict=True)))


@functools.lru_cache(maxsize=1 << 14)
def _prospect(field: Field, own: Stance, enemy: Stance) -> Prospect:
    distance, profile = gap(own.hexes, enemy.hexes), own.combatant.profile
    rates = _rates(own.combatant, enemy.combatant)
    # Each weapon's range, and what it takes when all goes well.
    onset = _capped(rates.blow * min(own.pieces, 2 * profile.stack), enemy)
    weapons = [(1, onset)]
    if own.engaged:
        blow = _exchange(own, enemy) if distance <= profile.melee.range else 0
    else:
        blow = THREAT * onset if distance <= own.move + 1 else 0
        if 1 < distance <= profile.melee.range:
            blow = max(blow, _exchange(own, enemy))
    if profile.shot:
        weapons.append((profile.shot.range, _capped(rates.shot["clear"] * own.pieces, enemy)))
        if distance <= profile.shot.range:
            lines = [aim(field, (each,), enemy.hexes, profile.shot.range) for each in own.hexes]
            volley = sum([rates.shot[line] for line in lines]) * own.pieces / len(lines)
            shot = _capped(volley, enemy) * (1 if "shooting" in own.phases else LATER)
            blow = blow + shot if own.engaged else max(blow, shot)
    spell = 0.0
    for reach, blast in own.blasts:
        worth = CAST_CHANCE * _worth(attacks.blast(blast, enemy.combatant), enemy)
        weapons.append((reach, worth))
        if distance <= reach:
            spell = max(spell, worth * (1 if "magic" in own.phases else LATER))
    approach = max([worth * _fading(distance - reach, own.move) for reach, worth in weapons])
    return Prospect(blow, spell, APPROACH * approach)


def _exchange(own: Stance, enemy: Stance) -> float:
    """A melee attack, less the strike back if it is made this turn."""
    if "melee" in own.phases:
        return max(0, _blows(own, enemy) - STRIKE_BACK * _blows(enemy, own))
    return LATER * _blows(own, enemy)


def _blows(own: Stance, enemy: Stance) -> float:
    pieces = _in_reach(own, enemy, own.combatant.profile.melee.range)
    return _capped(_rates(own.combatant, enemy.combatant).blow * pieces, enemy)


def _capped(worth: float, target: Stance) -> float:
    return min(worth, target.combatant.profile.worth(target.pieces))


def _fading(shortfall: int, move: int) -> float:
    return 1 / (1 + max(shortfall, 0) / (2 * move))


def _in_reach(own: Stance, enemy: Stance, reach: int) -> int:
    if len(own.hexes) == 1 or own.pieces == 1:
        return own.pieces
    near = sum([gap((each,), enemy.hexes) <= reach for each in own.hexes])
    return min(own.pieces, near * own.combatant.profile.stack)


def _worth(attack: Attack, target: Stance) -> float:
    return _capped(_mean(attack) * per_health(target.combatant.profile), target)


@functools.lru_cache(maxsize=4096)
def _mean(attack: Attack) -> float:
    return attack.dice * attack.damage * float(chance(attack))


@functools.lru_cache(maxsize=4096)
def _rates(own: Combatant, enemy: Combatant) -> Rates:
    price = per_health(enemy.profile)
    shot: dict[Sight, float] = {"blocked": 0}
    if own.profile.shot:
        shot["clear"] = _mean(attacks.shot(own, enemy, 1)) * price
        shot["covered"] = _mean(attacks.shot(own, enemy, 1, covered=True)) * price
    return Rates(_mean(attacks.melee(own, enemy, 1, with_lead=False)) * price, shot)
