import pytest

from tests.support.tables import of_type
from tests.support.tiles import (
    A1,
    A2,
    A3,
    B1,
    B2,
    B3,
    C1,
    C2,
    D1,
    D2,
    D3,
    FOUR,
    MACE,
    RENEGADE,
    SAGE,
    VAMPIRE,
    at,
    berserker,
    colours,
    flips,
    idle,
    on,
    place,
    shadow,
    shown,
    wall,
)
from turnlog_domain.games.tiles import events

AROUND_B2 = [B1, C2, B3, A2]
"""Above, to the right, below and to the left."""


def one_side(side, value, rest):
    return tuple(value if index == side else rest for index in range(4))


@pytest.mark.parametrize(("side", "facing"), [(0, 2), (1, 3), (2, 0), (3, 1)])
def test_t10_each_side_meets_the_facing_side_of_its_neighbour(side, facing):
    table = at(*(on(cell, 1, one_side(facing, 4, rest=9)) for cell in AROUND_B2))
    assert flips(place(table, B2, one_side(side, 5, rest=1))) == {AROUND_B2[side]}


@pytest.mark.parametrize("walls", [[], [(D2, D3)]], ids=["bare board", "a wall elsewhere"])
def test_t10_a_higher_side_flips_and_a_tie_or_a_lower_one_does_nothing(walls):
    table = at(on(B1, 1, 4), on(C2, 1, 5), on(B3, 1, 6), walls=walls)
    told = place(table, B2, 5)
    assert of_type(told, events.TileFlipped) == [events.TileFlipped(B1, 0)]
    assert colours(table) == [".0..", ".01.", ".1.."]


def test_t10_only_orthogonal_neighbours_of_another_colour_are_fought():
    table = at(on(B1, 0, 1), on(B2, 1, 1), on(D1, 1, 1), on(A3, 1, 1))
    assert flips(place(table, A1, 9)) == set()


def test_t10_every_other_colour_is_fought():
    table = at(on(B1, 1, 1), on(C2, 2, 1), on(B3, 3, 1), mode=FOUR)
    assert flips(place(table, B2)) == {B1, C2, B3}


def test_t10_a_flipped_card_does_not_fight_on():
    table = at(on(B1, 1, (9, 9, 9, 1)), on(C1, 1, 1))
    place(table, A1)
    assert colours(table) == ["001.", "....", "...."]


def test_t11_a_vampire_that_is_flipped_still_drains_in_the_other_comparisons():
    table = at(on(B1, 1, 1, VAMPIRE), on(B3, 1, 4))
    assert flips(place(table, B2, 5)) == {B1}
    assert shown(table, B2).values == (5, 5, 5, 5)


def test_t11_a_vampire_drains_in_its_own_fight():
    assert flips(place(at(on(B1, 1, 5)), A1, 5, VAMPIRE)) == {B1}


def test_t12_a_view_shows_each_value_and_how_it_differs_from_the_printed_one():
    table = at(on(A1, 1, 5, SAGE), on(B1, 0, 5, VAMPIRE), dice=[1, 1, 2])
    idle(table, 5)
    assert shown(table, A1).values == (6, 5, 4, 4)
    assert shown(table, A1).shifts == ("above", "printed", "below", "below")
    assert shown(table, A1).card.sides == (5, 5, 5, 5)
    assert shown(table, B1).shifts == ("printed",) * 4


@pytest.mark.parametrize("blocked", AROUND_B2)
def test_t13_a_board_wall_stops_the_fight_across_its_own_edge(blocked):
    table = at(*(on(cell, 1, 1) for cell in AROUND_B2), walls=[(B2, blocked)])
    assert flips(place(table, B2)) == set(AROUND_B2) - {blocked}


@pytest.mark.parametrize(("attack", "flipped"), list(zip(AROUND_B2, [0, 1, 1, 0], strict=True)))
def test_t13_t19_a_cards_walls_guard_their_own_edges_and_no_other(attack, flipped):
    table = at(on(B2, 1, 1, wall("top", "left")))
    assert len(flips(place(table, attack))) == flipped


def test_t13_t19_a_cards_wall_stops_its_own_attack():
    table = at(*(on(cell, 1, 1) for cell in AROUND_B2))
    assert flips(place(table, B2, 9, wall("right"))) == {B1, B3, A2}
    assert shown(table, B2).card.walls == ("right",)


@pytest.mark.parametrize(
    ("board_wall", "attacker", "defender", "pierced"),
    [
        (True, [], [], True),
        (False, [], [wall("left")], True),
        (False, [wall("right")], [], True),
        (True, [], [wall("top")], True),
        (True, [], [wall("left")], False),
        (True, [wall("right")], [], False),
        (False, [wall("right")], [wall("left")], True),
        (True, [wall("right")], [wall("left")], False),
        (False, [], [wall("left"), wall("top")], False),
        (False, [], [wall("top"), wall("left")], False),
        (False, [], [wall("left"), wall("left")], False),
        (True, [], [wall("top"), wall("bottom")], True),
    ],
)
def test_t18_a_mace_fights_through_all_but_a_double_wall(board_wall, attacker, defender, pierced):
    table = at(on(B1, 1, 1, *defender), walls=[(A1, B1)] if board_wall else [])
    assert flips(place(table, A1, 9, MACE, *attacker)) == ({B1} if pierced else set())


