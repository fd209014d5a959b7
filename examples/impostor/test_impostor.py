import pytest
from turnlog_impostor import FellSilent, Guess, Impostor, RoleDealt, Said, Say, Vote

from turnlog import conformance
from turnlog.testing import LocalMatch

GAME = Impostor()


def dealt():
    """Seat 1 is the impostor, and the word is "circus"."""
    return LocalMatch(GAME, 3, dice=[2, 3])


def after_votes(*suspects):
    match = dealt()
    match.wait(60)
    for seat, suspect in enumerate(suspects):
        match.play(seat, Vote(suspect))
    return match


def test_i1_each_seat_learns_only_its_own_role():
    told = [dealt().seen(viewer) for viewer in (0, 1, None)]
    assert told == [[RoleDealt(0, "circus")], [RoleDealt(1, None)], []]


def test_i2_the_talk_lasts_a_minute_whatever_is_said():
    match = dealt()
    assert match.wait(59) == []
    assert match.play(0, Say("Mind the lions.")) == [Said(0, "Mind the lions.")]
    assert match.refusal(0, Say("a" * 81)).rule == "I2"
    assert match.wait(1) == [FellSilent(0), FellSilent(1), FellSilent(2)]
    assert match.legal(0) == [Vote(1), Vote(2)]


def test_i3_the_impostor_escapes_a_tie():
    result = after_votes(1, 2, 0).result
    assert (result.ranks, result.teams, result.reason) == ((2, 1, 2), (0, 1, 0), "escaped")


@pytest.mark.parametrize(("guess", "winners"), [("Circus", [1]), ("zoo", [0, 2])])
def test_i4_an_impostor_who_is_caught_has_one_guess(guess, winners):
    match = after_votes(1, 0, 1)
    match.play(1, Guess(guess))
    assert [seat for seat, rank in enumerate(match.result.ranks) if rank == 1] == winners


def test_i5_the_side_of_a_seat_that_leaves_loses():
    match = dealt()
    match.play(0, {"type": "Resign"})
    assert [rank == 1 for rank in match.result.ranks] == [False, True, False]


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_impostor_conforms(check):
    check(GAME)
