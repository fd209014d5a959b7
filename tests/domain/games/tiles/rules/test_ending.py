import pytest

from tests.support.tables import of_type
from tests.support.tiles import (
    A1,
    A2,
    B1,
    B2,
    B3,
    C1,
    C2,
    C3,
    D1,
    D2,
    D3,
    FOUR,
    MACE,
    SAGE,
    all_but,
    at,
    berserker,
    card,
    colours,
    flips,
    idle,
    on,
    phantom,
    place,
    shadow,
    shown,
    spy,
    traitor,
)
from turnlog.testing import LocalMatch
from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.commands import Pass
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.match.commands import Resign


def pass_turns(table, turns):
    for _ in range(turns):
        table.play(table.state.to_move, Pass())


def test_t26_the_match_ends_after_the_fight_of_the_card_that_fills_the_board():
    table = at(on(B1, 1, 1), *all_but(A1, B1))
    assert not table.view().over
    place(table, A1)
    assert table.result == Result((2, 1), (2, 10), "board_full")
    assert table.view().over


def test_t26_no_counter_runs_once_the_board_is_full():
    last = on(A1, 1, 9, phantom()), on(B1, 0, 9, traitor(), played_by=1)
    table = at(*last, *all_but(A1, B1, D3))
    place(table, D3)
    assert table.result.scores == (2, 10)


@pytest.mark.parametrize(("ability", "scores"), [(spy(), (0, 11)), (traitor(), (0, 12))])
def test_t26_a_spy_or_a_traitor_that_fills_the_board_never_fights(ability, scores):
    table = at(on(B1, 1, 1), *all_but(A1, B1))
    place(table, A1, 9, ability)
    assert table.result.scores == scores


def test_t26_a_sacrifice_fills_no_cell():
    table = at(*all_but(A1, owner=0))
    place(table, D3, level=4)
    assert table.waiting == (1,)


@pytest.mark.parametrize(("mode", "seats"), [("3x4", 2), (FOUR, 4)])
def test_t26_the_match_ends_when_every_seat_has_passed_in_a_row(mode, seats):
    table = at(on(A1, 0, 5, SAGE), mode=mode, hands=[])
    pass_turns(table, seats)
    assert table.result.reason == "all_passed"


@pytest.mark.parametrize("hand", [[card()], [card(level=4)] * 4], ids=["place", "exchange"])
def test_t26_any_other_move_breaks_the_row_of_passes(hand):
    table = at(hands=[[], hand])
    pass_turns(table, 1)
    table.play(1, table.legal(1)[0])
    assert not table.view().players[0].passed
    pass_turns(table, 2)
    assert table.result.reason == "all_passed"


@pytest.mark.parametrize("ability", [shadow(), berserker(), spy(), traitor(), phantom()])
def test_t26_a_pass_does_not_count_while_a_counter_is_on_the_board(ability):
    table = at(on(A1, 1, 5, ability), hands=[], rules=1)  # Version 1 asks for every pass.
    pass_turns(table, 2)
    assert not table.over
    pass_turns(table, 1)
    assert table.result.reason == "all_passed"


@pytest.mark.parametrize(("count", "bonus"), [(0, 0), (1, 0), (2, 0.5), (3, 1), (4, 1)])
def test_t27_a_card_scores_one_and_a_fight_of_several_flips_a_bonus(count, bonus):
    table = at(*(on(cell, 1, 1) for cell in [B1, C2, B3, A2][:count]), on(D3, 1))
    place(table, B2)
    assert table.view().scores == (1 + count + bonus, 1)
    assert table.view().players[0].bonus == bonus


@pytest.mark.parametrize(("owner", "ability"), [(1, spy()), (0, traitor())])
def test_t27_a_delayed_fight_earns_the_bonus_for_the_fighting_cards_colour(owner, ability):
    table = at(on(B1, 0, 1), on(A2, 0, 1), on(A1, owner, 9, ability, played_by=1))
    idle(table)
    assert table.view().scores == (0, 3.5)


