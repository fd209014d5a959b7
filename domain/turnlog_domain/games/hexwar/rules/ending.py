"""How a battle ends, and who has won it (H23)."""

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.content.army import FORMATS
from turnlog_domain.games.hexwar.state import SEATS, State
from turnlog_domain.kernel import Automatic, Outcome, Table, known, ranked


def survivors(state: State) -> set[int]:
    """The seats that have a piece left."""
    return {squad.seat for squad in state.squads if squad.pieces}


def an_army_is_gone(state: State) -> bool:
    return len(survivors(state)) < len(SEATS)


class ConcedeField(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        table.emit(events.BattleEnded("wiped_out"))


def close_turn(table: Table[State]) -> None:
    state = table.state
    if an_army_is_gone(state):
        ConcedeField().run(table)
    elif state.active == state.first:
        table.emit(events.TurnBegan(state.round, 1 - state.first))
    elif state.round < state.options.rounds:
        table.emit(events.TurnBegan(state.round + 1, state.first))
    else:
        table.emit(events.BattleEnded("round_limit"))


def points(state: State) -> tuple[int, ...]:
    """What each seat has destroyed or routed, and the head start of the one that began (H35)."""
    taken = [0, 0]
    if state.rulings.gives_head_start:
        taken[state.first] = FORMATS[state.options.points].head_start
    for squad in state.squads:
        profile = state.profile(squad)
        taken[1 - squad.seat] += profile.cost - profile.worth(squad.pieces)
    return tuple(taken)


def outcome(state: State) -> Outcome:
    scores, left = points(state), survivors(state)
    merits = [seat in left for seat in SEATS] if state.ending == "wiped_out" else scores
    return Outcome(ranked(merits), scores, known(state.ending))
