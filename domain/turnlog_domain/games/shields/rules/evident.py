"""Going on without asking, where everyone can see that a seat has no choice (S36).

Each test here reads only what is public, since a question that is skipped shows in the log.
"""

from collections.abc import Callable

from turnlog_domain.games.shields.rules import matchup, retreat
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Automatic, Question, Step, Table, known
from turnlog_domain.kernel.contract.procedure import Procedure

Evident = Callable[[State, int], bool]
"""Whether everyone can see that the seat has no choice."""


class _AnswerForThem(Automatic[State]):
    def __init__(self, question: Question[State], evident: Evident) -> None:
        self._question, self._evident = question, evident

    def seat(self, state: State) -> int | None:
        asked = self._question.asked(state)
        return next((seat for seat in asked if self._evident(state, seat)), None)

    def run(self, table: Table[State]) -> None:
        seat = known(self.seat(table.state))
        self._question.answer(table, seat, self._question.default(table.state, seat))


def ask_unless(evident: Evident, question: Question[State]) -> Procedure[State]:
    answer = _AnswerForThem(question, evident)

    def step(state: State) -> Step[State]:
        skipped = state.rulings.skips_evident_answers and answer.seat(state) is not None
        return answer if skipped else question

    return step


def no_stones(state: State, seat: int) -> bool:
    return not state.players[seat].stones


def last_in_combat_hand(state: State, seat: int) -> bool:
    return len(known(state.battle).sides[seat].waiting) == 1


def nothing_to_add(state: State, seat: int) -> bool:
    hand = state.players[seat].hand
    if matchup.contested(state):
        return not (hand or known(state.battle).sides[seat].waiting)
    return not (hand and matchup.likes(state, 1 - seat))  # Only a bribe can still be played.


def one_way_out(state: State, seat: int) -> bool:
    return len(retreat.ways_out(state)) == 1


def last_to_meet_guardian(state: State, seat: int) -> bool:
    return len(known(state.assault).waiting) == 1


def nothing_to_lay(state: State, seat: int) -> bool:
    player = state.players[seat]
    lone = (len(player.stacks[space].creatures) == 1 for space in state.bare[seat])
    return not player.hand and all(lone)
