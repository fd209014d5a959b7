from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog_domain.players.events import Terms
from turnlog_domain.players.pairing import Waiting, pair, strength

TERMS = Terms("tiles", None, {}, 2, None)


def waiting(player, mu, level=1, since=0):
    seek = Waiting(player, 1, TERMS, since, 10**9, level)
    return strength(mu, seek), seek


def groups(candidates, seats=2, now=0, may_meet=lambda one, other: True):
    return [{seek.player for seek in each.seeks} for each in pair(candidates, seats, now, may_meet)]


def test_the_closest_are_paired_first():
    candidates = [waiting("a", 20), waiting("b", 24), waiting("c", 25), waiting("d", 40)]
    assert groups(candidates) == [{"b", "c"}]


def test_a_gap_in_rating_or_in_level_is_bridged_by_waiting():
    for other in (waiting("b", 40), waiting("b", 25, level=6)):
        assert groups([waiting("a", 25), other], now=8000) == []
        assert groups([waiting("a", 25), other], now=9000) == [{"a", "b"}]


def test_two_who_may_not_meet_are_looked_past():
    candidates = [waiting("a", 20), waiting("b", 21), waiting("c", 24)]
    assert groups(candidates, may_meet=lambda *two: "b" not in {s.player for s in two}) == [
        {"a", "c"}
    ]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(0, 50), max_size=20), st.integers(2, 4), st.integers(0, 60_000))
def test_groups_are_full_apart_and_close_and_leave_no_group_unpaired(ratings, seats, now):
    left, tolerance = {f"p{n}": mu for n, mu in enumerate(ratings)}, 6 + now / 1000
    while found := groups([waiting(*each) for each in left.items()], seats, now):
        for group in found:
            strengths = [left.pop(player) for player in group]
            assert len(strengths) == seats
            assert max(strengths) - min(strengths) <= tolerance
    rest = sorted(left.values())
    assert all(high - low > tolerance for low, high in zip(rest, rest[seats - 1 :], strict=False))


def test_large_tables_are_filled_and_few_pairs_are_asked_about():
    asked, candidates = [], [waiting(f"p{n:03}", 25) for n in range(400)]
    tables = groups(candidates, 40, may_meet=lambda *pair: not asked.append(pair))
    assert [len(each) for each in tables] == [40] * 10
    assert len(asked) < 2 * 40 * len(candidates)
