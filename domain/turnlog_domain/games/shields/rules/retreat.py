"""After a battle: the loser's retreat, and trophies (S20, S21)."""

from collections.abc import Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import NEIGHBOURS, Space
from turnlog_domain.games.shields.commands import Retreat
from turnlog_domain.games.shields.rules import ending
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Automatic, Command, Question, Table, known


def ways_out(state: State) -> list[Space]:
    """Where anyone can see that the loser might go. `owner` already rules out enemy terrain."""
    battle = known(state.battle)
    seat = known(battle.loser)
    near = NEIGHBOURS[battle.space]
    if seat == battle.attacker:
        near = (*battle.fallbacks, *(near if state.rulings.attacker_picks_refuge else ()))
    return [
        space
        for space in dict.fromkeys(near)
        if state.owner(space) == seat
        and space not in state.players[1 - seat].stacks
        and not state.shielded(seat, space)
    ]


def refuges(state: State) -> list[Space]:
    """The ways out that have room for the loser's stack, which only the loser knows."""
    battle = known(state.battle)
    seat = known(battle.loser)
    stack = state.players[seat].stacks[battle.space]
    if not (stack.shield and stack.creatures):
        return []
    vitality = state.content.vitality(stack.creatures)
    return [space for space in ways_out(state) if state.has_room(seat, space, vitality)]


def has_choice(state: State) -> bool:
    """Whether the loser picks its refuge. If not, it takes the first."""
    battle = known(state.battle)
    picks = battle.loser != battle.attacker or state.rulings.attacker_picks_refuge
    return picks and bool(refuges(state))


class ChooseRefuge(Question[State]):
    rule = "S20"
    prompt = "Retreat to a neighbouring space of yours with no shield, no enemy card, and room."

    def asked(self, state: State) -> Sequence[int]:
        return (known(known(state.battle).loser),)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return list(map(Retreat, refuges(state)))

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Retreat)
        _end_battle(table, command.space)


class FallBack(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        _end_battle(table, next(iter(refuges(table.state)), None))


def lose_if_empty(table: Table[State], seat: int, space: Space) -> None:
    """S21: a shield with no creature under it is the enemy's trophy."""
    if not table.state.players[seat].stacks[space].creatures:
        _lose_stack(table, seat, space)


def _lose_stack(table: Table[State], seat: int, space: Space) -> None:
    stack = table.state.players[seat].stacks[space]
    table.emit(events.StackLost(seat, space, tuple(stack.creatures), stack.shield))


def _end_battle(table: Table[State], refuge: Space | None) -> None:
    battle = known(table.state.battle)
    loser = known(battle.loser)
    if refuge is None:
        _lose_stack(table, loser, battle.space)
    else:
        table.emit(events.StackRetreated(loser, battle.space, refuge))
    lose_if_empty(table, 1 - loser, battle.space)
    table.emit(events.BattleEnded())
    ending.count_trophies(table, on_a_tie=1 - battle.attacker)
