import pytest

from tests.support.tiles import (
    A1,
    A2,
    B1,
    B2,
    B3,
    C1,
    C2,
    D3,
    FOUR,
    MACE,
    MAGNET,
    RENEGADE,
    at,
    flips,
    idle,
    on,
    open_cells,
    phantom,
    place,
    placing,
    shown,
    spy,
    traitor,
    wall,
)
from turnlog_domain.games.tiles.commands import Pass, PlaceCard
from turnlog_domain.kernel.match.commands import Resign


def allowed(table, *abilities):
    """The cells that `legal` lists for a low card, which is refused on any other."""
    name = placing(table, A1, 5, *abilities).card
    seat = table.state.to_move
    cells = open_cells(table, PlaceCard(name, A1))
    for cell in set(table.state.grid.cells) - cells:
        table.refusal(seat, PlaceCard(name, cell))
    return cells


def is_free(table, *abilities):
    return allowed(table, *abilities) == set(table.state.grid.cells) - set(table.state.board)


def test_t21_the_next_seat_places_beside_the_magnet():
    table = at(on(B1, 1))
    place(table, B2, 1, MAGNET)
    assert allowed(table) == set(table.view().pull) == {A2, C2, B3}
    assert table.refusal(1, placing(table, A1)).rule == "T21"


def test_t21_no_other_ability_binds():
    table = at()
    place(table, B2, 5, MACE)
    assert is_free(table)


def test_t21_a_sacrifice_is_exempt():
    table = at(on(D3, 1))
    place(table, A1, 5, MAGNET)
    place(table, D3, 7, level=4)
    assert shown(table, D3).card.level == 4


@pytest.mark.parametrize("mace", [[], [MACE]])
def test_t21_a_board_wall_stops_the_pull_even_of_a_mace(mace):
    table = at(walls=[(A1, B1)])
    place(table, A1, 5, MAGNET, *mace)
    assert allowed(table) == {A2}


def test_t21_the_magnets_own_wall_stops_the_pull():
    table = at()
    place(table, A1, 5, MAGNET, wall("bottom"))
    assert allowed(table) == {B1}


def test_t21_placing_is_free_when_the_magnet_pulls_to_no_empty_cell():
    table = at(on(B1, 0), walls=[(A1, A2)])
    place(table, A1, 5, MAGNET)
    assert is_free(table)


def test_t21_the_pull_is_judged_once_the_bound_seats_counters_have_resolved():
    table = at(on(B1, 1, 9, phantom()), on(A2, 0))
    place(table, A1, 5, MAGNET)
    assert allowed(table) == {B1}


@pytest.mark.parametrize("turn", [idle, lambda table: place(table, B1)], ids=["exchange", "place"])
def test_t21_a_magnet_binds_for_one_turn_whatever_the_seat_does(turn):
    table = at(mode=FOUR)
    place(table, B2, 5, MAGNET)
    turn(table)
    for _ in range(4):
        assert is_free(table)
        idle(table)


def test_t21_a_pass_uses_up_the_magnet():
    table = at(hands=[])
    place(table, B2, 5, MAGNET)
    table.play(1, Pass())
    assert is_free(table)


def test_t21_a_magnet_placed_by_sacrifice_binds():
    table = at(on(A1, 0))
    place(table, A1, 7, MAGNET, level=4)
    assert allowed(table) == {B1, A2}


def test_t21_a_magnet_that_has_changed_colour_binds():
    table = at(on(B1, 1, 9, spy()))
    assert flips(place(table, A1, 1, MAGNET)) == {A1}
    assert allowed(table) == {A2}


def test_t21_a_magnet_may_be_answered_with_a_magnet():
    table = at()
    place(table, A1, 5, MAGNET)
    place(table, B1, 5, MAGNET)
    assert allowed(table) == {C1, B2}


def test_t22_a_traitors_magnet_binds_the_seat_after_the_one_that_played_it():
    table = at(mode=FOUR)
    place(table, A1, 5, traitor(), MAGNET)
    assert table.waiting == (1,)
    assert allowed(table) == {B1, A2}


def test_t23_a_renegade_ignores_a_magnet_but_frees_no_other_card():
    table = at()
    place(table, A1, 5, MAGNET)
    assert is_free(table, RENEGADE)
    assert allowed(table) == {B1, A2}


def test_t30_a_magnet_passes_on_when_the_seat_that_it_binds_leaves():
    table = at(mode=FOUR)
    place(table, A1, 5, MAGNET)
    table.play(1, Resign())
    assert table.waiting == (2,)
    assert allowed(table) == {B1, A2}
