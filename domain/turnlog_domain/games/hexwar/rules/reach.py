"""Where a squad can get to (H8, H9, H18, H21, H24)."""

import functools
from typing import Literal

from turnlog_domain.games.hexwar.board.areas import Area, area_of, grown
from turnlog_domain.games.hexwar.board.formation import Formation, Poses, any_facing, pose
from turnlog_domain.games.hexwar.rules.contact import foes
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.kernel import Data, known

Hindrance = Literal["enemies", "obstacles", "sea"]


class Way(Data, frozen=True):
    """A means of travel: the hexes that it passes through, and those where it must halt."""

    through: Area
    halts: Area = 0


def footing(state: State, squad: Squad) -> Area:
    """The hexes where the squad could end a move."""
    field = state.field
    ground = field.land | (field.sea if "swimmer" in state.profile(squad).traits else 0)
    return ground & ~area_of(h for each in state.squads if each is not squad for h in each.hexes)


def reach(state: State, squad: Squad, allowance: int, ignoring: Hindrance | None = None) -> Poses:
    """Every new pose that a move can end in. An engaged squad must end clear of its foes.

    `ignoring` one hindrance shows whether it is what stands in the way.
    """
    shape, start = state.formation(squad), pose(known(squad.lead), squad.facing)
    left = area_of(each for foe in foes(state, squad) for each in foe.hexes)
    ways = _ways(state, squad, left, ignoring)
    return _reach(shape, start, allowance, ways, footing(state, squad) & ~grown(left))


def steps(state: State, squad: Squad) -> Poses:
    """The poses one point of movement away, to which an attacker may step (H11)."""
    shape, start = state.formation(squad), pose(known(squad.lead), squad.facing)
    free = footing(state, squad)
    found = _reach(shape, start, 1, (Way(free),), free)
    if not state.rulings.steps_out_of_contact:
        for foe in foes(state, squad):
            found &= beside(state, squad, foe)
    return found


def beside(state: State, squad: Squad, enemy: Squad) -> Poses:
    """The poses in which the squad would touch the enemy."""
    return state.formation(squad).meeting(grown(area_of(enemy.hexes)))


def _ways(state: State, squad: Squad, left: Area, ignoring: Hindrance | None) -> tuple[Way, ...]:
    field, traits = state.field, state.profile(squad).traits
    own = area_of(squad.hexes)
    friends = area_of(h for each in state.on_field(squad.seat) for h in each.hexes) & ~own
    enemies = area_of(h for each in state.on_field(1 - squad.seat) for h in each.hexes)
    if ignoring == "enemies":
        enemies = 0
    ground = field.land
    if "swimmer" in traits or ignoring == "sea":
        ground |= field.sea
    if "climber" in traits:
        ground |= field.climbable
    if "flier" in traits or ignoring == "obstacles":
        ground |= field.obstacles
    if "flier" in traits:
        surface = Way(ground & ~enemies)
    else:
        surface = Way(ground & ~enemies & ~friends, halts=grown(enemies & ~left))
    if "burrower" in traits and not own & field.sea:
        return surface, Way(field.land | field.climbable)
    return (surface,)


@functools.lru_cache(maxsize=256)
def _reach(
    shape: Formation, start: Poses, allowance: int, ways: tuple[Way, ...], ends: Area
) -> Poses:
    found = any_facing(0)
    for way in ways:
        found |= _flood(shape, start, allowance, way)
    return (found & shape.within(ends)) - start


def _flood(shape: Formation, start: Poses, allowance: int, way: Way) -> Poses:
    """Spread from the start a point at a time. A point buys a step, or a sixth of a turn."""
    passable, halted = shape.within(way.through).areas, shape.meeting(way.halts).areas
    facings = [facing for facing, area in enumerate(start.areas) if area or shape.turns]
    seen, frontier = list(start.areas), list(start.areas)
    for _ in range(allowance):
        moving, frontier = frontier, [0] * 6
        for facing in facings:
            turned = moving[facing - 1] | moving[(facing + 1) % 6]
            fresh = (grown(moving[facing]) | turned) & passable[facing] & ~seen[facing]
            seen[facing] |= fresh
            frontier[facing] = fresh & ~halted[facing]
    return Poses(tuple(seen))
