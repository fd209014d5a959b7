"""The morale phase, which ends a turn (H13)."""

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.content.profiles import boost
from turnlog_domain.games.hexwar.rules import ending
from turnlog_domain.games.hexwar.rules.sequence import lowest_pass
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.kernel import Automatic, Table


def morale_need(state: State, squad: Squad) -> int:
    return lowest_pass(state.profile(squad).morale - boost(squad.charms, "morale"))


class MoralePhase(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        for squad in table.state.squads:
            if squad.lost and squad.pieces:
                need = morale_need(table.state, squad)
                dice = tuple(table.dice.roll() for _ in range(squad.pieces))
                fled = min(squad.lost, sum(die < need for die in dice))
                table.emit(events.MoraleTested(squad.id, dice, need, fled, squad.pieces - fled))
        ending.close_turn(table)
