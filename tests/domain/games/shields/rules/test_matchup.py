import pytest

from tests.support.shields import (
    A3,
    B2,
    B3,
    CLASSES,
    asking,
    at,
    fight,
    ground,
    match_up,
    move,
    pair,
    pass_window,
    pick_no_commanders,
    settling,
    stack,
)
from tests.support.tables import only
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.commands import (
    AddRanged,
    AttackSecondary,
    Pass,
    PickCreature,
    PlayCard,
)

BEGINNER = {"beginner": True}


def settle(first, second, plays=(None, None), **position):
    """One match-up, in which each seat first plays the given card from its hand or passes."""
    table = fight([first], [second], hands=[card or "" for card in plays], **position)
    pair(table, first, second)
    if not any(plays):
        return settling(pass_window(table))
    for seat, card in enumerate(plays):
        table.play(seat, PlayCard(card) if card else Pass())
    return settling(pass_window(table))


@pytest.mark.parametrize(
    ("hunter", "prey"), [("Mortal", "E"), ("Elemental", "X"), ("External", "M")]
)
@pytest.mark.parametrize("other", CLASSES)
def test_s16_the_colour_bonus_counts_against_one_class(hunter, prey, other):
    assert settle(f"{hunter} Hunter", f"{other}6").strengths == (7 if other == prey else 5, 6)


def test_s16_the_colour_bonus_counts_in_primary_match_ups_only():
    table = fight(["Mortal Hunter", "Mortal Hunter"], "E10")
    match_up(table, "Mortal Hunter", "E10")
    told = table.play(0, AttackSecondary("Mortal Hunter", 0))
    assert only(told, events.SecondaryAttacked).pressure == 10
    assert only(told, events.BattleResolved).totals == (5, 10)


def test_s16_beginners_play_without_colour_bonus_and_creature_text():
    assert settle("Mortal Hunter", "E6", options=BEGINNER).strengths == (5, 6)
    assert settle("Reaper", "M9", options=BEGINNER).beaten == (True, False)


def test_s17_seats_are_asked_in_turn_attacker_first_until_both_pass():
    table = fight("M5", "M5", hands=("", "Boost Boost"))
    pair(table, "M5", "M5")
    for seat, command in (
        (0, Pass()),
        (1, PlayCard("Boost")),
        (0, Pass()),
        (1, PlayCard("Boost")),
        (0, Pass()),
    ):
        assert asking(table) == ("Window", [seat])
        table.play(seat, command)
    assert table.view().battle.strengths == (5, 11)
    assert settling(table.play(1, Pass())).strengths == (5, 11)


def test_s17_the_attacker_is_asked_first_whichever_seat_it_is():
    table = at(stack(0, B2), stack(1, B3), to_move=1)
    move(table, 1, B3, B2)
    pick_no_commanders(table)
    pair(table, "M5", "M5")
    assert asking(table) == ("Window", [1])


def test_s17_a_ranged_attacker_helps_one_match_up_takes_none_and_counts():
    table = fight("M5 M5 Archer", "M7 M7")
    pair(table, "M5", "M7")
    assert table.refusal(0, AddRanged("M5")).rule == "S17"
    table.play(0, AddRanged("Archer"))
    assert settling(pass_window(table)).strengths == (8, 7)
    assert table.legal(0) == [PickCreature("M5")]
    told = match_up(table, "M5", "M7")
    assert settling(told).strengths == (5, 7)
    assert only(told, events.BattleResolved).totals == (7, 7)


def test_s17_a_bribed_creature_goes_to_its_owners_hand_before_its_text_and_does_not_count():
    table = fight("M9", "Reaper", hands=("Gold", ""))
    pair(table, "M9", "Reaper")
    table.play(0, PlayCard("Gold"))
    assert only(pass_window(table), events.BattleResolved).totals == (9, 0)
    assert [(p.hand, p.discards) for p in table.state.players] == [([], ["Gold"]), (["Reaper"], [])]


