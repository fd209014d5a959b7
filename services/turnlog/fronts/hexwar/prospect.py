"""What an attack is likely to do, worked out from a view before the attack is made."""

import functools
from collections.abc import Iterator
from fractions import Fraction
from math import prod

from turnlog_domain.games.hexwar.board.hexes import gap
from turnlog_domain.games.hexwar.board.terrain import field_of
from turnlog_domain.games.hexwar.rules import attacks
from turnlog_domain.games.hexwar.rules.attacks import Combatant
from turnlog_domain.games.hexwar.rules.contact import Post
from turnlog_domain.games.hexwar.rules.odds import odds_of
from turnlog_domain.games.hexwar.rules.sequence import Attack
from turnlog_domain.games.hexwar.rules.shooting import aim
from turnlog_domain.games.hexwar.view import SquadView, View
from turnlog_domain.kernel import known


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


def charge_by_one_piece(view: View, squad: SquadView, target: SquadView) -> Attack:
    """How many pieces strike depends on the facing, which is chosen later."""
    return attacks.charge(_combatant(view, squad), _combatant(view, target), 1)


@functools.lru_cache(maxsize=1024)
def in_words(*volleys: Attack, counter: int | None = None) -> str:
    """`counter` is the test by which the target of a charge may stop it."""
    odds = [odds_of(each, counter) for each in volleys]
    mean = sum(each.mean for each in odds)
    nothing = prod(Fraction(each.weights.get(0, 0), each.total) for each in odds)
    percent = min(99, round(100 * (1 - nothing))) if nothing else 100
    return f"{float(mean):.1f} damage on average, {percent}% to deal any"


def _combatant(view: View, squad: SquadView) -> Combatant:
    in_forest = field_of(view.map).in_forest(squad.hexes)
    return Combatant(view.profiles[squad.profile].profile, squad.charms, in_forest)


def _posts(squad: SquadView) -> Iterator[Post]:
    if len(squad.stacks) == 1:
        yield Post(squad.hexes, squad.stacks[0])
    else:
        yield from map(Post, zip(squad.hexes), squad.stacks)
