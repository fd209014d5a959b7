import pytest
from turnlog_partners import CardPlayed, GiftChosen, GiftReceived, Give, Partners, Play, TrickTaken

from turnlog import conformance
from turnlog.testing import LocalMatch

GAME = Partners()


def exchanged():
    match = LocalMatch(GAME, seed="a")
    for seat in range(4):
        match.play(seat, match.default(seat))
    return match


def holding(*hands):
    match = exchanged()
    match.state.hands = [hand.split() for hand in hands]
    return match


def test_p1_each_seat_is_dealt_five_cards_in_secret():
    match = LocalMatch(GAME)
    assert len({card for seat in range(4) for card in match.view(seat).hand}) == 20
    assert [len(dealt.cards) for dealt in match.seen(1)] == [0, 5, 0, 0]


def test_p2_two_cards_may_be_given_in_any_order():
    match = LocalMatch(GAME)
    first, second, third, *_ = match.view(0).hand
    assert len(match.legal(0)) == 1
    assert match.refusal(0, Give((first, second, third))).rule == "P2"
    assert match.refusal(0, Give((first, first))).rule == "P2"
    assert match.play(0, Give((third, first))) == [GiftChosen(0, (first, third))]
    assert match.seen(2) == LocalMatch(GAME).seen(2)
    assert first not in match.view(2).hand


def test_p2_the_cards_change_hands_once_all_have_chosen():
    match = exchanged()
    gift = match.view(0).given
    assert match.seen(2)[-1] == GiftReceived(2, gift)
    assert set(gift) <= set(match.view(2).hand) - set(match.view(0).hand)


def test_p3_a_seat_follows_suit_if_it_can():
    match = holding("1♣ 1♦", "2♣ 2♦", "3♥ 3♦", "4♣ 4♦")
    match.play(0, Play("1♣"))
    assert match.refusal(1, Play("2♦")).message == "You must follow ♣."
    match.play(1, Play("2♣"))
    assert list(match.legal(2)) == [Play("3♥"), Play("3♦")]


def test_p4_the_highest_card_of_the_suit_takes_the_trick_and_leads():
    match = holding("1♣ 1♦", "3♣ 2♦", "5♥ 3♦", "2♣ 4♦")
    for seat, card in enumerate(["1♣", "3♣", "5♥"]):
        match.play(seat, Play(card))
    assert match.play(3, Play("2♣")) == [CardPlayed(3, "2♣"), TrickTaken(1)]
    assert match.waiting == [1]


def test_p5_partners_win_together():
    result = holding("1♣", "2♣", "3♣", "4♣").finish()
    assert (result.winners, result.teams) == ((1, 3), (0, 1, 0, 1))


def test_p5_a_leavers_team_loses():
    match = LocalMatch(GAME)
    match.play(1, {"type": "Resign"})
    assert match.result.winners == (0, 2)


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_it_conforms(check):
    check(GAME)
