"""For the bots: the position as it will stand once the battle and the phase are over.

A bot that judged only what has happened would see no point in attacking, and would end a phase
early to collect what ending it brings.
"""

import math
from typing import NamedTuple

from turnlog_domain.games.clans.board import Cell
from turnlog_domain.games.clans.content.shape import Kind
from turnlog_domain.games.clans.rules import factions, miners
from turnlog_domain.games.clans.state import Battle, Group, State

USUAL_BYSTANDERS = 3
"""How many enemies an engineer's splash is taken to reach."""


class Force(NamedTuple):
    """A group in round figures. Strength is the geometric mean of its HP and its damage."""

    seat: int
    cell: Cell
    team: bool
    size: float
    strength: float

    def after_beating(self, other: "Force") -> "Force":
        """What is left of this force after it beats the other, by the square law of attrition."""
        left = math.sqrt(self.strength**2 - other.strength**2)
        return self._replace(size=self.size * left / self.strength, strength=left)


class Forecast:
    __slots__ = ("forces", "gold", "out", "tiles")

    def __init__(self, state: State) -> None:
        self.forces = {
            number: Force(
                group.seat,
                group.cell,
                group.team,
                len(group.soldiers),
                self._strength(state, group),
            )
            for number, group in state.groups.items()
        }
        self.tiles = state.tiles
        self.out = set(state.out)
        self.gold = [clan.gold for clan in state.clans]
        seat = state.to_move
        if state.battle:
            self._fight(state.battle)
        if state.phase == "miners":
            self.gold[seat] += miners.DEPOSIT_GOLD * len(miners.on_deposits(state, seat))
        elif state.phase == "army":
            self._occupy(seat)

    def _strength(self, state: State, group: Group) -> float:
        damage = sum(usual_damage(state, group.seat, soldier.kind) for soldier in group.soldiers)
        return math.sqrt(group.hp * damage)

    def _fight(self, battle: Battle) -> None:
        forces, attacker, cell = self.forces, battle.attacker, battle.cell
        winner = forces.pop(attacker)
        for number in [number for number, force in forces.items() if force.cell == cell]:
            defender = forces.pop(number)
            if defender.strength >= winner.strength:
                forces[number] = defender.after_beating(winner)
                return
            winner = winner.after_beating(defender)
        forces[attacker] = winner._replace(cell=cell)

    def _occupy(self, seat: int) -> None:
        for force in self.forces.values():
            tile = self.tiles[force.cell]
            if force.seat != seat or force.team or tile.owner is None or tile.owner == seat:
                continue
            if tile.kind == "fortress":
                self.out.add(tile.owner)
            else:
                self.tiles = self.tiles | {force.cell: tile.seized_by(seat)}


def average_blow(state: State, seat: int, kind: Kind) -> float:
    die = state.content.pack.soldiers[kind].die
    return max(1.0, (die + 1) / 2 + factions.damage_bonus(state, seat, kind))


def usual_damage(state: State, seat: int, kind: Kind) -> float:
    """The average blow, with the soldier's way of fighting counted in."""
    numbers, damage = state.content.numbers, average_blow(state, seat, kind)
    match kind:
        case "berserker":
            return damage + numbers.rage / 3
        case "engineer":
            return damage + numbers.splash * USUAL_BYSTANDERS
        case "priest":
            return max(damage, numbers.priest_healing)
    return damage
