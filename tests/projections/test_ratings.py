from turnlog_domain.kernel.outcome import Result
from turnlog_projections.ratings import rate, unrated
from turnlog_projections.results import MatchResult


def after(*ranks):
    players = tuple("abcd"[: len(ranks)])
    result = MatchResult(
        "m", "g", "finished", players, {}, Result(ranks, None, "why"), "", True, 1, 0
    )
    return rate(unrated(result), result)


def test_a_draw_between_equals_leaves_their_skill_and_narrows_the_doubt():
    one, other = after(1, 1)
    assert one.mu == other.mu == 25
    assert one.sigma < 25 / 3


def test_four_seats_are_rated_in_the_order_of_their_ranks():
    third, first, last, second = (each.mu for each in after(3, 1, 4, 2))
    assert first > second > third > last
