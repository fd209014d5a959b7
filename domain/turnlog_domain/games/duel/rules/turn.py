"""A seat's turn: its start, its actions in any order, and its end (D4)."""

from collections.abc import Sequence

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import (
    EndTurn,
    EnergyCommand,
    FightCommand,
    PlayCommand,
    TapAllEnergy,
    TapEnergy,
)
from turnlog_domain.games.duel.rules import energy, fighting, playing
from turnlog_domain.games.duel.rules.cascade import cascade
from turnlog_domain.games.duel.rules.effects import draw
from turnlog_domain.games.duel.state import State
from turnlog_domain.kernel import Automatic, Command, Earning, Question, Refusal, Table


class Turn(Question[State]):
    rule = "D4"
    prompt = "Place and tap energy, play cards and use your fighters, in any order."
    objects_to_all = True

    def asked(self, state: State) -> Sequence[int]:
        return (state.to_move,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [
            *energy.options(state, seat),
            *playing.options(state, seat),
            *fighting.options(state, seat),
            EndTurn(),
        ]

    def default(self, state: State, seat: int) -> Command:
        return EndTurn()

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if isinstance(command, EnergyCommand):
            return energy.objection(state, seat, command)
        if isinstance(command, PlayCommand):
            return playing.objection(state, seat, command)
        if isinstance(command, FightCommand):
            return fighting.objection(state, seat, command)
        return None if isinstance(command, EndTurn) else self.not_an_option()

    def earns(self, state: State, seat: int, command: Command) -> Earning:
        """Tapping is free, since energy untaps each turn."""
        return "limit" if isinstance(command, TapEnergy | TapAllEnergy) else "increment"

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, EnergyCommand):
            energy.answer(table, seat, command)
        elif isinstance(command, PlayCommand):
            playing.answer(table, seat, command)
        elif isinstance(command, FightCommand):
            fighting.answer(table, command)
        else:
            _end_turn(table, seat)


def is_spent(state: State) -> bool:
    """Whether anyone can see that the seat can only end its turn, whatever its hand holds (D26)."""
    seat = state.to_move
    player, content = state.players[seat], state.content
    if not state.rulings.ends_spent_turns:
        return False
    if player.energy or (player.hand and not state.energy_placed):
        return False
    if player.hand:
        # A secret's cost is hidden, so it counts as the least that any card can cost.
        paid = (1 if n in content.secrets else content.cards[n].cost for n in state.paid_for)
        if sum(content.cards[name].value for name in player.tapped) > sum(paid):
            return False
    return not fighting.options(state, seat)


class EndSpentTurn(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        _end_turn(table, table.state.to_move)


def begin(table: Table[State], seat: int) -> None:
    turn = table.state.turn + 1
    with cascade(table):
        table.emit(events.TurnBegan(seat, turn))
        if turn > 1:
            draw(table, seat, 1)


def _end_turn(table: Table[State], seat: int) -> None:
    """A passive can end the game at any stage, by making a seat draw from an empty deck."""
    for stage in (events.TurnEnded(seat), events.TurnCleared()):
        with cascade(table):
            table.emit(stage)
        if table.state.verdict:
            return
    begin(table, 1 - seat)