def test_t18_in_version_1_two_cards_walls_stop_a_mace():
    table = at(on(B1, 1, 1, wall("left")), rules=1)
    assert flips(place(table, A1, 9, MACE, wall("right"))) == set()


def test_t18_a_mace_still_needs_the_higher_side():
    assert flips(place(at(on(B1, 1, 5), walls=[(A1, B1)]), A1, 5, MACE)) == set()


def test_t18_a_defenders_mace_opens_no_wall():
    assert flips(place(at(on(B1, 1, 1, MACE), walls=[(A1, B1)]), A1, 9)) == set()


@pytest.mark.parametrize(("walls", "own"), [([(A1, B1)], []), ([], [wall("left")])])
def test_t23_a_mace_pierces_no_wall_against_a_renegade(walls, own):
    table = at(on(B1, 1, 1, RENEGADE, *own), on(A2, 1, 1, RENEGADE), walls=walls)
    assert flips(place(table, A1, 9, MACE)) == {A2}


def test_t23_a_renegade_flips_a_shadow():
    assert flips(place(at(on(B1, 1, 4, shadow())), A1, 5, RENEGADE)) == {B1}


def test_t23_a_renegades_own_shadow_gives_way_only_to_a_renegade():
    table = at(on(B1, 1, 1, RENEGADE, shadow(2)))
    assert flips(place(table, A1) + idle(table)) == set()
    assert flips(place(table, C1, 5, RENEGADE)) == {B1}


def test_t23_a_berserker_attacks_a_renegade_without_its_bonus_but_still_shows_it():
    table = at(on(B1, 1, 5, RENEGADE), on(A2, 1, 5))
    assert flips(place(table, A1, 5, berserker())) == {A2}
    assert shown(table, A1).values == (6, 6, 6, 6)


def test_t23_a_berserker_defends_against_a_renegade_without_its_bonus():
    assert flips(place(at(on(B1, 1, 4, berserker(2))), A1, 5, RENEGADE)) == {B1}


def test_t23_a_renegade_keeps_its_own_bonus_except_against_another():
    table = at(on(B1, 1, 5), on(A2, 1, 5, RENEGADE))
    assert flips(place(table, A1, 5, RENEGADE, berserker())) == {B1}


def test_t23_a_vampire_does_not_drain_a_renegade():
    table = at(on(B1, 1, 4, VAMPIRE), on(A2, 1, 9, VAMPIRE))
    assert flips(place(table, A1, 5, RENEGADE)) == {B1}
    assert shown(table, A1).values == (5, 5, 5, 5)


def test_t23_a_drain_on_another_card_counts_when_a_renegade_fights_it():
    table = at(on(B1, 1, 5), on(C1, 0, 5, VAMPIRE))
    assert flips(place(table, A1, 5, RENEGADE)) == {B1}


def test_t23_walls_stop_a_renegade():
    table = at(on(B1, 1, 1, wall("left")), on(A2, 1, 1), walls=[(A1, A2)])
    assert flips(place(table, A1, 9, RENEGADE)) == set()


def test_t23_a_sages_gains_count_against_a_renegade():
    table = at(on(B1, 1, 4, SAGE), dice=[4])
    idle(table, 2)
    assert flips(place(table, A1, 5, RENEGADE)) == set()


def test_t24_a_vampire_drains_orthogonal_neighbours_of_another_colour():
    table = at(on(B2, 0, 5, VAMPIRE), on(B1, 1), on(C2, 0), on(A1, 1), on(D2, 1))
    assert [tile.values[0] for tile in table.view().board] == [5, 4, 5, 5, 5]


def test_t24_the_drain_follows_the_vampires_present_colour():
    table = at(on(B1, 1, 1, VAMPIRE), on(C1, 1), on(B2, 0))
    assert (shown(table, C1).values[0], shown(table, B2).values[0]) == (5, 4)
    place(table, A1)
    assert (shown(table, C1).values[0], shown(table, B2).values[0]) == (4, 5)


def test_t24_drains_add_up_through_walls_and_stop_at_zero():
    vampires = on(B1, 1, 5, VAMPIRE), on(A2, 1, 5, VAMPIRE)
    table = at(on(A1, 0, (1, 2, 3, 9), wall("bottom")), *vampires, walls=[(A1, B1)])
    assert shown(table, A1).values == (0, 0, 1, 7)


def test_t24_a_bonus_is_added_before_a_side_stops_at_zero():
    vampires = on(B1, 1, 5, VAMPIRE), on(A2, 1, 5, VAMPIRE)
    assert shown(at(on(A1, 0, (1, 2, 3, 9), berserker()), *vampires), A1).values == (0, 1, 2, 8)


def test_t24_two_sides_drained_to_zero_tie():
    table = at(on(B1, 1, 1, VAMPIRE), on(C1, 0, 5, VAMPIRE), on(B2, 0, 5, VAMPIRE))
    assert flips(place(table, A1, 1)) == set()


def test_t24_a_vampire_drains_a_shadow_and_another_vampire():
    table = at(on(A1, 0, 5, VAMPIRE), on(B1, 1, 5, VAMPIRE), on(A2, 1, 5, shadow()))
    assert [tile.values[0] for tile in table.view().board] == [4, 4, 4]
