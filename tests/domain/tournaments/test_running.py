"""Entries, series, absences, corrections, and what a large tournament shows."""

import pytest
from msgspec import UNSET, structs

from tests.support.tournaments import DESERTED, DRAWN, FIRST, SECOND, SECOND_ABSENT, Cup
from turnlog_domain.tournaments import commands
from turnlog_domain.tournaments.fixtures import LOST


def only(cup):
    [pairing] = cup.view.pairings
    return pairing


def test_a_series_changes_seats_and_stops_once_it_is_decided():
    cup = Cup("knockout", 2, best_of=3).start()
    one, other = only(cup).players
    cup.play(FIRST)
    assert (only(cup).players, only(cup).score, only(cup).points) == ((other, one), (0, 1), None)
    cup.play(SECOND)
    assert (len(only(cup).matches), only(cup).through, cup.view.status) == (2, one, "finished")


def test_a_drawn_knockout_plays_two_more_and_then_goes_by_the_draw():
    cup = Cup("knockout", 2).start().play_out(DRAWN)
    assert (len(only(cup).matches), only(cup).through) == (3, cup.state.players[0])


def test_whoever_withdraws_from_a_series_loses_it():
    cup = Cup("swiss", 2, rounds=1, best_of=3).start()
    one, other = only(cup).players
    cup.send(commands.WithdrawFromTournament(one))
    cup.play(FIRST)
    assert (cup.points(), len(only(cup).matches)) == ({one: 0, other: 1}, 1)


def test_two_absentees_both_lose_and_a_second_miss_withdraws():
    cup = Cup("round_robin", 4).start()
    cup.play(DESERTED)
    assert (set(cup.points().values()), cup.state.withdrawn) == ({0}, set())
    one, other = cup.view.pairings
    cup.record(one.match, SECOND_ABSENT)
    cup.record(other.match, FIRST)
    assert cup.state.withdrawn == {one.players[1]}
    assert sorted(len(each.players) for each in cup.view.pairings) == [1, 2]


def test_a_match_that_the_service_lost_is_played_again():
    cup = Cup("swiss", 2, rounds=1).start()
    one, other = only(cup).players
    cup.play(LOST)
    assert (only(cup).playing, len(only(cup).matches), only(cup).players) == (True, 2, (one, other))
    cup.play(FIRST)
    assert cup.points() == {one: 1, other: 0}


def test_corrections_change_the_standings_and_no_pairing():
    cup = Cup("swiss", 4, rounds=2).start()
    one, other = cup.view.pairings
    cup.play(FIRST)
    paired = cup.view.pairings
    cup.record(one.match, structs.replace(FIRST, voided=True))
    cup.send(commands.AdjudicatePairing(1, other.players[1], "win", "appeal"))
    assert {player for player, points in cup.points().items() if points} == {other.players[1]}
    assert cup.view.pairings == paired
    assert cup.attempt(commands.RecordResult(other.match, SECOND)).code == "stale"


def test_a_pause_holds_back_the_next_round():
    cup = Cup("round_robin", 4).start()
    cup.send(commands.PauseTournament())
    cup.play(FIRST)
    assert (cup.view.round, cup.state.unfinished) == (1, 0)
    cup.send(commands.ResumeTournament())
    assert cup.go_on().view.round == 2


def test_entries_are_bounded():
    cup = Cup("round_robin", 48)
    assert "full" in cup.attempt(commands.EnterTournament("late")).message
    for _ in range(4):
        cup.send(commands.WithdrawFromTournament("p0"))
        cup.send(commands.EnterTournament("p0"))
    cup.send(commands.WithdrawFromTournament("p0"))
    assert "5 times" in cup.attempt(commands.EnterTournament("p0")).message
    assert Cup("swiss", 0, rounds=30, best_of=9).view.capacity == 88


@pytest.mark.parametrize(("players", "is_shown"), [(128, True), (129, False)])
def test_a_large_tournament_pushes_no_view_for_one_result(players, is_shown):
    def has_view():
        cup.hosted.show_all([update := cup.hosted.reply(None, None)], 0)
        return update.view is not UNSET

    cup = Cup("knockout", players).start()
    assert has_view()
    cup.send(commands.RecordResult(cup.state.unfinished_among()[0], FIRST))
    assert has_view() == is_shown
