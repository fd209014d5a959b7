"""Each format's rules, as seeded properties."""

from collections import Counter
from itertools import chain, combinations

import pytest

from tests.support.tournaments import DESERTED, DRAWN, FIRST, SECOND, SECOND_ABSENT, Cup
from turnlog_domain.tournaments import commands, swiss
from turnlog_domain.tournaments.aggregate import Tournament

PLAYED = (FIRST, SECOND, DRAWN)


def boards(cup):
    return [each.players for each in chain(*cup.state.rounds)]


def imbalance(cup):
    pairs = [cup.state.seated(each) for each in cup.state.slots]
    firsts, seconds = (Counter(each[seat] for each in pairs) for seat in (0, 1))
    return max(abs(firsts[each] - seconds[each]) for each in cup.state.players)


def every_pairing(players, met):
    if not players:
        yield []
    for other in players[1:]:
        if frozenset([players[0], other]) not in met:
            for rest in every_pairing([p for p in players[1:] if p != other], met):
                yield [(players[0], other), *rest]


@pytest.mark.parametrize("players", [9, 12, 17, 32, 45])
def test_a_swiss_repeats_no_pairing_and_no_bye_and_evens_out_the_seats(players):
    for seed in range(3):
        cup = Cup("swiss", players, seed, rounds=5).start().play_out(*PLAYED)
        assert len(cup.state.rounds) == 5
        for round in cup.state.rounds:
            assert sorted(chain(*(each.players for each in round))) == sorted(cup.state.players)
        assert max(Counter(map(frozenset, boards(cup))).values()) == 1
        assert imbalance(cup) <= 2


@pytest.mark.parametrize("seed", range(10))
def test_no_swiss_pairing_has_closer_scores_than_the_one_chosen(seed):
    cup = Cup("swiss", 8, seed, rounds=3).start()
    for _ in range(2):
        met = set(map(frozenset, boards(cup)))
        cup.play(*PLAYED)
        points, pairs = cup.points(), [each.players for each in cup.view.pairings]
        gaps = [
            sum((points[one] - points[other]) ** 2 for one, other in each)
            for each in (pairs, *every_pairing(cup.state.players, met))
        ]
        assert gaps[0] == min(gaps[1:])


def test_the_bye_goes_to_the_lowest_score_that_has_had_none():
    cup, rested = Cup("swiss", 11, rounds=5).start(), set()
    while not cup.state.ended:
        [bye] = [each.players[0] for each in cup.view.pairings if each.match is None]
        before = cup.points() | {bye: cup.points()[bye] - 1}
        assert before[bye] == min(points for p, points in before.items() if p not in rested)
        rested.add(bye)
        cup.play(*PLAYED)


def test_a_swiss_looks_further_afield_when_it_must(monkeypatch):
    monkeypatch.setattr(swiss, "REACH", 1)
    assert len(Cup("swiss", 12, rounds=6).start().play_out(*PLAYED).state.rounds) == 6


def test_a_swiss_with_too_many_rounds_for_its_players_says_so_from_the_start():
    assert [Cup("swiss", 5, rounds=each).view.note for each in (4, 5)] == [None, None]
    cup = Cup("swiss", 4, rounds=4)
    assert "4 rounds need at least 5 players" in cup.view.note
    assert cup.start().view.rounds == 3
    view = cup.play_out(*PLAYED).view
    assert (view.status, view.round) == ("finished", 3)
    assert view.note.endswith("With 4, the last round is round 3.")


@pytest.mark.parametrize(("leavers", "cause"), [(1, "a repeated pairing"), (2, "too few players")])
def test_a_swiss_that_finishes_early_says_why(leavers, cause):
    cup = Cup("swiss", 3, rounds=3).start()
    for player in cup.state.rounds[0][-1].players + cup.state.rounds[0][0].players[: leavers - 1]:
        cup.send(commands.WithdrawFromTournament(player))
    view = cup.play_out(*PLAYED).view
    assert view.note.startswith("Only 1 of the 3 rounds")
    assert cause in view.note


def test_a_worker_refuses_pairs_that_break_a_rule_or_are_out_of_date():
    cup = Cup("swiss", 5, rounds=3).start()
    first = [tuple(map(cup.state.players.index, each)) for each in boards(cup)]
    for match in cup.state.unfinished_among():
        cup.send(commands.RecordResult(match, FIRST))
    for pairs, cause in ((first, "already"), (first[1:], "once"), (zip(range(5)), "one bye")):
        assert cause in cup.attempt(commands.PairRound(cup.state.version, tuple(pairs))).message
    assert cup.attempt(commands.PairRound(cup.state.version - 1, ())).code == "stale"


@pytest.mark.parametrize("players", range(2, 10))
def test_in_a_round_robin_everyone_meets_once(players):
    cup = Cup("round_robin", players).start().play_out(*PLAYED)
    met = sorted(tuple(sorted(each)) for each in boards(cup) if len(each) == 2)
    assert met == list(combinations(sorted(cup.state.players), 2))
    assert sum(cup.points().values()) == len(met)
    assert imbalance(cup) <= 1


@pytest.mark.parametrize(
    ("format", "terms"),
    [
        ("swiss", {"rounds": 7, "best_of": 3}),
        ("round_robin", {"best_of": 3}),
        ("knockout", {"best_of": 3}),
        ("knockout", {}),
    ],
)
def test_a_pairings_first_move_goes_to_whoever_has_had_fewer(format, terms):
    for seed in range(2):
        cup, balance = Cup(format, 12, seed, **terms).start().play_out(*PLAYED), Counter()
        for pairing in filter(lambda each: each.fixtures, chain(*cup.state.rounds)):
            assert balance[pairing.players[0]] <= balance[pairing.players[1]]
            for first, second in (cup.state.seated(each.match) for each in pairing.fixtures):
                balance.update({first: 1, second: -1})
        assert imbalance(cup) <= 2


def test_a_match_that_was_not_played_gives_nobody_a_first_move():
    cup = Cup("swiss", 4, rounds=2).start()
    missed, played = cup.view.pairings
    cup.record(missed.match, SECOND_ABSENT)
    cup.record(played.match, FIRST)
    assert {each.players for each in cup.view.pairings} == {
        (missed.players[0], played.players[0]),
        (played.players[1], missed.players[1]),
    }


@pytest.mark.parametrize("players", [2, 3, 5, 8, 13])
def test_a_knockout_ends_with_its_only_unbeaten_player_first(players):
    cup = Cup("knockout", players, players).start().play_out(FIRST, SECOND)
    losers = [p.players[p.halves.index(0)] for p in chain(*cup.state.rounds) if p.fixtures]
    assert sorted(losers) == sorted(each.player for each in cup.view.standings[1:])
    assert [(each.player, each.rank) for each in cup.view.standings[1:2]] == [(losers[-1], 2)]


@pytest.mark.parametrize("seed", range(30))
def test_a_knockout_has_one_winner_whatever_happens(seed):
    cup = Cup("knockout", 2 + seed % 7, seed, best_of=1 + seed % 3).start()
    if seed % 4 == 0:
        cup.send(commands.WithdrawFromTournament("p0"))
    cup.go_on().play_out(*[(DRAWN,), (DESERTED,), (*PLAYED, DESERTED, SECOND_ABSENT)][seed // 10])
    assert [each.rank for each in cup.view.standings[:2]] == [1, 2]
    again = Tournament("t")
    again.apply(map(Tournament.commit_in, cup.lines))
    assert again == cup.state


def test_the_draw_comes_from_the_secret():
    draws = [Cup("knockout", 8, seed).start().state.players for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
