import itertools

import pytest

from turnlog_domain.kernel.contract.outcome import Result, ranked
from turnlog_domain.matches.messages import MatchResult
from turnlog_projections.ratings import rate, unrated


def after(*ranks):
    players = tuple("abcde"[: len(ranks)])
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


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_among_equals_a_better_rank_rates_higher_for_every_pattern_of_ties(seats):
    for ranks in {ranked(merits) for merits in itertools.product(range(seats), repeat=seats)}:
        rated = zip(ranks, (each.rating for each in after(*ranks)), strict=True)
        for (rank, rating), (other_rank, other) in itertools.permutations(rated, 2):
            if rank == other_rank:
                assert rating == pytest.approx(other), ranks
            else:
                assert (rating > other) == (rank < other_rank), ranks
