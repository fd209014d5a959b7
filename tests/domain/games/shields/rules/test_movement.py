import pytest

from tests.support.shields import (
    A1,
    A2,
    A3,
    A4,
    B1,
    B2,
    B3,
    B4,
    C1,
    C2,
    C3,
    C4,
    asking,
    at,
    creatures,
    ground,
    match_up,
    move,
    pick_no_commanders,
    stack,
)
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.commands import MoveShield, Pass


def initiative(first, second, **how):
    players = {"first": {"deck": first.split()}, "second": {"deck": second.split()}}
    return at(stack(0, A1), stack(1, A4), phase="initiative", **players, **how)


def tops(table):
    return [player.top for player in table.view().players]


@pytest.mark.parametrize(("first", "second", "mover"), [("M6", "M5", 0), ("M5", "M6", 1)])
def test_s9_the_higher_card_moves_first(first, second, mover):
    assert asking(initiative(first, second)) == ("Move", [mover])


def test_s9_tied_cards_go_to_the_bottom():
    table = initiative("M5 M1 M9", "E5 M2 M8")
    assert [p.deck for p in table.state.players] == [["M1", "M9", "M5"], ["M2", "M8", "E5"]]
    assert asking(table) == ("Move", [1])


def test_s9_the_deciding_cards_stay_face_up_until_they_are_drawn():
    table = initiative("M6 M1 M1 M1", "M5 M2 M2 M2")
    assert tops(table) == ["M6", "M5"]
    move(table, 0, A1)
    move(table, 1, A4)
    assert tops(table) == [None, None]
    assert table.state.players[0].hand == ["M1", "M1", "M6"]


@pytest.mark.parametrize(("first", "second"), [("", "M9"), ("M5 M6", "E5 E6 E7")])
@pytest.mark.parametrize("mover", [0, 1])
def test_s9_with_no_difference_the_first_mover_is_drawn_by_lot(first, second, mover):
    table = initiative(first, second, dice=[mover + 1])
    assert asking(table) == ("Move", [mover])
    assert tops(table) == [None, None]


def test_s10_seats_alternate_until_every_shield_is_turned():
    table = at(stack(0, A1), stack(0, B1), stack(0, C1), stack(1, A4))
    for seat, origin in ((0, A1), (1, A4), (0, B1), (0, C1)):
        assert asking(table) == ("Move", [seat])
        assert table.view().to_move == seat
        move(table, seat, origin)
    assert table.state.round == 2


def test_s10_a_shield_is_turned_once_and_there_is_no_passing():
    table = at(stack(0, A1), stack(0, C1))
    assert table.refusal(0, Pass()).rule == "S10"
    move(table, 0, A1, B1)
    assert table.refusal(0, MoveShield(B1, (A1,))).rule == "S10"


def test_s10_creatures_without_a_shield_do_not_move():
    table = at(stack(0, A1, shield=None), stack(0, C1))
    assert table.refusal(0, MoveShield(A1, (A2,))).rule == "S10"


def test_s11_a_shield_takes_its_creatures_up_to_two_steps():
    table = at(stack(0, A1, "M5 M6"), stack(1, C4), terrain=[ground(0, A2)])
    assert {command.path for command in table.legal(0)} == {
        (), (A2,), (B1,), (A2, A3), (A2, B2), (B1, B2), (B1, C1),
    }  # fmt: skip
    assert events.ShieldMoved(0, A1, (A2, A3)) in move(table, 0, A1, A2, A3)
    assert (creatures(table, 0, A1), creatures(table, 0, A3)) == (None, ["M5", "M6"])


@pytest.mark.parametrize("path", [(B2,), (C1,), (B1, C1, C2), (B1, A1), ((-1, 0),)])
def test_s11_a_move_has_no_diagonal_jump_third_step_or_return(path):
    assert at(stack(0, A1)).refusal(0, MoveShield(A1, path)).rule == "S11"


@pytest.mark.parametrize(
    ("origin", "path", "others", "terrain"),
    [
        pytest.param(A1, (A2, A3), [], [], id="bare land"),
        pytest.param(A1, (A2, A3), [], [ground(1, A2)], id="enemy terrain"),
        pytest.param(A3, (A4, B4), [], [], id="enemy stronghold"),
        pytest.param(A1, (A2, A3), [stack(1, A2)], [ground(0, A2)], id="enemy shield"),
    ],
)
def test_s11_a_shield_stops_on_ground_that_is_not_its_own_and_at_an_enemy(
    origin, path, others, terrain
):
    table = at(stack(0, origin), *others, terrain=terrain)
    assert table.refusal(0, MoveShield(origin, path)).rule == "S11"
    assert MoveShield(origin, path[:1]) in table.legal(0)


def test_s11_a_friendly_shield_is_passed_but_never_joined():
    table = at(stack(0, A1), stack(0, B1, "M7"), stack(0, A2))
    assert table.refusal(0, MoveShield(A1, (B1,))).rule == "S11"
    assert table.refusal(0, MoveShield(A1, (A2, A3))).rule == "S11"
    move(table, 0, A1, B1, C1)
    assert (creatures(table, 0, B1), creatures(table, 0, C1)) == (["M7"], ["M5"])


def test_s11_a_shield_takes_up_unshielded_creatures_if_there_is_room():
    table = at(stack(0, B1, "M20"), stack(0, A1, "M10", None), stack(0, C1, "M11", None))
    assert table.refusal(0, MoveShield(B1, (C1,))).rule == "S7"
    move(table, 0, B1, A1)
    assert creatures(table, 0, A1) == ["M10", "M20"]


@pytest.mark.parametrize("shield", ["Shield", None])
def test_s12_meeting_enemy_creatures_starts_a_battle_and_movement_then_goes_on(shield):
    table = at(stack(0, A3, "M9"), stack(1, A4, "M1", shield), stack(1, C4))
    assert events.BattleBegan(A4, 0, (A3,)) in move(table, 0, A3, A4)
    assert asking(table) == ("PickCommander", [0, 1])
    pick_no_commanders(table)
    match_up(table, "M9", "M1")
    assert asking(table) == ("Move", [1])


@pytest.mark.parametrize(("attacker", "origin"), [(0, B2), (1, B4)])
def test_s28_a_contested_space_stays_with_its_holder(attacker, origin):
    table = at(stack(attacker, origin), stack(1 - attacker, B3), stack(0, C3), to_move=attacker)
    move(table, attacker, origin, B3)
    assert (table.state.owner(B3), table.state.owner(C3)) == (1 - attacker, 0)
