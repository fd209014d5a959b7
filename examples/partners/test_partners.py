import pytest
from turnlog_partners import CardPlayed, Partners, PassCards, PlayCard, TrickTaken

from turnlog import conformance
from turnlog.testing import LocalMatch

GAME = Partners()


def test_p2_any_two_cards_of_the_hand_reach_the_partner_once_all_have_chosen():
    match = LocalMatch(GAME)
    first, *_, last = match.view(0).hand
    assert match.refusal(0, PassCards((first,))).rule == "P2"
    match.play(0, PassCards((last, first)))
    assert first not in match.view(2).hand
    for seat in (1, 2, 3):
        match.play(seat, match.default(seat))
    assert {first, last} < set(match.view(2).hand)


def test_p3_a_seat_follows_suit_and_p4_the_highest_card_of_that_suit_takes_the_trick():
    match = LocalMatch(GAME)
    for seat in range(4):
        match.play(seat, match.default(seat))
    match.state.hands = [["♣2", "♦1"], ["♣3", "♦2"], ["♠5", "♦3"], ["♣1", "♦4"]]
    match.play(0, PlayCard("♣2"))
    assert match.refusal(1, PlayCard("♦2")).message == "You must follow suit."
    match.play(1, PlayCard("♣3"))
    match.play(2, PlayCard("♠5"))
    assert match.play(3, PlayCard("♣1")) == [CardPlayed(3, "♣1"), TrickTaken(1)]


def test_p5_partners_win_together():
    result = LocalMatch(GAME).finish()
    assert result.teams == (0, 1, 0, 1)
    assert [rank == 1 for rank in result.ranks] == [tricks >= 3 for tricks in result.scores]


def test_p5_the_team_of_a_seat_that_leaves_loses():
    match = LocalMatch(GAME)
    match.play(1, {"type": "Resign"})
    assert [rank == 1 for rank in match.result.ranks] == [True, False, True, False]


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_partners_conforms(check):
    check(GAME)