def test_s17_only_the_enemy_of_the_pair_is_bribed_and_only_to_its_taste():
    table = fight("M1 Drunk", "Drunk Reaper", hands=("Beer Charm", ""))
    match_up(table, "M1", "Drunk")
    pair(table, "Drunk", "Reaper")
    assert table.refusal(0, PlayCard("Beer")).rule == "S17"
    assert table.refusal(0, PlayCard("Charm")).rule == "S17"


def test_s17_the_creature_that_faced_a_bribed_one_has_no_primary_opponent():
    table = fight("M5", "Drunk M4", hands=("Beer", ""))
    pair(table, "M5", "Drunk")
    table.play(0, PlayCard("Beer"))
    pass_window(table)
    assert only(table.play(1, AttackSecondary("M4", 0)), events.SecondaryAttacked).pressure == 4


@pytest.mark.parametrize("card", ["Boost", "Amulet"])
def test_s17_spells_and_items_are_discarded_after_use(card):
    table = fight("M5 M5", "M5 M5", hands=(card, ""))
    pair(table, "M5", "M5")
    table.play(0, PlayCard(card))
    pass_window(table)
    assert (table.state.players[0].hand, table.state.players[0].discards) == ([], [card])
    assert settling(match_up(table, "M5", "M5")).strengths == (5, 5)


def test_s17_creature_text_applies_before_vitality_is_compared():
    assert settle("Reaper", "M9").beaten == (False, True)
    assert settle("Reaper", "E9").beaten == (True, False)


@pytest.mark.parametrize(
    ("terrain", "creature", "strength"),
    [
        (ground(1, B3, "Hill"), "M5", 7),
        (ground(1, B3, "Spring"), "E5", 7),
        (ground(1, B3, "Spring"), "M5", 5),
        (ground(1, A3, "Hill"), "M5", 5),
        (ground(1, B3, "Hill", face_down=True), "M5", 5),
    ],
)
def test_s23_face_up_terrain_helps_its_owners_creatures_there(terrain, creature, strength):
    assert settle("E5", creature, terrain=[terrain]).strengths == (5, strength)


def test_s29_strength_adds_everything_up_and_stops_at_zero():
    hill = [ground(0, B3, "Hill")]
    assert settle("Mortal Hunter", "E6", ("Boost", "Curse"), terrain=hill).strengths == (3, 6)
    assert settle("M5", "M6", (None, "Curse")).strengths == (0, 6)


def test_s29_an_effect_counts_only_if_its_conditions_hold():
    assert settle("M5", "M5", ("Charge", "Charge")).strengths == (9, 5)
    assert settle("M1", "M5", ("Snare", None)).beaten == (False, True)
    assert settle("M1", "M6", ("Snare", None)).beaten == (True, False)


def test_s30_two_creatures_can_destroy_each_other():
    assert settle("Reaper", "M9", (None, "Doom")).beaten == (True, True)


def test_s30_protection_stops_destruction_but_not_a_stronger_opponent():
    assert settle("Reaper", "M9", (None, "Amulet")).beaten == (True, False)
    assert settle("Reaper", "M3", (None, "Amulet")).beaten == (False, True)


def test_s31_after_a_bribe_only_a_bribe_on_the_other_creature_can_follow():
    table = fight("Drunk", "Drunk Archer", hands=("Beer Beer", "Beer Doom"))
    pair(table, "Drunk", "Drunk")
    table.play(0, PlayCard("Beer"))
    assert table.legal(1) == [Pass(), PlayCard("Beer")]
    assert table.view().battle.strengths is None
    table.play(1, PlayCard("Beer"))
    assert table.legal(0) == [Pass()]


def test_s32_beginners_keep_commanders_ranged_attackers_terrain_spells_and_bribes():
    table = fight(
        "Captain M5 Archer",
        "M1 Drunk",
        hands=("Boost Beer", ""),
        commanders=("Captain", None),
        terrain=[ground(0, B3, "Hill")],
        options=BEGINNER,
    )
    pair(table, "M5", "Drunk")
    for command in (AddRanged("Archer"), PlayCard("Boost")):
        table.play(0, command)
        table.play(1, Pass())
    assert table.view().battle.strengths == (13, 9)
    assert table.state.players[1].discards == ["M1"]
    assert PlayCard("Beer") in table.legal(0)