def test_t27_two_fights_of_one_flip_each_earn_nothing():
    table = at(on(A1, 1, 9, spy()), on(B1, 0, 1), on(D3, 1, 9, spy()), on(C3, 0, 1))
    idle(table)
    assert table.view().scores == (0, 4)


def test_t27_a_bonus_is_kept_whatever_becomes_of_the_card():
    table = at(on(A1, 1, 1), on(C1, 1, 1))
    place(table, B1, 5, phantom())
    place(table, B2, 9)
    assert colours(table) == ["0.0.", ".1..", "...."]
    assert table.view().scores == (2.5, 1)


def test_t27_a_bonus_can_decide_the_match():
    own = [on(cell, 0) for cell in (D1, D2, D3)]
    table = at(on(B1, 1, 1), on(A2, 1, 1), *own, *all_but(A1, B1, A2, D1, D2, D3))
    place(table, A1)
    assert table.result == Result((1, 2), (6.5, 6), "board_full")


def test_t27_equal_scores_share_a_rank():
    table = at(on(A1, 1), on(B1, 3), mode=FOUR, hands=[])
    pass_turns(table, 4)
    assert table.result.ranks == (3, 1, 3, 1)


def test_t28_a_seat_that_leaves_is_skipped_and_its_cards_stay():
    table = at(on(A1, 1), mode=FOUR)
    table.play(1, Resign())
    idle(table)
    assert table.waiting == (2,)
    assert table.view().scores == (0, 1, 0, 0)


def test_t28_a_seat_may_leave_in_its_own_turn():
    table = at(mode=FOUR)
    table.play(0, Resign())
    assert table.waiting == (1,)
    assert not table.game.playing(table.state, 0)


def test_t28_a_seat_may_leave_before_it_has_chosen_a_hand():
    table = LocalMatch("tiles", [{}] * 4, options={"mode": FOUR})
    table.play(2, Resign())
    assert list(table.waiting) == [0, 1, 3]


def test_t28_the_counters_of_a_seat_that_left_still_drop_and_resolve():
    table = at(on(A1, 1, 9, spy(2)), on(B1, 0, 1), mode=FOUR)
    table.play(1, Resign())
    assert flips(idle(table, 3)) == set()
    assert flips(idle(table)) == {B1}


def test_t28_a_seat_that_left_ranks_last_whatever_its_score():
    table = at(on(A1, 1), on(B1, 1), on(C1, 2), mode=FOUR, hands=[])
    table.play(1, Resign())
    pass_turns(table, 3)
    assert table.result == Result((2, 4, 1, 2), (0, 2, 1, 0), "all_passed")


def test_t29_the_last_seat_in_wins_and_the_first_to_leave_ranks_lowest():
    table = at(on(A1, 2), mode=FOUR)
    for seat in (2, 0, 3):
        assert not table.over
        table.play(seat, Resign())
    assert table.result == Result((3, 1, 4, 2), (0, 0, 1, 0), "last_seat")


def test_t30_a_traitor_takes_the_colour_of_the_next_seat_that_is_still_in():
    table = at(mode=FOUR)
    table.play(1, Resign())
    place(table, A1, 5, traitor(2))
    assert shown(table, A1).owner == 2


def test_t31_no_card_is_drawn_after_the_one_that_fills_the_board():
    assert of_type(place(at(*all_but(A1)), A1), events.CardsDrawn) == []


def test_statistics_count_the_deck_and_each_ability_that_reached_the_board():
    table = at(on(A1, 1, 5, SAGE, played_by=0), on(B1, 0, 5, MACE, played_by=1))
    place(table, D3, 5, phantom())
    idle(table)
    fielded = [("deck", "own deck"), ("card", "Phantom"), ("card", "Sage")]
    assert list(table.game.fielded(table.state, 0)) == fielded
    table = LocalMatch("tiles", [{"level": 7}, {}])
    assert list(table.game.fielded(table.state, 0)) == [("deck", "player level 7")]
