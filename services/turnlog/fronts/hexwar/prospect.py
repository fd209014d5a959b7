"""What an attack is likely to do, worked out from a view before the attack is made."""

import functools
from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import NamedTuple

from turnlog.fronts.hexwar.sequel import sequel
from turnlog_domain.games.hexwar import commands
from turnlog_domain.games.hexwar.board.hexes import gap
from turnlog_domain.games.hexwar.board.terrain import field_of
from turnlog_domain.games.hexwar.rules import attacks
from turnlog_domain.games.hexwar.rules.attacks import Combatant
from turnlog_domain.games.hexwar.rules.contact import Post
from turnlog_domain.games.hexwar.rules.odds import odds_of
from turnlog_domain.games.hexwar.rules.sequence import Attack
from turnlog_domain.games.hexwar.rules.shooting import aim
from turnlog_domain.games.hexwar.view import SquadView, View
from turnlog_domain.kernel import Command, known


def shot(view: View, squad: SquadView, target: SquadView) -> tuple[Attack, ...]:
    """The volley of the pieces with a clear line, and that of those who shoot into cover."""
    sides = _combatant(view, squad), _combatant(view, target)
    field, limit = field_of(view.map), known(sides[0].profile.shot).range
    lines = [(aim(field, post.hexes, target.hexes, limit), post.pieces) for post in _posts(squad)]
    return tuple(
        attacks.shot(*sides, pieces, covered=sight == "covered")
        for sight in ("clear", "covered")
        if (pieces := sum(count for line, count in lines if line == sight))
    )


def melee(view: View, squad: SquadView, target: SquadView) -> Attack:
    sides = _combatant(view, squad), _combatant(view, target)
    reach = sides[0].profile.melee.range
    near = [post for post in _posts(squad) if gap(post.hexes, target.hexes) <= reach]
    with_lead = any(squad.lead in post.hexes for post in near)
    return attacks.melee(*sides, sum(post.pieces for post in near), with_lead=with_lead)


class Prospect(NamedTuple):
    mean: float
    percent: int
    """The chance of any damage."""

    def __str__(self) -> str:
        return f"{self.mean:.1f} damage on average, {self.percent}% to deal any"


def of_shot(view: View, squad: int, target: int) -> Prospect:
    return _prospect(*shot(view, view.squads[squad], view.squads[target]))


def of_melee(view: View, squad: int, target: int) -> Prospect:
    return _prospect(melee(view, view.squads[squad], view.squads[target]))


def of_charge(view: View, squad: int, target: int) -> Prospect:
    """For one piece, since how many strike depends on the facing, which is chosen later."""
    charger, charged = _combatant(view, view.squads[squad]), _combatant(view, view.squads[target])
    return _prospect(attacks.charge(charger, charged, 1), counter=charged.profile.counter_charge)


def preview(command: Command, view: View) -> dict[str, str]:
    """The chance of any damage, on the target. A squad that is to move has it on all in reach."""
    match command:
        case commands.Shoot(squad, target):
            found = {target: of_shot(view, squad, target)}
        case commands.Fight(squad, target):
            found = {target: of_melee(view, squad, target)}
        case commands.Charge(_, target):
            found = {target: of_charge(view, known(view.task).squad, target)}
        case commands.SelectSquad(squad):
            later = sequel(command, view)
            targets = {each.target for each in later if isinstance(each, commands.Charge)}
            found = {target: of_charge(view, squad, target) for target in targets}
        case _:
            found = {}
    return {f"squad:{target}": f"{each.percent}%" for target, each in found.items()}


@functools.lru_cache(maxsize=1024)
def _prospect(*volleys: Attack, counter: int | None = None) -> Prospect:
    """`counter` is the test by which the target of a charge may stop it."""
    odds = [odds_of(each, counter) for each in volleys]
    mean = sum(each.mean for each in odds)
    nothing = prod(Fraction(each.weights.get(0, 0), each.total) for each in odds)
    return Prospect(float(mean), min(99, round(100 * (1 - nothing))) if nothing else 100)


def _combatant(view: View, squad: SquadView) -> Combatant:
    in_forest = field_of(view.map).in_forest(squad.hexes)
    return Combatant(view.profiles[squad.profile].profile, squad.charms, in_forest)


def _posts(squad: SquadView) -> Iterator[Post]:
    if len(squad.stacks) == 1:
        yield Post(squad.hexes, squad.stacks[0])
    else:
        yield from map(Post, zip(squad.hexes), squad.stacks)
