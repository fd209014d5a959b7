"""The end and the score (T26 to T28)."""

from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Outcome, ranked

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


def outcome(state: State, why: str) -> Outcome:
    points = half_points(state)
    # T29: of the seats that left, the earliest ranks lowest.
    merits = [
        (False, state.retired.index(seat)) if seat in state.retired else (True, total)
        for seat, total in enumerate(points)
    ]
    return Outcome(ranked(merits), tuple(points), why, SCALE)
