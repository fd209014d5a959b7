"""The numbers that a clan's faction changes (C3, C25, C31). Nothing else reads its traits."""

from msgspec.structs import replace

from turnlog_domain.games.clans.board import MIDDLE, Building
from turnlog_domain.games.clans.content.shape import Kind, Stat, Trait
from turnlog_domain.games.clans.state import State


def traits_of(state: State, seat: int) -> tuple[Trait, ...]:
    """Those of its faction, and those that it has for lying between two rivals."""
    clan = state.clans[seat]
    if state.rulings.helps_the_middle_clan and len(state.clans) == 3 and clan.fortress == MIDDLE:
        return clan.traits + state.content.pack.middle_clan
    return clan.traits


def with_every_advantage(state: State, seat: int) -> State:
    """A shallow copy in which the clan has the lowest prices that its rivals could suspect."""
    clans = list(state.clans)
    clans[seat] = replace(clans[seat], traits=state.content.advantages)
    return replace(state, clans=clans)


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
    traits = traits_of(state, seat)
    return sum(each.amount for each in traits if each.stat == stat and each.soldier in (None, kind))
