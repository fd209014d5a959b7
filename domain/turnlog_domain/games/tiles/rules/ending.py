"""The end and the score (T26 to T28)."""

from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Outcome, known
from turnlog_domain.kernel.contract.outcome import ranked_with_leavers

SCALE = 2


def reason(state: State) -> str | None:
    """Why the match is over, if it is."""
    if state.full:
        return "board_full"
    if not state.retired and not state.passed:
        return None
    playing = set(range(len(state.players))).difference(state.retired)
    if len(playing) == 1:
        return "last_seat"
    return "all_passed" if playing.issubset(state.passed) else None


def half_points(state: State) -> list[int]:
    points = [player.bonus for player in state.players]
    for tile in state.board.values():
        if not tile.face_down:
            points[tile.owner] += SCALE
    return points


def outcome(state: State) -> Outcome:
    points = half_points(state)
    ranks = ranked_with_leavers(points, state.retired)  # T29
    return Outcome(ranks, tuple(points), known(reason(state)), SCALE)
