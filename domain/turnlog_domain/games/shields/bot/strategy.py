"""How the bots judge a position. Worths are in points of vitality under a shield."""

from turnlog_domain.games.shields.board import CENTRES, LANDS, SEATS, STRONGHOLDS, Space
from turnlog_domain.games.shields.bot.imagining import imagine
from turnlog_domain.games.shields.content.cards import Creature, Shield, Terrain
from turnlog_domain.games.shields.rules import matchup
from turnlog_domain.games.shields.rules.assault import STONE_BOOST
from turnlog_domain.games.shields.state import Assault, Battle, Stack, State
from turnlog_domain.kernel import Strategy

CLEAR_LEAD = 100
TROPHY = 30
LAND = 5
STONE = 2
TERRAIN_LAID = 4
TERRAIN_LACKING = 3
STEP_FORWARD = 1.5
AT_THE_GATE = 45
"""A stack that could defeat the Guardian, on its stronghold. Each step away divides it by 3."""

HELD_KEY_CARD = 2.5
HELD_TRICK = 1.2
HELD_VITALITY = 0.3
UNSHIELDED_VITALITY = 0.7
MASSED_VITALITY = 0.01
"""The weight of a stack's vitality squared, since one strong stack beats two weak ones."""

SAFE_MARGIN = 8
"""The lead in vitality at which a battle that has just begun counts as won."""
ROUT_ODDS = 1.6
"""How many times the enemy's vitality a combat hand needs to be sure of wiping it out."""

DITHERING = -1000.0
"""Picking up a fourth stronghold. It is worse than losing, so that a lost bot never stalls."""


class ShieldsStrategy(Strategy[State]):
    horizon = 24
    """About a round, since a march pays only in the battles and the terrain that follow it."""
    imagine = staticmethod(imagine)

    def evaluate(self, state: State, seat: int) -> float:
        screen = state.players[seat].screen
        if screen and screen.taken_back > len(STRONGHOLDS[seat]):
            return DITHERING
        lead = _holdings(state, seat) - _holdings(state, 1 - seat)
        lead += LAND * (2 * state.lands(seat) - len(LANDS))
        if battle := state.battle:
            lead += _battle_promise(state, battle) * (1 if seat == battle.attacker else -1)
        if assault := state.assault:
            lead += _assault_promise(state, assault) * (1 if seat == assault.attacker else -1)
        return lead / CLEAR_LEAD


def _holdings(state: State, seat: int) -> float:
    player = state.players[seat]
    worth: float = TROPHY * len(player.trophies) + STONE * player.stones
    worth += TERRAIN_LAID * sum(ground.owner == seat for ground in state.grounds.values())
    terrain_needed = 0
    for space, stack in player.stacks.items():
        worth += _stack_worth(state, seat, space, stack)
        ground = state.grounds.get(space)
        terrain_needed += space in LANDS and (ground is None or ground.owner != seat)
    for name in player.hand:
        card = state.content.cards[name]
        terrain_needed -= isinstance(card, Terrain)
        if isinstance(card, Creature):
            worth += HELD_VITALITY * card.number
        else:
            worth += HELD_KEY_CARD if isinstance(card, Shield | Terrain) else HELD_TRICK
    return worth - TERRAIN_LACKING * max(0, terrain_needed)


def _stack_worth(state: State, seat: int, space: Space, stack: Stack) -> float:
    vitality = state.content.vitality(stack.creatures)
    worth = MASSED_VITALITY * vitality**2
    if stack.shield is None:
        return worth + UNSHIELDED_VITALITY * vitality
    if not stack.creatures and not state.battle:
        return -TROPHY
    gate = CENTRES[1 - seat]
    worth += vitality + STEP_FORWARD * abs(space[0] - CENTRES[seat][0])
    if vitality > _defence(state, 1 - seat, len(stack.creatures)):
        worth += AT_THE_GATE / (3.0 ** (abs(space[0] - gate[0]) + abs(space[1] - gate[1])))
    return worth


def _defence(state: State, seat: int, match_ups: int) -> int:
    """The most that a Guardian can muster against so many creatures."""
    return state.guardian(seat).vitality + STONE_BOOST * min(match_ups, state.players[seat].stones)


def _assault_promise(state: State, assault: Assault) -> float:
    """What the attacker can expect from an assault, if the defender spends all that it can."""
    defender = 1 - assault.attacker
    creatures = state.players[assault.attacker].stacks[CENTRES[defender]].creatures
    total = state.content.vitality(creatures)
    defence = assault.boost + _defence(state, defender, len(creatures) - len(assault.met))
    return 2 * CLEAR_LEAD if total > defence else -total - TROPHY


def _battle_promise(state: State, battle: Battle) -> float:
    """What the attacker can expect from a battle: the next losses, and the likely spoils."""
    attacker, defender = battle.attacker, 1 - battle.attacker
    vitality = state.content.vitality
    doomed = [_doomed(state, battle, seat) for seat in SEATS]
    totals = [vitality(battle.sides[seat].survivors()) - doomed[seat] for seat in SEATS]
    fresh = [vitality(side.waiting) for side in battle.sides]
    doubt = 1 + min(SAFE_MARGIN, *fresh)
    chance = min(1, max(0, 0.5 + (totals[attacker] - totals[defender] - 0.5) / doubt))

    def spoils(winner: int) -> float:
        left = totals[1 - winner]
        if not state.shielded(1 - winner, battle.space):
            return UNSHIELDED_VITALITY * left
        rout = min(1, fresh[winner] / (ROUT_ODDS * left)) if left else 1
        return rout * (left + TROPHY)

    land = 2 * LAND if battle.space in LANDS else 0
    expected = chance * (spoils(attacker) + land) - (1 - chance) * spoils(defender)
    return doomed[defender] - doomed[attacker] + expected


def _doomed(state: State, battle: Battle, seat: int) -> int:
    """The vitality that a seat loses next, unless something more is played."""
    creatures = state.content.creatures
    if battle.stage == "window" and matchup.settled(state).beaten[seat]:
        return matchup.front(state, seat).number
    if battle.stage == "command" and (commander := battle.sides[1 - seat].pick):
        numbers = (creatures[card].number for card in battle.sides[seat].waiting)
        return sum(number for number in numbers if number <= (creatures[commander].command or 0))
    return 0
