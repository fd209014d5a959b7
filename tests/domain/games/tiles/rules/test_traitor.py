import pytest

from tests.support.tiles import (
    A1,
    A2,
    B1,
    C1,
    FOUR,
    VAMPIRE,
    at,
    colours,
    flips,
    idle,
    kinds,
    on,
    open_cells,
    phantom,
    place,
    placing,
    shadow,
    shown,
    traitor,
)
from turnlog_domain.games.tiles import events


def test_t22_a_traitor_enters_in_the_opponents_colour_and_fights_when_it_turns():
    table = at(on(B1, 1, 1), on(A2, 0, 1))
    assert flips(place(table, A1, 9, traitor(2)) + idle(table, 2)) == set()
    assert colours(table) == ["11..", "0...", "...."]
    idle(table)
    assert colours(table) == ["00..", "0...", "...."]


@pytest.mark.parametrize(("seat", "colour"), [(1, 2), (3, 0)])
def test_t22_with_four_seats_a_traitor_takes_the_next_seats_colour(seat, colour):
    table = at(mode=FOUR, to_move=seat)
    place(table, A1, 5, traitor())
    assert shown(table, A1).owner == colour


def test_t22_only_the_seat_whose_colour_a_traitor_shows_may_sacrifice_it():
    table = at(on(A1, 1, 5, traitor(3), played_by=0))
    assert table.refusal(0, placing(table, A1, level=4)).rule == "T7"
    idle(table)
    assert open_cells(table, placing(table, A1, level=4)) == {A1}


def test_t22_a_traitor_can_be_flipped_and_fights_at_zero_all_the_same():
    table = at(on(B1, 1, (1, 9, 1, 1), traitor(), played_by=0), on(C1, 1, 5))
    assert flips(place(table, A1)) == {B1}
    assert flips(idle(table)) == {C1}


def test_t22_a_traitors_turning_is_no_flip_and_no_shadow_stops_it():
    table = at(on(A1, 0, 9, traitor(), shadow(2), played_by=1), on(B1, 0, 1))
    assert flips(idle(table)) == {B1}
    assert table.view().scores == (0, 2)
    assert shown(table, A1).counters == {"Shadow": 1}


def test_t22_a_traitors_vampire_drains_for_the_colour_shown():
    table = at(on(B1, 1, 9), on(A2, 0, 9))
    place(table, A1, 1, traitor(), VAMPIRE)
    assert (shown(table, B1).values[0], shown(table, A2).values[0]) == (9, 8)
    idle(table)
    assert (shown(table, B1).values[0], shown(table, A2).values[0]) == (8, 9)


def test_t22_a_traitors_second_counter_starts_at_once():
    table = at()
    place(table, A1, 5, traitor(3), phantom())
    assert kinds(idle(table), events.TraitorTurned, events.PhantomLeft) == ["PhantomLeft"]
