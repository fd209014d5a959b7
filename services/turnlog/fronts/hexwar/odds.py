"""`turnlog odds`: the exact distribution of an attack's damage."""

from pathlib import Path
from typing import Literal

import msgspec
from rich.console import Console

from turnlog import catalog
from turnlog.errors import TurnlogError
from turnlog.fronts.front import plain
from turnlog.fronts.hexwar.chart import chart
from turnlog_domain.games.hexwar.content.pack import HexwarContent
from turnlog_domain.games.hexwar.content.profiles import Profile
from turnlog_domain.games.hexwar.rules import attacks
from turnlog_domain.games.hexwar.rules.attacks import COVER_SAVE, FOREST_SAVE, Combatant
from turnlog_domain.games.hexwar.rules.odds import MAX_DICE, Odds, chance, odds_of
from turnlog_domain.games.hexwar.rules.sequence import Attack
from turnlog_domain.kernel import ready_name, unknown
from turnlog_domain.kernel.contract.prose import counted

HIGHEST_NEED = 12
MAX_DAMAGE = 100

Kind = Literal["shot", "melee", "charge"]


def odds(
    *,
    dice: int | None = None,
    hit: int | None = None,
    shield: int | None = None,
    pierce: int | None = None,
    wound: int | None = None,
    ward: int | None = None,
    damage: int | None = None,
    attacker: str | None = None,
    target: str | None = None,
    attack: Kind | None = None,
    pieces: int | None = None,
    cover: bool = False,
    forest: bool = False,
    from_forest: bool = False,
    pack: Path | None = None,
    json: bool = False,
) -> int:
    """Give the exact odds of a hexwar attack, from its numbers or from two profiles.

    A step that is left out is skipped. A 1 always fails a test, and a 6 always passes.

    Parameters
    ----------
    dice
        How many dice the attack starts with, at most 1000.
    hit
        The face that hits.
    shield
        The face on which the target's shields cancel a hit.
    pierce
        The face that pierces the target's armour.
    wound
        The face that passes the damage roll.
    ward
        The face on which the target's ward cancels a die.
    damage
        What each die that comes through deals; 1 if left out.
    attacker
        The attacker's profile, instead of the numbers above.
    target
        The target's profile.
    attack
        How the attacker attacks; its shot if it has one, or else melee.
    pieces
        How many of the attacker's pieces take part; all if left out.
    cover
        The target is behind half cover.
    forest
        The target is in forest.
    from_forest
        The attacker's profile is in forest.
    pack
        A content pack to take the profiles from, instead of the shipped one.
    json
        Print `mean` and the whole `distribution` as JSON, instead of a chart.
    """
    needs = {"hit": hit, "shield": shield, "pierce": pierce, "wound": wound, "ward": ward}
    counter = None
    if attacker is None and target is None:
        _refuse(
            "needs --attacker and --target",
            attack=attack,
            pieces=pieces,
            pack=pack,
            from_forest=from_forest or None,
        )
        described = _by_numbers(dice, needs, damage, cover=cover, forest=forest)
    elif attacker is None or target is None:
        raise TurnlogError("--attacker and --target go together")
    else:
        _refuse(
            "cannot go with profiles, which give the numbers", dice=dice, damage=damage, **needs
        )
        content = catalog.pack_from(catalog.game_named("hexwar"), pack)
        assert isinstance(content, HexwarContent)
        one = Combatant(_profile(content, "attacker", attacker), in_forest=from_forest)
        other = Combatant(_profile(content, "target", target), in_forest=forest)
        described = _by_profiles(one, other, attack, pieces, cover=cover)
        counter = other.profile.counter_charge if attack == "charge" else None
    found = odds_of(described, counter)
    if json:
        print(_as_json(described, counter, found))
    else:
        Console().print(plain(_in_words(described, counter), "bold"), chart(found))
    return 0


def _refuse(cause: str, **flags: object) -> None:
    for name, value in flags.items():
        if value is not None:
            raise TurnlogError(f"--{name.replace('_', '-')} {cause}")


def _check(flag: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise TurnlogError(f"--{flag} is {value}, but must be from {least} to {most}")


def _by_numbers(
    dice: int | None, needs: dict[str, int | None], damage: int | None, *, cover: bool, forest: bool
) -> Attack:
    if dice is None:
        raise TurnlogError("give --dice, or --attacker and --target")
    _check("dice", dice, 0, MAX_DICE)
    _check("damage", damage, 1, MAX_DAMAGE)
    for flag, need in needs.items():
        _check(flag, need, 1, HIGHEST_NEED)
    terrain = {"cover": COVER_SAVE if cover else None, "forest": FOREST_SAVE if forest else None}
    return Attack(dice, **needs, **terrain, damage=damage or 1)


def _profile(content: HexwarContent, flag: str, name: str) -> Profile:
    if found := ready_name(name, content.profiles):
        return content.profiles[found]
    raise TurnlogError(f"--{flag}: {unknown('profile', name, content.profiles)}")


def _by_profiles(
    attacker: Combatant, target: Combatant, kind: Kind | None, pieces: int | None, *, cover: bool
) -> Attack:
    profile = attacker.profile
    _check("pieces", pieces, 1, profile.pieces)
    pieces = pieces or profile.pieces
    kind = kind or ("shot" if profile.shot else "melee")
    if kind == "shot":
        if profile.shot is None:
            raise TurnlogError(f"--attack: {profile.name!r} has nothing to shoot with")
        return attacks.shot(attacker, target, pieces, covered=cover)
    _refuse("protects against shots only", cover=cover or None, forest=target.in_forest or None)
    if kind == "charge":
        return attacks.charge(attacker, target, pieces)
    return attacks.melee(attacker, target, pieces, with_lead=True)


def _in_words(attack: Attack, counter: int | None) -> str:
    stages = [f"{stage} {need}+" for stage, need in attack.stages()]
    numbers = ", ".join([counted(attack.dice, "die", "dice"), *stages, f"damage {attack.damage}"])
    stopped = f" A counter-charge stops it on {counter}+." if counter else ""
    return f"{numbers}: each die has a chance of {chance(attack)}.{stopped}"


def _as_json(attack: Attack, counter: int | None, found: Odds) -> str:
    report = {
        "dice": attack.dice,
        "stages": dict(attack.stages()),
        "damage": attack.damage,
        "counter_charge": counter,
        "chance": str(chance(attack)),
        "mean": float(found.mean),
        "distribution": {damage: weight / found.total for damage, weight in found.weights.items()},
    }
    return msgspec.json.encode(report).decode()
