import pytest

from tests.support.shields import (
    A1,
    A2,
    A3,
    A4,
    B2,
    B3,
    B4,
    C1,
    C3,
    at,
    creatures,
    fight,
    ground,
    match_up,
    move,
    pair,
    pass_window,
    pick_no_commanders,
    stack,
)
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.commands import MoveShield, Pass, PlayCard, Retreat

SPARE = stack(0, C1)
"""An unturned shield, which keeps the round from ending after the battle."""


def defender_loses(*others, **position):
    """Seat 1 has lost the battle for B3, with an M5 left."""
    table = fight("M5 M9", "M5", SPARE, *others, **position)
    match_up(table, "M5", "M5")
    return table, table.play(0, Pass())


def attacker_loses(*others, rules=None):
    """Seat 0 has gone from A1 by way of A2, and tied on A3."""
    table = at(
        stack(0, A1), stack(1, A3), *others, terrain=[ground(0, A2), ground(0, B3)], rules=rules
    )
    move(table, 0, A1, A2, A3)
    pick_no_commanders(table)
    return table, match_up(table, "M5", "M5")


def test_s20_the_defender_chooses_an_orthogonal_neighbour_that_it_owns():
    table, _ = defender_loses()
    assert table.legal(1) == [Retreat(A3), Retreat(C3), Retreat(B4)]
    assert table.refusal(1, Retreat(A4)).rule == "S20"
    table.play(1, Retreat(C3))
    assert (creatures(table, 1, B3), creatures(table, 1, C3)) == (None, ["M5"])


@pytest.mark.parametrize(
    ("others", "terrain"),
    [
        pytest.param([], [ground(0, A3)], id="enemy terrain"),
        pytest.param([stack(0, A3)], [], id="enemy shield"),
        pytest.param([stack(0, A3, shield=None)], [], id="enemy creatures"),
        pytest.param([stack(1, A3)], [], id="own shield"),
        pytest.param([stack(1, A3, "M26", None)], [], id="no room"),
    ],
)
def test_s20_a_refuge_has_no_enemy_card_no_shield_and_room(others, terrain):
    table, _ = defender_loses(*others, terrain=terrain)
    assert table.refusal(1, Retreat(A3)).rule == "S20"


def test_s20_a_retreating_shield_takes_up_its_own_creatures_and_is_not_turned():
    table, _ = defender_loses(stack(1, B4, "M25", None))
    table.play(1, Retreat(B4))
    assert creatures(table, 1, B4) == ["M25", "M5"]
    assert MoveShield(B4, ()) in table.legal(1)


def test_s20_the_attacker_chooses_a_neighbour_that_it_owns_or_where_it_set_out():
    table, _ = attacker_loses(SPARE)
    assert table.legal(0) == [Retreat(A2), Retreat(A1), Retreat(B3)]
    assert table.refusal(0, Retreat(B2)).rule == "S20"
    table.play(0, Retreat(B3))
    assert table.state.players[0].stacks[B3].turned


def test_s20_in_version_1_the_attacker_goes_back_to_the_space_that_it_came_from():
    _, told = attacker_loses(rules=1)
    assert events.StackRetreated(0, A3, A2) in told


def test_s20_in_version_1_an_attacker_whose_way_back_is_taken_goes_to_where_its_move_began():
    _, told = attacker_loses(stack(0, A2), rules=1)
    assert events.StackRetreated(0, A3, A1) in told


@pytest.mark.parametrize(("rules", "others"), [(1, []), (None, [stack(0, B2)])])
def test_s21_an_attacker_with_no_space_to_fall_back_to_is_lost(rules, others):
    table = at(stack(0, A3), stack(1, B3), *others, rules=rules)
    move(table, 0, A3, B3)
    pick_no_commanders(table)
    assert events.StackLost(0, B3, ("M5",), "Shield") in match_up(table, "M5", "M5")


def test_s21_a_loser_with_no_creature_left_gives_up_its_shield():
    table = fight("M9", "M5", SPARE)
    match_up(table, "M9", "M5")
    assert (table.state.players[0].trophies, creatures(table, 1, B3)) == (["Shield"], None)


def test_s21_a_loser_that_cannot_retreat_loses_its_creatures_and_its_shield():
    table, _ = defender_loses(stack(1, A3), stack(1, C3), stack(1, B4))
    assert table.state.players[0].trophies == ["Shield"]
    assert (table.state.players[1].discards, creatures(table, 1, B3)) == (["M5"], None)


def test_s21_beaten_defenders_with_no_shield_are_discarded_though_there_is_a_refuge():
    table = at(stack(0, A3, "M5 M9"), stack(1, A4, "M5", None), SPARE)
    move(table, 0, A3, A4)
    pick_no_commanders(table)
    match_up(table, "M5", "M5")
    table.play(0, Pass())
    assert (table.state.players[1].discards, table.state.players[1].stacks) == (["M5"], {})
    assert table.state.players[0].trophies == []


def test_s21_even_a_winners_empty_shield_is_a_trophy():
    table = fight("Drunk", "Drunk", hands=("Beer", "Beer"))
    pair(table, "Drunk", "Drunk")
    table.play(0, PlayCard("Beer"))
    table.play(1, PlayCard("Beer"))
    assert events.BattleResolved(B3, (0, 0), 1) in pass_window(table)
    assert [player.trophies for player in table.state.players] == [["Shield"], ["Shield"]]
