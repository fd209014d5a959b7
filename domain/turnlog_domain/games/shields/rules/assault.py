"""An assault, which is a stack's attack on the enemy's Guardian (S22)."""

from collections.abc import Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import CENTRES
from turnlog_domain.games.shields.commands import Pass, PickCreature, SpendStone
from turnlog_domain.games.shields.rules import ending
from turnlog_domain.games.shields.rules.retreat import lose_if_empty
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Automatic, Command, Question, Table, known

STONE_BOOST = 2


class SendCreature(Question[State]):
    rule = "S22"
    prompt = "Pick the next creature to meet the Guardian."

    def asked(self, state: State) -> Sequence[int]:
        return (known(state.assault).attacker,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return list(map(PickCreature, dict.fromkeys(known(state.assault).waiting)))

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, PickCreature)
        table.emit(events.GuardianFaced(command.card))


class MeetCreature(Question[State]):
    rule = "S22"
    prompt = f"Spend a power stone to give your Guardian +{STONE_BOOST} in this match-up, or pass."

    def asked(self, state: State) -> Sequence[int]:
        return (1 - known(state.assault).attacker,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [Pass(), SpendStone()] if state.players[seat].stones else [Pass()]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        state = table.state
        boost = STONE_BOOST if isinstance(command, SpendStone) else 0
        if boost:
            table.emit(events.StoneSpent(seat))
        card = state.content.cards[known(known(state.assault).facing)]
        beaten = state.guardian(seat).vitality + boost > card.number
        table.emit(events.GuardianFought(card.name, boost, beaten))


class JudgeAssault(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state, assault = table.state, known(table.state.assault)
        seat = assault.attacker
        total = state.content.vitality(assault.met)
        against = state.guardian(1 - seat).vitality + assault.boost
        if total > against:
            table.emit(events.GuardianFell(1 - seat, total, against))
            table.emit(events.GameDecided(seat, "guardian"))
            return
        table.emit(events.GuardianHeld(1 - seat, total, against, tuple(assault.beaten)))
        lose_if_empty(table, seat, CENTRES[1 - seat])
        ending.count_trophies(table, on_a_tie=None)
