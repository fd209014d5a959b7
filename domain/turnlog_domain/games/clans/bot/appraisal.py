"""How well a clan stands, for the bots: its points (C23), plus what it is likely to gain."""

import functools
import math
from collections.abc import Sequence

from turnlog_domain.games.clans.board import NEIGHBOURS, SIZE, Cell, distance
from turnlog_domain.games.clans.bot.forecast import Force, Forecast
from turnlog_domain.games.clans.content.shape import RECRUITS
from turnlog_domain.games.clans.rules.estate import Estate
from turnlog_domain.games.clans.state import State

LONG_RUN = 12
"""Turns further off than this are not counted on."""
MINE_TURN = 0.4
FOUNDATION = 0.85
"""Enough that a clan whose buildings are cheap does not spend its soldiers' gold on idle ones."""
ROOM = 0.6
"""The worth of a place in a Barracks or a seat in an Inn, if a soldier will soon fill it."""
RECRUITS_IN_SIGHT = 4
UNLOCKED = 1.5
"""The worth of each type of soldier that the clan may recruit."""
STRENGTH = 0.5
CONQUEST = 100.0
"""More than an army can lose by having to start its march afresh, towards the next rival."""
WORKING_GOLD = 12
WORKING_COIN = 0.35
"""Added for each of the first coins, which have better uses than scoring."""
REVEAL = 0.8
FRESH_TEAM = 0.3
TOWARDS_FOG = 0.1
TOWARDS_RIVAL = 0.7
MARCH = 0.08
ALARM = 7
"""An enemy squad this close to the fortress calls the army back."""
WARNING = 5
"""How many turns ahead a clan looks for squads that could reach its fortress."""
PERIL = 25.0
FAR = 2 * SIZE
"""More than the distance between any two cells."""


def lead(state: State, ahead: Forecast, seat: int, haste: float = TOWARDS_RIVAL) -> float:
    """The clan's lead over its rivals, leaving out their gold and teams, which it cannot affect.

    `haste` is the cost of each tile between its foremost team and a rival that no road leads to.
    """
    if seat in ahead.out:
        return -CONQUEST
    seats = len(state.clans)
    others = [(seat + offset) % seats for offset in range(1, seats)]
    rivals = [other for other in others if other not in ahead.out]
    turns = turns_ahead(state, seat)
    total = _holdings(state, ahead, seat, turns) + _purse(state, ahead.gold[seat], turns)
    total -= sum(_holdings(state, ahead, rival, turns) for rival in rivals) / len(others)
    total += CONQUEST * (len(others) - len(rivals))
    # A fortress that is about to fall stays the goal, or taking it would forfeit the march to it.
    if goals := [state.clans[other].fortress for other in others if other not in state.out]:
        goal = _nearest(state, seat, goals)
        total += _exploration(state, ahead, seat, goal, haste) + _march(state, ahead, seat, goal)
    return total - _peril(state, ahead, seat)


def _nearest(state: State, seat: int, goals: Sequence[Cell]) -> Cell:
    """The fortress nearest to home and, of two, the one that its groups have made for."""
    home, cells = state.clans[seat].fortress, [group.cell for group in state.groups_of(seat)]
    return min(goals, key=lambda at: (distance(home, at), sum(distance(c, at) for c in cells)))


def _peril(state: State, ahead: Forecast, seat: int) -> float:
    """The cost of having fewer defenders in reach of the fortress than there are attackers."""
    home, steps = state.clans[seat].fortress, state.content.numbers.steps
    roads = _roads(frozenset(state.tiles), home)
    attack, defence = [0.0] * WARNING, [0.0] * WARNING
    for force in ahead.forces.values():
        if force.team or force.seat in ahead.out:
            continue
        if force.seat == seat:
            side, first = defence, math.ceil(roads.get(force.cell, FAR) / steps)
        else:
            # A rival may yet open a shorter road, and it moves before this clan does again.
            side, first = attack, max(0, math.ceil(distance(home, force.cell) / steps) - 1)
        for turn in range(first, WARNING):
            side[turn] = math.hypot(side[turn], force.strength)
    return PERIL * sum(
        (1 - defence[turn] / attack[turn]) / (1 + turn)
        for turn in range(WARNING)
        if attack[turn] > defence[turn]
    )


