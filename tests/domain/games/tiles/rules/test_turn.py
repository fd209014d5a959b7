import pytest

from tests.support.tiles import (
    A1,
    B1,
    C1,
    at,
    card,
    colours,
    idle,
    kinds,
    on,
    open_cells,
    phantom,
    place,
    placing,
    shown,
    traitor,
)
from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.commands import ExchangeCards, Pass, PlaceCard


def named(*ids, level=1):
    return [card(level=level, id=each) for each in ids]


def held(table, seat=0):
    return [face.id for face in table.view(seat).hand]


def discarded(table):
    return [[face.sides[0] for face in player.discards] for player in table.view().players]


@pytest.mark.parametrize("level", [1, 2, 3])
def test_t6_a_low_card_is_placed_and_fights_and_then_the_seat_draws(level):
    table = at(on(B1, 1, 4), hands=[named("x", level=level)], decks=[named("next", "last")])
    told = table.play(0, PlaceCard("x", A1))
    assert [type(event) for event in told[:3]] == [
        events.CardPlaced,
        events.TileFlipped,
        events.CardsDrawn,
    ]
    assert colours(table) == ["00..", "....", "...."]
    assert held(table) == ["next"]
    assert table.waiting == (1,)


@pytest.mark.parametrize("owner", [0, 1])
def test_t6_a_low_card_needs_an_empty_cell(owner):
    table = at(on(A1, owner))
    assert table.refusal(0, placing(table, A1, level=3)).rule == "T6"


def test_t6_only_a_card_in_the_seats_own_hand_is_placed():
    table = at(hands=[named("mine"), named("theirs")], decks=[named("later")])
    assert table.refusal(0, PlaceCard("theirs", A1)).rule == "T6"
    assert table.refusal(0, PlaceCard("later", A1)).rule == "T6"


@pytest.mark.parametrize("level", [4, 5])
def test_t7_a_high_card_only_replaces_a_card_of_the_seats_colour(level):
    table = at(on(A1, 0, played_by=1), on(B1, 1, played_by=0))
    assert open_cells(table, placing(table, A1, level=level)) == {A1}
    assert table.refusal(0, placing(table, B1, level=level)).rule == "T7"
    assert table.refusal(0, placing(table, C1, level=level)).rule == "T7"


def test_t7_a_sacrifice_fights_and_then_the_seat_draws():
    table = at(on(A1, 0, 1), on(B1, 1, 6))
    told = place(table, A1, 7, level=4)
    assert shown(table, A1).values == (7, 7, 7, 7)
    assert kinds(told, events.TileFlipped, events.CardsDrawn) == ["TileFlipped", "CardsDrawn"]


def test_t7_the_replaced_card_goes_to_the_discards_of_the_seat_that_played_it():
    table = at(on(A1, 0, 2, played_by=1))
    place(table, A1, 7, level=4)
    assert discarded(table) == [[], [2]]


def test_t7_the_replaced_cards_counters_end_without_effect():
    table = at(on(A1, 0, 2, traitor(), phantom(), played_by=1))
    place(table, A1, 7, level=4)
    idle(table, 2)
    assert (shown(table, A1).owner, shown(table, A1).counters) == (0, {})


def test_t8_an_exchange_swaps_three_cards_in_any_order_and_ends_the_turn():
    table = at(hands=[named(*"abcd")], decks=[named(*"wxyz")])
    table.play(0, ExchangeCards(("d", "a", "c")))
    assert held(table) == [*"bwxy"]
    assert [face.id for face in table.view().players[0].discards] == [*"acd"]
    assert table.view().board == ()
    assert table.waiting == (1,)


@pytest.mark.parametrize("cards", ["", "ab", "abcd", "aab", "abcc", "abz"])
def test_t8_an_exchange_is_of_exactly_three_held_cards(cards):
    table = at(hands=[named(*"abcd"), named("z")])
    assert table.refusal(0, ExchangeCards(tuple(cards))).rule == "T8"


@pytest.mark.parametrize("left", ["xy", ""])
def test_t8_a_seat_draws_only_what_is_left_and_discards_never_return(left):
    table = at(hands=[named(*"abc")], decks=[named(*left)])
    table.play(0, ExchangeCards(("a", "b", "c")))
    assert held(table) == [*left]
    assert table.view().players[0].deck == 0


def test_t8_t9_a_seat_that_holds_three_cards_cannot_pass():
    table = at(hands=[named(*"abc", level=4)])
    assert table.legal(0) == [ExchangeCards(("a", "b", "c"))]
    assert table.refusal(0, Pass()).rule == "T9"


@pytest.mark.parametrize("level", [1, 4])
def test_t9_a_seat_that_can_place_or_sacrifice_cannot_pass(level):
    table = at(on(A1, 0), hands=[named("a", level=level)])
    assert table.refusal(0, Pass()).rule == "T9"


def test_t9_a_seat_with_nothing_else_to_do_passes_and_draws_nothing():
    table = at(on(A1, 1), hands=[named("a", "b", level=4)], decks=[named("x")])
    assert table.legal(0) == [Pass()]
    table.play(0, Pass())
    assert held(table) == ["a", "b"]
    assert table.waiting == (1,)


@pytest.mark.parametrize(("rules", "asked"), [(1, (0,)), (2, (1,))])
def test_t9_a_seat_that_has_run_out_of_cards_passes_unasked_from_version_2(rules, asked):
    table = at(hands=[named("a", "b", "c"), named("x", "y")], rules=rules)
    table.play(0, ExchangeCards(("a", "b", "c")))
    told = table.play(1, PlaceCard("x", A1))
    assert table.waiting == asked
    assert (events.SeatPassed(0, counts=True) in told) is (rules == 2)
