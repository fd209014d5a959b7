"""For `search`: the battles, recruits and income of the next turns."""

import math

from turnlog_domain.games.clans.board import distance
from turnlog_domain.games.clans.bot import appraisal
from turnlog_domain.games.clans.bot.forecast import Force, Forecast
from turnlog_domain.games.clans.bot.skirmish import Side, combatant, strength, survivors
from turnlog_domain.games.clans.content.shape import RECRUITS, Kind
from turnlog_domain.games.clans.rules import factions, turn
from turnlog_domain.games.clans.rules.estate import ROOM, Estate
from turnlog_domain.games.clans.state import Battle, Group, State

MASS = 0.5
"""The worth of strength that stands in few squads, since each squad fights alone (C19)."""
MUSTER = 0.7
"""The same, for the squads as they will be after `MUSTER_TURNS` more turns of recruiting."""
MUSTER_TURNS = 3
MINE = 8.0
"""This and the next are added to the appraisal's worth of a mine, and of a reveal."""
REVEAL = 2.0
STEP = 1.0
"""The worth of a step that a team has left, since it may reveal another tile."""
LEVEL = -1.15
"""Takes back most of a building's points, so that it is bought only for what it does."""
HASTE = 0.3
"""Each soldier beyond the garrison urges the teams to stop prospecting and open a road."""
GARRISON = 3
MAX_SPARE = 5


class Foresight(Forecast):
    """A forecast that fights its battles out, so that it knows what striking first is worth."""

    __slots__ = ("_numbers", "sides")

    def __init__(self, state: State) -> None:
        self._numbers = state.content.numbers
        self.sides = {number: _side(state, group) for number, group in state.groups.items()}
        super().__init__(state)

    def survivors(self, attackers: Side, defenders: Side) -> tuple[Side, Side]:
        return survivors(attackers, defenders, self._numbers.rage, self._numbers.splash)

    def _strength(self, state: State, group: Group) -> float:
        return strength(self.sides[group.id])

    def _fight(self, battle: Battle) -> None:
        forces, sides, attacker = self.forces, self.sides, battle.attacker
        defenders = [number for number, force in forces.items() if force.cell == battle.cell]
        for defender in sorted(defenders, key=lambda number: number != battle.defender):
            sides[attacker], sides[defender] = self.survivors(sides[attacker], sides[defender])
            for number in (attacker, defender):
                if left := sides[number]:
                    forces[number] = forces[number]._replace(
                        size=len(left), strength=strength(left)
                    )
                else:
                    del forces[number]
            if defender in forces:
                return
        forces[attacker] = forces[attacker]._replace(cell=battle.cell)


def lead(state: State, seat: int) -> float:
    """The appraisal's lead, plus the clan's growth, less what its rivals' next attacks cost it."""
    ahead = Foresight(state)
    own: dict[int, Force] = {}
    enemies: dict[int, Force] = {}
    for number, force in ahead.forces.items():
        if not force.team and force.seat not in ahead.out:
            (own if force.seat == seat else enemies)[number] = force
    spare = min(max(0, sum(squad.size for squad in own.values()) - GARRISON), MAX_SPARE)
    total = appraisal.lead(state, ahead, seat, appraisal.TOWARDS_RIVAL + HASTE * spare)
    total += MASS * (_mass(own) - _mass(enemies)) + MUSTER * _muster(state, ahead, seat, own)
    total += _growth(state, ahead, seat)
    for number, squad in own.items():
        attacks = [
            _loss(ahead, _reinforced(state, ahead, other), ahead.sides[number])
            for other, enemy in enemies.items()
            if distance(enemy.cell, squad.cell) <= state.content.numbers.steps
        ]
        total -= max(attacks, default=0)
    return total


def _growth(state: State, ahead: Foresight, seat: int) -> float:
    """Until the last turns, what brings gold for soldiers counts for more than its points."""
    mines = [tile.owner for tile in ahead.tiles.values() if tile.kind == "mine"]
    worth = (
        MINE * (2 * mines.count(seat) - len(mines))
        + REVEAL * state.clans[seat].reveals
        + STEP * sum(team.steps for team in state.teams(seat))
        + LEVEL * Estate(ahead.tiles, seat).building_levels
    )
    return worth * appraisal.turns_ahead(state, seat) / appraisal.LONG_RUN


def _mass(squads: dict[int, Force]) -> float:
    return math.hypot(*(squad.strength for squad in squads.values()))


def _loss(ahead: Foresight, attackers: Side, defenders: Side) -> float:
    """How much more the defenders would lose than the attackers, or 0 if attacking does not pay."""
    attacking, defending = map(strength, ahead.survivors(attackers, defenders))
    return max(0, strength(defenders) - defending - (strength(attackers) - attacking))


def _reinforced(state: State, ahead: Foresight, number: int) -> Side:
    """A rival may recruit before it attacks (C17)."""
    group, squad = state.groups[number], ahead.sides[number]
    if group.barracks and len(squad) < ROOM[state.tiles[group.barracks].level]:
        return squad + _recruit(state, group.seat, "warrior", 0)
    return squad


def _muster(state: State, ahead: Foresight, seat: int, squads: dict[int, Force]) -> float:
    """The clan's mass if its strongest squad with room gets the best recruit each turn."""
    estate = Estate(ahead.tiles, seat)
    places = {cell: ROOM[level] for cell, level in estate.held("barracks").items()}
    strengths, room = [], []
    for number, squad in sorted(squads.items(), key=lambda each: -each[1].strength):
        barracks = state.groups[number].barracks
        strengths.append(squad.strength)
        room.append(places.pop(barracks) - squad.size if barracks in places else 0)
    strengths += [0] * len(places)
    room += places.values()
    offers = [
        (
            strength(_recruit(state, seat, kind, estate.hp_bonus(kind))),
            factions.recruit_cost(state, seat, kind),
        )
        for kind in RECRUITS
        if estate.unlocks(kind)
    ]
    gold, income = ahead.gold[seat], turn.income(state, seat)
    seats = estate.room("inn") - sum(squad.size for squad in squads.values())
    for _ in range(MUSTER_TURNS):
        at = next((at for at, free in enumerate(room) if free > 0), None)
        gain, cost = max((offer for offer in offers if offer[1] <= gold), default=(0, 0))
        if gain and at is not None and seats > 0:
            strengths[at] += gain
            room[at] -= 1
            gold, seats = gold - cost, seats - 1
        gold += income
    return math.hypot(*strengths)


def _recruit(state: State, seat: int, kind: Kind, bonus: int) -> Side:
    hp = factions.base_hp(state, seat, kind) + bonus
    return (combatant(state, seat, kind, hp, hp),)


def _side(state: State, group: Group) -> Side:
    battle, acted = state.battle, set()
    if battle and battle.queue and group.id in (battle.attacker, battle.defender):
        acted = {each.id for each in group.soldiers} - {each.id for each in battle.queue}
    return tuple(
        combatant(state, group.seat, each.kind, each.hp, each.max_hp, each.id in acted)
        for each in group.soldiers
    )
