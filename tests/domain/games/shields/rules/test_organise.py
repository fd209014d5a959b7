import pytest

from tests.support.shields import A1, A2, A4, B1, C1, asking, at, creatures, move, stack
from tests.support.tables import only
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.commands import DiscardCard, FinishOrganising, PlaceCard, TakeBack


def organising(hand, *stacks):
    return at(*stacks, phase="organise", first={"hand": hand.split()})


def test_s7_creatures_and_shields_enter_in_own_strongholds_only():
    table = organising("M5 Shield", stack(0, A2))
    assert {c.space for c in table.legal(0) if isinstance(c, PlaceCard)} == {A1, B1, C1}
    assert table.refusal(0, PlaceCard("M5", A2)).rule == "S7"
    assert table.refusal(0, PlaceCard("M5", A4)).rule == "S7"
    table.play(0, PlaceCard("M5", B1))
    table.play(0, PlaceCard("Shield", B1))
    assert table.state.shielded(0, B1)
    assert (creatures(table, 0, B1), table.state.players[0].hand) == (["M5"], [])


@pytest.mark.parametrize("card", ["Plain", "Beer", "Boost", "M9", "No Such Card"])
def test_s7_nothing_else_is_placed(card):
    table = organising("Plain Beer Boost", stack(0, A1, shield=None))
    assert table.refusal(0, PlaceCard(card, A1)).rule == "S7"


def test_s7_a_space_holds_30_vitality_and_no_more():
    table = organising("M10 M11", stack(0, A1, "M20"))
    assert table.refusal(0, PlaceCard("M11", A1)).rule == "S7"
    table.play(0, PlaceCard("M10", A1))
    assert creatures(table, 0, A1) == ["M10", "M20"]


def test_s7_a_shield_needs_a_creature_and_no_other_shield():
    table = organising("Shield", stack(0, A1))
    assert table.refusal(0, PlaceCard("Shield", A1)).rule == "S7"
    assert table.refusal(0, PlaceCard("Shield", B1)).rule == "S7"


def test_s8_a_stronghold_can_be_taken_back_and_arranged_afresh():
    table = organising("", stack(0, A1, "M5 M6"))
    table.play(0, TakeBack(A1))
    assert table.state.players[0].hand == ["M5", "M6", "Shield"]
    table.play(0, PlaceCard("M6", C1))
    assert (creatures(table, 0, A1), creatures(table, 0, C1)) == (None, ["M6"])
    assert table.view(0).board[2].stacks[0].creatures == ("M6",)


@pytest.mark.parametrize("space", [A2, A4, B1, C1])
def test_s8_nothing_else_can_be_taken_back(space):
    table = organising("", stack(0, A2), stack(0, A4), stack(1, B1))
    assert table.refusal(0, TakeBack(space)).rule == "S8"
    assert table.refusal(0, TakeBack(space)).message.startswith("Only cards in your own")


def test_s8_a_seat_discards_down_to_seven():
    table = organising("Plain " * 7 + "Shield")
    assert table.refusal(0, FinishOrganising()).rule == "S8"
    table.play(0, DiscardCard("Shield"))
    table.play(0, FinishOrganising())
    assert table.state.players[0].hand == ["Plain"] * 7


@pytest.mark.parametrize("quicker", [0, 1])
def test_s8_both_seats_organise_at_once(quicker):
    table = organising("", stack(0, A1))
    assert asking(table) == ("Organise", [0, 1])
    table.play(quicker, FinishOrganising())
    assert asking(table) == ("Organise", [1 - quicker])
    assert not table.view(quicker).may_take_back
    table.play(1 - quicker, FinishOrganising())
    assert asking(table) == ("Move", [0])


def test_s8_no_card_is_placed_where_the_enemy_stands_but_a_shield_may_attack_there():
    stacks = (stack(1, A1), stack(0, B1))
    assert organising("M5", *stacks).refusal(0, PlaceCard("M5", A1)).rule == "S8"
    assert only(move(at(*stacks), 0, B1, A1), events.BattleBegan).space == A1


@pytest.mark.parametrize("command", [PlaceCard("M5", B1), DiscardCard("M5")])
def test_s27_in_version_1_taking_back_comes_first(command):
    table = at(stack(0, A1), phase="organise", first={"hand": ["M5"] * 8}, rules=1)
    assert table.view(0).may_take_back
    table.play(0, command)
    assert table.refusal(0, TakeBack(A1)).rule == "S27"
    assert not table.view(0).may_take_back


def test_s27_a_card_placed_this_round_can_be_taken_back_even_after_a_discard():
    table = organising("M6 " + "Plain " * 8)
    for command in (PlaceCard("M6", B1), DiscardCard("Plain"), TakeBack(B1), PlaceCard("M6", C1)):
        table.play(0, command)
    assert (creatures(table, 0, B1), creatures(table, 0, C1)) == (None, ["M6"])
    assert table.view(0).may_take_back


def test_s27_rearranging_has_an_end():
    table = organising("", stack(0, A1, shield=None))
    for _ in range(50):
        table.play(0, TakeBack(A1))
        table.play(0, PlaceCard("M5", A1))
    assert table.refusal(0, TakeBack(A1)).rule == "S27"
    assert table.legal(0) == [FinishOrganising()]


def test_s27_only_a_surplus_is_discarded():
    assert organising("M5 " * 7).refusal(0, DiscardCard("M5")).rule == "S27"
