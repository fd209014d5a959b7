import itertools

import pytest
from msgspec import UNSET

from turnlog_domain.kernel.contract.outcome import Result, ranked
from turnlog_domain.matches.messages import MatchResult
from turnlog_projections.ratings import rate, unrated


def after(*ranks, teams=UNSET):
    players = tuple("abcde"[: len(ranks)])
    result = MatchResult(
        "m", "g", "finished", players, {}, Result(ranks, None, "why", teams), "", True, 1, 0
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


def gains(*ranks, teams):
    return [each.mu - 25 for each in after(*ranks, teams=teams)]


def test_partners_gain_together_what_their_opponents_lose():
    won, lost, *others = gains(1, 3, 1, 3, teams=(0, 1, 0, 1))
    assert others == [won, lost]
    assert won == pytest.approx(-lost)
    assert won > 1


def test_a_small_team_and_a_large_one_have_the_same_at_stake():
    few = gains(1, 2, 2, 2, 2, teams=(7, 0, 0, 0, 0))
    many = gains(5, 1, 1, 1, 1, teams=(7, 0, 0, 0, 0))
    assert few == pytest.approx([-each for each in many])
    assert few[0] == pytest.approx(many[1])


def test_a_leaver_loses_whatever_the_team_does_and_spares_the_partner_nothing():
    won, lost, *_ = gains(1, 3, 1, 3, teams=(0, 1, 0, 1))
    assert gains(1, 2, 4, 2, teams=(0, 1, 0, 1)) == pytest.approx([won, lost, lost, lost])
    assert gains(3, 1, 4, 1, teams=(0, 1, 0, 1)) == pytest.approx([lost, won, lost, won])
