"""Fighters' stats as they stand, with every bonus, passive and terrain counted in (D23)."""

from collections.abc import Iterator

from turnlog_domain.games.duel.content.vocabulary import Boost, FieldStats, Stats
from turnlog_domain.games.duel.rules.targets import Scope, reached
from turnlog_domain.games.duel.state import Fighter, State


def field_stats(state: State) -> FieldStats:
    """Work out every fighter's stats. `hp` and `eg` are the most that it can have."""
    fighters, cards = state.fighters(), state.content.fighters
    if not fighters:
        return {}
    stats = {fighter.id: cards[fighter.card].printed() for fighter in fighters}
    for aura, scope in _auras(state, fighters):
        for fighter in reached(state, aura, scope):
            stats[fighter.id][aura.stat] += aura.amount
    for fighter in fighters:
        own = stats[fighter.id]
        for bonus in fighter.bonuses:
            own[bonus.stat] += bonus.amount
        if min(own.values()) < 0:
            stats[fighter.id] = {stat: max(0, value) for stat, value in own.items()}
    return stats


def hp_left(fighter: Fighter, stats: Stats) -> int:
    return max(0, stats["hp"] - fighter.wounds)


def eg_left(fighter: Fighter, stats: Stats) -> int:
    return max(0, stats["eg"] - fighter.eg_used)


def _auras(state: State, fighters: list[Fighter]) -> Iterator[tuple[Boost, Scope]]:
    auras = state.content.auras
    for fighter in fighters:
        for card in (fighter.card, *fighter.equipment):
            for aura in auras[card]:
                yield aura, Scope(fighter.seat, fighter.who)
    for seat, player in enumerate(state.players):
        for aura in auras[player.terrain] if player.terrain else ():
            yield aura, Scope(seat)
