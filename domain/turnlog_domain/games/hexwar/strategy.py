"""What the bots know: points standing on the field, and the blows that are there to be dealt."""

from turnlog_domain.games.hexwar import tasks
from turnlog_domain.games.hexwar.attacks import Combatant
from turnlog_domain.games.hexwar.content import HexwarSetup
from turnlog_domain.games.hexwar.morale import morale_need
from turnlog_domain.games.hexwar.profiles import Blast
from turnlog_domain.games.hexwar.prospects import (
    Prospect,
    Stance,
    charge_worth,
    per_health,
    prospect,
)
from turnlog_domain.games.hexwar.state import CONDUCT_AFTER, SEATS, Army, Conduct, Squad, State
from turnlog_domain.games.hexwar.turn import PHASES, is_barred
from turnlog_domain.games.hexwar.view import View
from turnlog_domain.kernel import Dice, Strategy

CAUTION = 0.3
"""How much the enemy's prospects weigh against one's own. At 1, neither army would advance."""
COMMAND_POINT = 5
UNMOVED_SQUAD = 15
"""Worth enough that a bot looks at each squad before it ends the movement phase."""
CLEAR_LEAD = 0.3
"""As a share of the format's points."""


class HexwarStrategy(Strategy[State]):
    horizon = 2

    def imagine(self, setup: HexwarSetup, view: View, seat: int, dice: Dice) -> State:
        fields = Squad.__struct_fields__
        return State(
            setup.content,
            setup.options,
            view.map,
            [Army(army.faction, army.command_points, army.ready_list) for army in view.armies],
            [Squad(*(getattr(squad, name) for name in fields)) for squad in view.squads],
            view.first,
            view.round,
            view.active,
            view.phase,
            view.task,
            view.dying,
            view.ending,
        )

    def evaluate(self, state: State, seat: int) -> float:
        lead = sum([_loss(state, s) * (-1 if s.seat == seat else 1) for s in state.squads])
        if not state.ending:
            hopes = _hopes(state)
            spare = state.armies[seat].command_points - state.armies[1 - seat].command_points
            lead += hopes[seat] - CAUTION * hopes[1 - seat] + COMMAND_POINT * spare
        return lead / (CLEAR_LEAD * state.options.points)


def _loss(state: State, squad: Squad) -> float:
    """The points that the squad has given up, or soon will through its wounds and its morale."""
    profile = state.profile(squad)
    loss: float = profile.cost - profile.worth(squad.pieces)
    if squad.wounds and not state.ending:
        loss += 0.8 * squad.wounds * per_health(profile)
    if squad.lost and not state.ending:
        failures = squad.pieces * (morale_need(state, squad) - 1) / 6
        loss += 0.8 * min(squad.lost, failures) * profile.points
    return loss


def _hopes(state: State) -> list[float]:
    """By seat: the best blows that its squads have in view, and the moves still to be made."""
    field, task, squads = state.field, state.task, state.squads
    stances = {squad.id: stance for squad in squads if (stance := _stance(state, squad))}
    sides = [[number for number in stances if squads[number].seat == seat] for seat in SEATS]
    prospects = {
        own: {enemy: prospect(field, stances[own], stances[enemy]) for enemy in sides[1 - seat]}
        for seat in SEATS
        for own in sides[seat]
    }
    engaged = {
        own
        for own, by_enemy in prospects.items()
        for enemy, each in by_enemy.items()
        if each.touches and own not in squads[enemy].avoiding and enemy not in squads[own].avoiding
    }
    mover = task.squad if isinstance(task, tasks.Moving) else None
    hopes = [0.0, 0.0]
    for own, by_enemy in prospects.items():
        squad = squads[own]
        hopes[squad.seat] += _best_blows(by_enemy, own in engaged and own != mover, engaged)
        if state.phase == "movement" and squad.seat == state.active and own not in engaged:
            hopes[squad.seat] += UNMOVED_SQUAD * (own == mover or not squad.acted)
    if isinstance(task, tasks.Turning | tasks.Charging) and task.target is not None:
        hopes[state.active] += charge_worth(stances[task.squad], stances[task.target])
    return hopes


def _best_blows(by_enemy: dict[int, Prospect], in_melee: bool, engaged: set[int]) -> float:
    blow = spell = approach = 0.0
    for enemy, each in by_enemy.items():
        blow = max(blow, each.melee if in_melee else 0 if enemy in engaged else each.shot)
        spell, approach = max(spell, each.spell), max(approach, each.approach)
    return blow + spell + approach


def _stance(state: State, squad: Squad) -> Stance | None:
    """A squad that has yet to choose its facing is taken to be where it is going."""
    hexes, conduct, task = squad.hexes, squad.conduct, state.task
    if isinstance(task, tasks.Turning) and task.squad == squad.id:
        facing = squad.facing if squad.facing in task.facings else task.facings[0]
        hexes = state.formation(squad).hexes(task.to, facing)
        conduct = CONDUCT_AFTER.get(task.gait, conduct)
    if not hexes:
        return None
    profile = state.profile(squad)
    spells = [state.content.spells[name] for name in profile.spells]
    return Stance(
        Combatant(profile, squad.charms, state.field.in_forest(hexes)),
        hexes,
        squad.pieces,
        state.movement(squad),
        tuple([(each.range, each.effect) for each in spells if isinstance(each.effect, Blast)]),
        *[_may_still(state, squad, conduct, each) for each in ("shooting", "melee", "magic")],
    )


def _may_still(state: State, squad: Squad, conduct: Conduct | None, phase: str) -> bool:
    if squad.seat != state.active or state.phase == "deployment" or is_barred(conduct, phase):
        return False
    return PHASES.index(state.phase) + (squad.acted and state.phase == phase) <= PHASES.index(phase)
