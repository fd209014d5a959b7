"""What is printed for each profile, spell and skill: its data, and that data in English."""

from collections.abc import Iterator

from turnlog_domain.games.hexwar.content import profiles
from turnlog_domain.kernel import Data
from turnlog_domain.kernel.contract.prose import counted


class ProfileFace(Data, frozen=True):
    profile: profiles.Profile
    cost: int
    text: str


class SpellFace(Data, frozen=True):
    spell: profiles.Spell
    text: str


class SkillFace(Data, frozen=True):
    skill: profiles.Skill
    text: str


def profile_face(profile: profiles.Profile) -> ProfileFace:
    return ProfileFace(profile, profile.cost, " ".join(_sentences(profile)))


def spell_face(spell: profiles.Spell) -> SpellFace:
    return SpellFace(spell, f"Cast on {spell.number}+, range {spell.range}: {_does(spell.effect)}.")


def skill_face(skill: profiles.Skill) -> SkillFace:
    return SkillFace(skill, f"For {counted(skill.cost, 'command point')}: {_does(skill.effect)}.")


def _sentences(profile: profiles.Profile) -> Iterator[str]:
    yield f"{', '.join((profile.role, *profile.traits)).capitalize()}."
    body = _listed(
        ("Move {}", profile.move),
        ("health {}", profile.health),
        ("toughness {}", profile.toughness),
        ("armour {}", profile.armour),
        ("shield {}+", profile.shield),
        ("ward {}+", profile.ward),
        ("morale {}+", profile.morale),
        ("charge {}", profile.charge),
        ("counter-charge {}+", profile.counter_charge),
        ("emergency heal {}", profile.emergency_heal),
        ("dispels within {}", profile.dispel),
        ("command points +{}", profile.command_points),
    )
    yield f"{body}."
    yield f"Melee: {_weapon(profile.melee)}."
    if profile.shot:
        yield f"Shot: {_weapon(profile.shot)}."
    if captain := profile.captain:
        yield f"{captain.name}: health {captain.health}, {counted(captain.attacks, 'attack')}."
    if profile.spells:
        yield f"Casts {', '.join(profile.spells)}."


def _weapon(weapon: profiles.Weapon) -> str:
    aim = f"at {weapon.hit}+" if weapon.hit else "always hitting"
    reach = f", range {weapon.range}" if weapon.range > 1 else ""
    return f"{counted(weapon.attacks, 'die', 'dice')} {aim}{reach}, {_force(weapon)}"


def _force(blow: profiles.Weapon | profiles.Blast) -> str:
    return _listed(
        ("piercing {}", blow.piercing), ("might {}", blow.might), ("damage {}", blow.damage)
    )


def _listed(*numbers: tuple[str, int | None]) -> str:
    return ", ".join(words.format(number) for words, number in numbers if number)


def _does(effect: profiles.Effect) -> str:
    match effect:
        case profiles.Blast():
            return f"an enemy takes {counted(effect.dice, 'hit')}, {_force(effect)}"
        case profiles.Mend():
            return f"a friend's wounded piece regains {effect.health} health"
        case profiles.Boost():
            whom = "an enemy" if profiles.is_hostile(effect) else "a friend"
            return f"{whom} has {effect.by:+} {effect.stat} for {counted(effect.turns, 'turn')}"
