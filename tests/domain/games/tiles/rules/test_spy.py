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
    MACE,
    RENEGADE,
    SAGE,
    VAMPIRE,
    all_but,
    at,
    berserker,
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
    spy,
    wall,
)
from turnlog_domain.games.tiles import events


def test_t20_a_spy_fights_only_when_it_is_revealed():
    table = at(on(B1, 1, 1))
    assert flips(place(table, A1, 9, spy(2)) + idle(table, 2)) == set()
    assert shown(table, A1).face_down
    told = idle(table)
    assert kinds(told, events.SpyRevealed, events.TileFlipped) == ["SpyRevealed", "TileFlipped"]
    assert shown(table, A1).values == (9, 9, 9, 9)


def test_t20_a_spy_is_sacrificed_only_once_it_is_face_up():
    table = at(on(A1, 0, 5, spy()))
    command = placing(table, A1, level=4)
    assert table.refusal(0, command).rule == "T20"
    idle(table, 2)
    assert open_cells(table, command) == {A1}


def test_t20_a_spy_is_flipped_only_once_it_is_face_up_even_by_a_renegade():
    table = at(on(B1, 1, 1, spy()))
    assert flips(place(table, A1, 9, RENEGADE) + idle(table)) == set()
    assert flips(place(table, C1, 9)) == {B1}


def test_t20_a_spy_joins_the_running_score_when_it_is_revealed():
    table = at(on(A1, 1, 5, spy()))
    assert table.view().scores == (0, 0)
    idle(table)
    assert table.view().scores == (0, 1)


def test_t20_a_spy_that_is_face_down_at_the_end_stays_so_and_counts_for_nobody():
    table = at(on(A1, 1, 5, spy()), *all_but(A1, D3))
    place(table, D3)
    assert table.result.scores == (1, 10)
    assert shown(table, A1).values is None


def test_t20_a_spys_vampire_sleeps_until_the_reveals_fight():
    table = at(on(B1, 1, 5))
    place(table, A1, 5, spy(), VAMPIRE)
    assert shown(table, B1).values == (5, 5, 5, 5)
    assert flips(idle(table)) == {B1}


@pytest.mark.parametrize(
    ("ability", "flipped"),
    [(MACE, {B1, C2}), (RENEGADE, {B1, B3}), (berserker(), {B1, A2}), (wall("top"), set())],
)
def test_t20_a_spys_other_ability_works_in_the_reveals_fight(ability, flipped):
    around = on(B1, 0, 1), on(C2, 0, 1), on(B3, 0, 1, shadow()), on(A2, 0, 5)
    table = at(*around, on(B2, 1, 5, spy(), ability), walls=[(B2, C2)])
    assert flips(idle(table)) == flipped


@pytest.mark.parametrize("ability", [shadow(2), berserker(2), phantom(2)])
def test_t20_a_spys_second_counter_shows_in_full_at_the_reveal_and_drops_a_round_later(ability):
    table = at()
    place(table, A1, 5, ability, spy(2))
    idle(table, 3)
    assert shown(table, A1).counters == {ability.type: 2}
    idle(table, 2)
    assert shown(table, A1).counters == {ability.type: 1}


def test_t20_a_spys_sage_first_grows_a_round_after_the_reveal():
    table = at(dice=[1])
    place(table, A1, 5, spy(), SAGE)
    idle(table)
    assert shown(table, A1).values == (5, 5, 5, 5)
    idle(table, 2)
    assert shown(table, A1).values == (6, 5, 5, 5)
