"""How the events of a battle change the state. This completes the fold."""

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.evolve import fold
from turnlog_domain.games.clans.state import Battle, Fighter, Soldier, State
from turnlog_domain.kernel import known

__all__ = ["fold"]


@fold.on(events.BattleBegan)
def battle_began(state: State, event: events.BattleBegan) -> None:
    state.battle = Battle(event.cell, *event.groups)
    state.groups[state.battle.attacker].steps = 0


@fold.on(events.RoundBegan)
def round_began(state: State, event: events.RoundBegan) -> None:
    battle = known(state.battle)
    battle.round = event.round
    battle.queue = list(event.order)


@fold.on(events.TacticAdopted)
def tactic_adopted(state: State, event: events.TacticAdopted) -> None:
    known(state.battle).on_tactic.append(event.seat)


@fold.on(events.SoldierStruck)
def soldier_struck(state: State, event: events.SoldierStruck) -> None:
    _stand_down(state, event.striker)
    _soldier(state, event.target).hp -= event.damage


@fold.on(events.SoldierSplashed)
def soldier_splashed(state: State, event: events.SoldierSplashed) -> None:
    _soldier(state, event.target).hp -= event.damage


@fold.on(events.SoldierGuarded)
def soldier_guarded(state: State, event: events.SoldierGuarded) -> None:
    _stand_down(state, event.soldier)
    known(state.battle).guarding.append(event.soldier.id)


@fold.on(events.SoldierHealed)
def soldier_healed(state: State, event: events.SoldierHealed) -> None:
    _stand_down(state, event.priest)
    _soldier(state, event.target).hp += event.hp


@fold.on(events.SoldierFell)
def soldier_fell(state: State, event: events.SoldierFell) -> None:
    _stand_down(state, event.soldier)
    group, _enemy = state.sides(known(state.battle), event.soldier.seat)
    group.soldiers.remove(_soldier(state, event.soldier))


@fold.on(events.BattleResolved)
def battle_resolved(state: State, event: events.BattleResolved) -> None:
    attacker, defender = event.groups
    if event.result == "attacker_won":
        del state.groups[defender]
    elif event.result == "defender_won":
        del state.groups[attacker]
    state.battle = None


@fold.on(events.TileTaken)
def tile_taken(state: State, event: events.TileTaken) -> None:
    state.groups[event.group].cell = event.cell


def _soldier(state: State, fighter: Fighter) -> Soldier:
    group, _enemy = state.sides(known(state.battle), fighter.seat)
    return known(group.soldier(fighter.id))


def _stand_down(state: State, fighter: Fighter) -> None:
    """A soldier that acts or falls is done for this round, and its earlier guard ends."""
    battle = known(state.battle)
    if fighter in battle.queue:
        battle.queue.remove(fighter)
    if fighter.id in battle.guarding:
        battle.guarding.remove(fighter.id)