def _holdings(state: State, ahead: Forecast, seat: int, turns: int) -> float:
    points, estate = state.content.pack.points, Estate(ahead.tiles, seat)
    squads = _forces(ahead, seat, team=False)
    soldiers = sum(squad.size for squad in squads)
    wanted = soldiers + RECRUITS_IN_SIGHT
    return (
        estate.count("mine") * (points.mine + MINE_TURN * turns)
        + estate.building_levels * points.building_level
        + estate.count("foundation") * FOUNDATION
        + (min(wanted, estate.room("barracks")) + min(wanted, estate.room("inn"))) * ROOM
        + sum(map(estate.unlocks, RECRUITS)) * UNLOCKED
        + soldiers * points.soldier
        + sum(squad.strength for squad in squads) * STRENGTH
    )


def _purse(state: State, gold: int, turns: int) -> float:
    working = min(gold, WORKING_GOLD) * WORKING_COIN * turns / LONG_RUN
    return gold / state.content.pack.points.gold_per_point + working


def _exploration(state: State, ahead: Forecast, seat: int, goal: Cell, haste: float) -> float:
    """Teams make for the fog, and the foremost one opens a road to the rival."""
    clan, cells = state.clans[seat], [team.cell for team in _forces(ahead, seat, team=True)]
    total = REVEAL * clan.reveals
    total += FRESH_TEAM * sum(not team.took_gold for team in state.teams(seat))
    for cell in cells:
        fog = next((near for near in _by_distance(cell) if near not in state.tiles), cell)
        total += TOWARDS_FOG * (FAR - distance(cell, fog))
    if clan.fortress not in _roads(frozenset(state.tiles), goal):
        total -= haste * min(math.dist(cell, goal) for cell in (clan.fortress, *cells))
    return total


def _march(state: State, ahead: Forecast, seat: int, goal: Cell) -> float:
    """Squads make for the rival's fortress, or for an enemy squad that threatens their own."""
    home, par = state.clans[seat].fortress, FAR
    enemies = [
        force.cell
        for force in ahead.forces.values()
        if not force.team and force.seat != seat and force.seat not in ahead.out
    ]
    if intruders := [cell for cell in enemies if distance(home, cell) <= ALARM]:
        # With no credit for being near it, destroying the intruder is never a step back.
        goal, par = min(intruders, key=lambda cell: distance(home, cell)), 0
    roads = _roads(frozenset(state.tiles), goal)
    return MARCH * sum(
        squad.size * (par - roads.get(squad.cell, distance(squad.cell, goal) + ALARM))
        for squad in _forces(ahead, seat, team=False)
    )


def _forces(ahead: Forecast, seat: int, team: bool) -> list[Force]:
    return [force for force in ahead.forces.values() if force.seat == seat and force.team == team]


def turns_ahead(state: State, seat: int) -> int:
    """Those that the clan has yet to begin, so that ending a turn does not change their number."""
    turns, seats = state.options.turns, len(state.clans)
    waits = (seat - state.first) % seats > (state.to_move - state.first) % seats
    return LONG_RUN if turns is None else min(LONG_RUN, turns - state.turn + waits)


@functools.lru_cache(maxsize=64)
def _roads(revealed: frozenset[Cell], goal: Cell) -> dict[Cell, int]:
    """The steps to the goal from each tile that revealed ones connect with it."""
    steps, queue = {goal: 0}, [goal]
    for cell in queue:
        for near in NEIGHBOURS[cell]:
            if near in revealed and near not in steps:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


@functools.cache
def _by_distance(cell: Cell) -> list[Cell]:
    return sorted(NEIGHBOURS, key=lambda other: distance(cell, other))
