"""What one squad can hope to do to another, in points. Only the bots use these estimates."""

import functools

from msgspec import Struct

from turnlog_domain.games.hexwar import attacks
from turnlog_domain.games.hexwar.attacks import Combatant
from turnlog_domain.games.hexwar.hexes import Hex, gap
from turnlog_domain.games.hexwar.odds import chance
from turnlog_domain.games.hexwar.profiles import Blast, Profile, Spell
from turnlog_domain.games.hexwar.sequence import Attack
from turnlog_domain.games.hexwar.shooting import aim
from turnlog_domain.games.hexwar.terrain import Field

LATER = 0.5
"""What a blow is worth when it must wait for the next turn."""
APPROACH = 0.35
"""What a blow is worth when the squad must still walk up to deal it."""
CAST_CHANCE = 0.5


class Stance(Struct, frozen=True, cache_hash=True):
    """A squad as an estimate sees it. The last three say what it may still do this turn."""

    combatant: Combatant
    hexes: tuple[Hex, ...]
    pieces: int
    move: int
    blasts: tuple[Spell, ...]
    shoots: bool
    fights: bool
    casts: bool


class Prospect(Struct, frozen=True):
    """`melee` is for squads that touch, and `shot` counts only while neither is engaged."""

    touches: bool
    melee: float
    shot: float
    spell: float
    approach: float


@functools.lru_cache(maxsize=1024)
def per_health(profile: Profile) -> float:
    return profile.cost / sum(profile.next_health(left + 1) for left in range(profile.pieces))


def charge_worth(attacker: Stance, target: Stance) -> float:
    pieces = _in_reach(attacker, target, 1)
    worth = _worth(attacks.charge(attacker.combatant, target.combatant, pieces), target)
    counter = target.combatant.profile.counter_charge
    return worth * (counter - 1) / 6 if counter else worth


@functools.lru_cache(maxsize=1 << 15)
def prospect(field: Field, own: Stance, enemy: Stance) -> Prospect:
    distance, profile = gap(own.hexes, enemy.hexes), own.combatant.profile
    blow, volley, covered_volley = _rates(own.combatant, enemy.combatant)
    melee = shot = spell = 0.0
    if distance == 1:
        melee = blow * _in_reach(own, enemy, profile.melee.range)
        if own.fights:
            reply = _rates(enemy.combatant, own.combatant)[0]
            melee -= reply * _in_reach(enemy, own, enemy.combatant.profile.melee.range) * LATER
        else:
            melee *= LATER
    # The further a squad is from where its best weapon tells, the less that weapon is worth.
    approach = blow * min(own.pieces, 2 * profile.stack) * _fading(distance - 1, own.move)
    if weapon := profile.shot:
        approach = max(approach, volley * own.pieces * _fading(distance - weapon.range, own.move))
        if distance <= weapon.range:
            for each in own.hexes:
                line = aim(field, (each,), enemy.hexes, weapon.range)
                shot += {"clear": volley, "covered": covered_volley, "blocked": 0}[line]
            shot *= own.pieces / len(own.hexes) * (1 if own.shoots else LATER)
    for each_spell in own.blasts:
        assert isinstance(each_spell.effect, Blast)
        worth = CAST_CHANCE * _worth(attacks.blast(each_spell.effect, enemy.combatant), enemy)
        approach = max(approach, worth * _fading(distance - each_spell.range, own.move))
        if distance <= each_spell.range:
            spell = max(spell, worth * (1 if own.casts else LATER))
    return Prospect(distance == 1, melee, shot, spell, APPROACH * approach)


def _fading(shortfall: int, move: int) -> float:
    return 1 / (1 + max(shortfall, 0) / (2 * move))


def _in_reach(own: Stance, enemy: Stance, reach: int) -> int:
    if len(own.hexes) == 1 or own.pieces == 1:
        return own.pieces
    near = sum([gap((each,), enemy.hexes) <= reach for each in own.hexes])
    return min(own.pieces, near * own.combatant.profile.stack)


def _worth(attack: Attack, target: Stance) -> float:
    return _mean(attack) * per_health(target.combatant.profile)


@functools.lru_cache(maxsize=4096)
def _mean(attack: Attack) -> float:
    return attack.dice * attack.damage * float(chance(attack))


@functools.lru_cache(maxsize=4096)
def _rates(own: Combatant, enemy: Combatant) -> tuple[float, float, float]:
    """The points that one piece takes in melee, with a shot, and with a shot into half cover."""
    price = per_health(enemy.profile)
    blow = _mean(attacks.melee(own, enemy, 1, with_lead=False)) * price
    if own.profile.shot is None:
        return blow, 0, 0
    clear, covered = (attacks.shot(own, enemy, 1, covered=each) for each in (False, True))
    return blow, _mean(clear) * price, _mean(covered) * price
