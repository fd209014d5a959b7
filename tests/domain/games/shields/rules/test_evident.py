import pytest

from tests.support.shields import A2, A3, B2, B4, C1, C3, asking, at, fight, ground, pair, stack
from tests.support.tables import of_type, only
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.commands import (
    AttackGuardian,
    Pass,
    PickCreature,
    PlayCard,
    Retreat,
)

SPARE = stack(0, C1)
"""An unturned shield, which keeps the round from ending."""


def test_s36_a_seat_with_no_stone_is_not_offered_a_redraw():
    assert asking(at(phase="redraw", first={"stones": 0}, rules=2)) == ("OfferRedraw", [1])


def test_s36_a_last_creature_is_picked_unasked_but_two_of_one_name_are_not():
    assert asking(fight("M5", "M6 M6", rules=2)) == ("PickPrimary", [1])


def test_s36_a_battle_of_lone_creatures_and_empty_hands_plays_itself():
    table = fight("M9", "M5", SPARE, rules=2)
    assert (table.state.players[0].trophies, asking(table)) == (["Shield"], ("Move", [0]))


def test_s36_a_seat_whose_cards_are_no_use_is_still_asked():
    table = fight("M9", "M5", hands=("", "Plain"), rules=2)
    assert (asking(table), table.legal(1)) == (("Window", [1]), [Pass()])


@pytest.mark.parametrize(("briber", "question"), [("M5", "PickPrimary"), ("Reaper", "Window")])
def test_s36_after_a_bribe_only_a_seat_that_could_bribe_back_is_asked(briber, question):
    table = fight(f"{briber} M1 M2", "Drunk M1 M2", hands=("Beer Plain", "Plain"), rules=2)
    pair(table, briber, "Drunk")
    table.play(0, PlayCard("Beer"))
    assert asking(table)[0] == question


def beaten_defender(*others):
    table = fight("M5 M9", "M5", SPARE, stack(1, A3), stack(1, C3), *others, rules=2)
    table.play(0, PickCreature("M5"))
    table.play(0, Pass())
    return table, table.play(0, Pass())


def test_s36_the_only_way_out_is_taken_unasked():
    _, told = beaten_defender()
    assert only(told, events.StackRetreated).space == B4


def test_s36_a_loser_is_asked_if_only_it_knows_that_a_way_out_is_full():
    table = fight("M5", "M5", stack(0, A3, "M30", None), terrain=[ground(0, A3)], rules=2)
    assert table.legal(0) == [Retreat(B2)]


def test_s36_a_guardian_with_no_stone_meets_a_last_creature_unasked():
    table = at(stack(0, B4, "M9 M8"), second={"stones": 0}, rules=2)
    table.play(0, AttackGuardian())
    told = table.play(0, PickCreature("M9"))
    assert len(of_type(told, events.GuardianFought)) == 2
    assert table.state.verdict.reason == "guardian"


@pytest.mark.parametrize(
    ("hand", "creatures", "asked"), [([], "M5", False), ([], "M5 M5", True), (["M1"], "M5", True)]
)
def test_s36_a_lone_creature_is_given_up_unasked_by_an_empty_hand(hand, creatures, asked):
    table = at(stack(0, A2, creatures), phase="terrain", first={"hand": hand}, rules=2)
    assert (asking(table)[0] == "SettleLands") is asked


def test_version_1_asks_what_is_evident():
    assert asking(fight("M9", "M5", rules=1)) == ("PickPrimary", [0, 1])
