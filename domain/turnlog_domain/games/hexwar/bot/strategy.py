"""How the bots judge a battle: by the points left on the field, and the attacks in prospect."""

import functools
from typing import NamedTuple

from msgspec import convert

from turnlog_domain.games.hexwar import tasks
from turnlog_domain.games.hexwar.board.areas import area_of, surroundings
from turnlog_domain.games.hexwar.board.hexes import Hex
from turnlog_domain.games.hexwar.board.terrain import Field
from turnlog_domain.games.hexwar.bot.prospects import Stance, charge_worth, outlook, per_health
from turnlog_domain.games.hexwar.content.pack import HexwarContent, HexwarSetup
from turnlog_domain.games.hexwar.content.profiles import Blast, Charm
from turnlog_domain.games.hexwar.rules.attacks import Combatant
from turnlog_domain.games.hexwar.rules.morale import morale_need
from turnlog_domain.games.hexwar.rules.turn import PHASES, is_barred
from turnlog_domain.games.hexwar.state import CONDUCT_AFTER, Army, Conduct, Squad, State, TurnPhase
from turnlog_domain.games.hexwar.versions import VERSIONS
from turnlog_domain.games.hexwar.view import View
from turnlog_domain.kernel import Dice, Strategy

COMMAND_POINT = 5
UNMOVED_SQUAD = 15
"""Worth enough that a bot looks at each squad before it ends the movement phase."""
CLEAR_LEAD = 0.3
"""The lead that counts as clear, as a share of the format's points."""


class Weights(NamedTuple):
    """What prospects count for, beside the points already taken and one's own approach."""

    own_blows: float
    enemy_blows: float
    """More than one's own, which come a turn after them."""
    enemy_approach: float
    """Less than 1, or neither army would gain by advancing."""


EAGER = Weights(1, 1.7, 0)
PATIENT = Weights(0.6, 1.2, 0.7)
"""For `search`, which plays blows out and so relies less on estimates of them."""


class HexwarStrategy(Strategy[State]):
    horizon = 1
    budget = 500

    def imagine(self, setup: HexwarSetup, view: View, seat: int, dice: Dice) -> State:
        armies = convert(view.armies, list[Army], from_attributes=True)
        squads = convert(view.squads, list[Squad], from_attributes=True)
        progress = (view.first, view.round, view.active, view.phase, view.task, view.dying)
        content, options, rulings = setup.content, setup.options, VERSIONS[setup.rules]
        ending, kernel = view.ending, setup.kernel
        return State(content, options, rulings, view.map, armies, squads, *progress, ending, kernel)

    def evaluate(self, state: State, seat: int) -> float:
        return _standing(state, seat, EAGER)

    def foresee(self, state: State, seat: int) -> float:
        return _standing(state, seat, PATIENT)


def _standing(state: State, seat: int, weights: Weights) -> float:
    lead = sum([_loss(state, s) * (-1 if s.seat == seat else 1) for s in state.squads])
    if not state.ending:
        spare = state.armies[seat].command_points - state.armies[1 - seat].command_points
        lead += _hopes(state, seat, weights) + COMMAND_POINT * spare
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


def _hopes(state: State, seat: int, weights: Weights) -> float:
    """The blows that the seat has in view and the moves it has yet to make, less the enemy's."""
    field, task = state.field, state.task
    stances = _stances(state, seat)
    friends, enemies = tuple(stances[seat].values()), tuple(stances[1 - seat].values())
    hopes = 0.0
    for friend in friends:
        own = outlook(field, friend, enemies)
        hopes += weights.own_blows * (own.blow + own.spell) + own.approach
        hopes += UNMOVED_SQUAD * ("movement" in friend.phases and not friend.engaged)
    for enemy in enemies:
        threat = outlook(field, enemy, friends)
        hopes -= weights.enemy_blows * (threat.blow + threat.spell)
        hopes -= weights.enemy_approach * threat.approach
    if isinstance(task, tasks.Turning | tasks.Charging) and task.target is not None:
        attacker, target = stances[state.active][task.squad], stances[1 - state.active][task.target]
        hopes += charge_worth(attacker, target) * (1 if seat == state.active else -1)
    return hopes


def _stances(state: State, seat: int) -> list[dict[int, Stance]]:
    """By seat and number. A squad in mid-move is taken to have finished it.

    Only this seat's squads have phases left, so that ending a turn does not make the enemy loom.
    """
    field, task, content = state.field, state.task, state.content
    placed = [(squad, *_expected(state, squad)) for squad in state.squads]
    held = [0, 0]
    for squad, hexes, _ in placed:
        held[squad.seat] |= 0 if squad.avoiding else surroundings(hexes)
    mover = task.squad if isinstance(task, tasks.Moving) else None
    own_turn = seat == state.active and state.phase != "deployment"
    stances: list[dict[int, Stance]] = [{}, {}]
    for squad, hexes, conduct in placed:
        if hexes:
            engaged = not squad.avoiding and bool(held[1 - squad.seat] & area_of(hexes))
            phases: tuple[TurnPhase, ...] = ()
            withdrawing = engaged and squad.id == mover
            if own_turn and squad.seat == seat and not withdrawing:
                phases = _phases_left(state.phase, squad.acted and squad.id != mover, conduct)
            looks = (squad.profile, squad.charms, hexes, squad.pieces, engaged, phases)
            stances[squad.seat][squad.id] = _stance(content, field, *looks)
    return stances


def _expected(state: State, squad: Squad) -> tuple[tuple[Hex, ...], Conduct | None]:
    task = state.task
    if not (isinstance(task, tasks.Turning) and task.squad == squad.id):
        return squad.hexes, squad.conduct
    facing = squad.facing if squad.facing in task.facings else task.facings[0]
    hexes = state.formation(squad).hexes(task.to, facing)
    return hexes, CONDUCT_AFTER.get(task.gait, squad.conduct)


@functools.cache
def _phases_left(phase: TurnPhase, acted: bool, conduct: Conduct | None) -> tuple[TurnPhase, ...]:
    return tuple(
        each for each in PHASES[PHASES.index(phase) + acted :] if not is_barred(conduct, each)
    )


@functools.lru_cache(maxsize=1 << 12)
def _stance(
    content: HexwarContent,
    field: Field,
    name: str,
    charms: tuple[Charm, ...],
    hexes: tuple[Hex, ...],
    pieces: int,
    engaged: bool,
    phases: tuple[TurnPhase, ...],
) -> Stance:
    profile = content.profiles[name]
    spells = [content.spells[each] for each in profile.spells]
    blasts = tuple((each.range, each.effect) for each in spells if isinstance(each.effect, Blast))
    combatant = Combatant(profile, charms, field.in_forest(hexes))
    return Stance(combatant, hexes, pieces, profile.movement(charms), blasts, engaged, phases)
