"""The numbers that a clan's faction changes (C3, C25). Nothing else reads its traits."""

from turnlog_domain.games.clans.board import Building
from turnlog_domain.games.clans.content.shape import Kind, Stat
from turnlog_domain.games.clans.state import State


def fortress_income(state: State, seat: int) -> int:
    return max(0, state.content.numbers.fortress_income + _change(state, seat, "income"))


def build_cost(state: State, seat: int, kind: Building) -> int:
    return max(0, state.content.pack.buildings[kind].cost + _change(state, seat, "build_cost"))


def upgrade_cost(state: State, seat: int, kind: Building) -> int:
    return max(0, state.content.pack.buildings[kind].upgrade + _change(state, seat, "upgrade_cost"))


def recruit_cost(state: State, seat: int, kind: Kind) -> int:
    printed = state.content.pack.soldiers[kind].cost
    return max(0, printed + _change(state, seat, "recruit_cost", kind))


def base_hp(state: State, seat: int, kind: Kind) -> int:
    """A soldier's HP with its faction's traits, but before the bonuses of buildings."""
    return max(1, state.content.pack.soldiers[kind].hp + _change(state, seat, "hp", kind))


def damage_bonus(state: State, seat: int, kind: Kind) -> int:
    return state.content.pack.soldiers[kind].bonus + _change(state, seat, "damage", kind)


def _change(state: State, seat: int, stat: Stat, kind: Kind | None = None) -> int:
    if kind == "miner":
        return 0
    traits = state.clans[seat].traits
    return sum(each.amount for each in traits if each.stat == stat and each.soldier in (None, kind))
