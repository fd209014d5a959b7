"""The numbers of each kind of attack, from the profiles of its two sides (H27)."""

from turnlog_domain.games.hexwar.content.profiles import Blast, Charm, Profile, Weapon, boost
from turnlog_domain.games.hexwar.rules.sequence import Attack
from turnlog_domain.kernel import Data, known

COVER_SAVE = 4
FOREST_SAVE = 5


class Combatant(Data, frozen=True, cache_hash=True):
    """The facts about a squad that decide the dice of an attack by it or on it."""

    profile: Profile
    charms: tuple[Charm, ...] = ()
    in_forest: bool = False


def shot(shooter: Combatant, target: Combatant, pieces: int, *, covered: bool = False) -> Attack:
    """The attack that so many pieces make by shooting (H14, H20, H22)."""
    weapon = known(shooter.profile.shot)
    return _blow(
        pieces * weapon.attacks,
        weapon,
        target,
        boost(shooter.charms, "might"),
        hit=_hit(weapon, shooter, hindered=shooter.in_forest),
        cover=COVER_SAVE if covered else None,
        forest=FOREST_SAVE if target.in_forest else None,
        shield=target.profile.shield,
    )


def melee(attacker: Combatant, target: Combatant, pieces: int, *, with_lead: bool) -> Attack:
    """The attack of so many pieces in melee (H15, H22). A captain is in the lead hex (H28)."""
    profile = attacker.profile
    dice = pieces * profile.melee.attacks
    if with_lead and profile.captain:
        dice += profile.captain.attacks - profile.melee.attacks
    hit = _hit(profile.melee, attacker, hindered=attacker.in_forest and profile.bulky)
    return _blow(dice, profile.melee, target, boost(attacker.charms, "might"), hit=hit)


def charge(attacker: Combatant, target: Combatant, pieces: int) -> Attack:
    """H10: the charge dice and a single melee die for each piece, with no roll to hit."""
    profile = attacker.profile
    dice = pieces * (profile.charge + 1)
    return _blow(dice, profile.melee, target, boost(attacker.charms, "might"))


def blast(effect: Blast, target: Combatant) -> Attack:
    """The attack that a harmful spell or skill makes (H30)."""
    return _blow(effect.dice, effect, target, 0)


def _hit(weapon: Weapon, wielder: Combatant, *, hindered: bool) -> int | None:
    return None if weapon.hit is None else weapon.hit + hindered - boost(wielder.charms, "hit")


def _blow(
    dice: int, force: Weapon | Blast, target: Combatant, might: int, **earlier: int | None
) -> Attack:
    """Add the pierce, wound and ward stages, which end every attack, to its `earlier` ones."""
    profile = target.profile
    return Attack(
        dice,
        **earlier,
        pierce=None if profile.armour is None else profile.armour - force.piercing,
        wound=profile.toughness + boost(target.charms, "toughness") - force.might - might,
        ward=profile.ward,
        damage=force.damage,
    )
