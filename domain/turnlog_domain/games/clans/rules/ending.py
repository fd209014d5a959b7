"""The end and the score (C22, C23)."""

from turnlog_domain.games.clans.rules.estate import Estate
from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import Outcome, known
from turnlog_domain.kernel.contract.outcome import ranked_with_leavers


def reason(state: State) -> str | None:
    """Why the match is over, if it is."""
    if len(state.clans) - len(state.out) == 1:
        return "last_clan"
    return "turn_limit" if state.limit_reached else None


def points(state: State) -> list[int]:
    return [points_of(state, seat, Estate(state.tiles, seat)) for seat in range(len(state.clans))]


def points_of(state: State, seat: int, estate: Estate) -> int:
    if seat in state.out:
        return 0
    worth = state.content.pack.points
    return (
        worth.mine * estate.count("mine")
        + worth.building_level * estate.building_levels
        + worth.soldier * state.army_size(seat)
        + state.clans[seat].gold // worth.gold_per_point
    )


def outcome(state: State) -> Outcome:
    totals = points(state)
    return Outcome(ranked_with_leavers(totals, state.out), tuple(totals), known(reason(state)))
