import pytest
from turnlog_impostor import FellSilent, Guess, Impostor, RolesDealt, Said, Say, Vote, Voted

from turnlog import conformance
from turnlog.testing import LocalMatch

GAME = Impostor()


def dealt():
    """Four seats, of which seat 2 is the impostor. The word is bakery."""
    return LocalMatch(GAME, seats=4, dice=[3, 2])


def voted(*suspects):
    match = dealt()
    match.wait(60)
    for seat, suspect in enumerate(suspects):
        match.play(seat, Vote(suspect))
    return match


def test_i1_everyone_but_the_impostor_is_told_the_word():
    match = dealt()
    assert match.seen(0) == [RolesDealt(word="bakery")]
    assert match.seen(2) == [RolesDealt(impostor=2)]
    assert match.seen() == [RolesDealt()]


def test_i2_the_talk_lasts_a_minute_whatever_is_said():
    match = dealt()
    match.wait(59)
    assert match.play(0, Say("It smells good.")) == [Said(0, "It smells good.")]
    assert match.wait(1) == [FellSilent(seat) for seat in range(4)]


def test_i2_a_seat_has_three_lines_of_eighty_characters():
    match = dealt()
    assert match.refusal(0, Say("a" * 81)).rule == "I2"
    for _ in range(3):
        match.play(0, Say("a" * 80))
    assert match.refusal(0, Say("a")).rule == "I2"


def test_i3_a_vote_is_secret_and_for_another_seat():
    match = voted(2)
    assert match.seen(0) == [*match.seen(1), Voted(0, 2)]
    assert match.refusal(1, Vote(1)).rule == "I3"


def test_i3_the_impostor_escapes_on_a_tie():
    result = voted(2, 2, 0, 0).result
    assert (result.winners, result.reason) == ((2,), "escaped")


@pytest.mark.parametrize(("word", "winners"), [(" BAKERY ", (2,)), ("circus", (0, 1, 3))])
def test_i4_a_caught_impostor_wins_by_guessing_the_word(word, winners):
    match = voted(2, 2, 0, 2)
    match.play(2, Guess(word))
    assert match.result.winners == winners


@pytest.mark.parametrize(("leaver", "winners"), [(0, (2,)), (2, (0, 1, 3))])
def test_i5_a_leavers_side_loses(leaver, winners):
    match = dealt()
    match.play(leaver, {"type": "Resign"})
    assert match.result.winners == winners


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_it_conforms(check):
    check(GAME)
