import pytest

from tests.support.shields import (
    A1,
    B3,
    B4,
    C4,
    asking,
    creatures,
    fight,
    match_up,
    pair,
    pass_window,
    settling,
    stack,
)
from tests.support.tables import only
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import SPACES
from turnlog_domain.games.shields.commands import (
    AddRanged,
    AttackSecondary,
    Pass,
    PickCreature,
    PlayCard,
    Retreat,
)


def test_s13_the_combat_hand_is_the_creatures_on_the_space():
    table = fight("M5 M6", "M7", stack(0, A1, "M8"), hands=("M9 Archer Boost", ""))
    assert table.legal(0) == [PickCreature("M5"), PickCreature("M6")]
    pair(table, "M5", "M7")
    assert table.legal(0) == [Pass(), PlayCard("Boost")]


def test_s14_both_seats_are_asked_and_only_a_commander_can_be_picked():
    table = fight("Captain M5", "M7", commanders=None)
    assert asking(table) == ("PickCommander", [0, 1])
    assert table.refusal(0, PickCreature("M5")).rule == "S14"
    assert table.legal(1) == [Pass()]


def test_s14_an_area_attack_discards_the_enemys_creatures_up_to_its_power():
    table = fight("Captain M1", "M3 M4 M5", commanders=("Captain", None))
    assert [player.discards for player in table.state.players] == [[], ["M3", "M4"]]
    assert table.legal(1) == [PickCreature("M5")]


def test_s14_commanders_are_shown_together_so_neither_hits_the_other():
    table = fight("Captain M4 M9", "Corporal M2 M9", commanders=("Captain", "Corporal"))
    assert creatures(table, 0, B3) == ["Captain", "M9"]
    assert creatures(table, 1, B3) == ["Corporal", "M9"]


def test_s14_there_is_one_commander_which_takes_no_match_up_and_counts():
    table = fight("Captain Corporal", "M9", commanders=("Captain", None))
    assert table.legal(0) == [PickCreature("Corporal")]
    assert only(match_up(table, "Corporal", "M9"), events.BattleResolved).totals == (8, 9)


@pytest.mark.parametrize(
    ("first", "second", "beaten"),
    [("M6", "M5", (False, True)), ("M5", "M6", (True, False)), ("M5", "M5", (False, False))],
)
def test_s15_the_higher_vitality_beats_the_lower_and_a_tie_beats_neither(first, second, beaten):
    assert settling(match_up(fight(first, second), first, second)).beaten == beaten


def test_s15_pairs_are_settled_in_turn_until_a_combat_hand_is_empty():
    table = fight("M1 M2 M3", "M4 M5")
    assert asking(table) == ("PickPrimary", [0, 1])
    assert pair(table, "M1", "M4")[-1] == events.PairShown(("M1", "M4"))
    assert PickCreature("M2") not in table.legal(0)
    pass_window(table)
    assert table.refusal(1, PickCreature("M4")).rule == "S15"
    match_up(table, "M2", "M5")
    assert asking(table) == ("Secondary", [0])


@pytest.mark.parametrize(("extra", "killed"), [("M3", False), ("M4", True)])
def test_s18_the_target_dies_to_more_than_its_own_counting_a_beaten_opponent(extra, killed):
    table = fight(f"M6 {extra}", "M9")
    match_up(table, "M6", "M9")
    told = table.play(0, AttackSecondary(extra, 0))
    assert only(told, events.SecondaryAttacked).killed is killed
    assert ("M9" in table.state.players[1].discards) is killed
    assert table.state.players[0].discards == ["M6"]


def test_s18_secondary_attackers_add_up():
    table = fight("M2 M3 M5", "M9")
    match_up(table, "M2", "M9")
    table.play(0, AttackSecondary("M3", 0))
    told = table.play(0, AttackSecondary("M5", 0))
    assert events.SecondaryAttacked(0, "M5", 0, "M9", 10, killed=True) in told
    assert only(told, events.BattleResolved).totals == (8, 0)


def test_s18_ranged_values_no_longer_count():
    table = fight("M5 Archer Archer", "M9")
    pair(table, "M5", "M9")
    table.play(0, AddRanged("Archer"))
    pass_window(table)
    assert only(table.play(0, AttackSecondary("Archer", 0)), events.SecondaryAttacked).pressure == 7


def test_s18_a_target_with_no_primary_opponent_faces_the_secondary_attackers_alone():
    table = fight("M8 M9", "Captain", commanders=(None, "Captain"))
    assert events.SecondaryAttacked(0, "M8", 0, "Captain", 8, killed=False) in table.play(
        0, AttackSecondary("M8", 0)
    )


def test_s18_only_survivors_are_targets_and_the_defender_may_attack_them_too():
    table = fight("M1 M9", "M2 M3 M4")
    match_up(table, "M1", "M2")
    match_up(table, "M9", "M3")
    assert table.legal(1) == [Pass(), AttackSecondary("M4", 1)]
    assert table.refusal(1, AttackSecondary("M4", 0)).rule == "S18"


def test_s18_creatures_left_unplayed_are_shown_and_count():
    table = fight("M1 M4 M6", "M9")
    match_up(table, "M1", "M9")
    told = table.play(0, Pass())
    assert events.ReservesShown((("M4", "M6"), ())) in told
    assert events.BattleResolved(B3, (10, 9), 0) in told


def test_s19_the_higher_total_left_wins_the_space():
    table = fight("M9 M1", "M8 M2", stack(1, C4))
    match_up(table, "M9", "M8")
    assert events.BattleResolved(B3, (9, 2), 0) in match_up(table, "M1", "M2")
    table.play(1, Retreat(B4))
    assert (table.state.owner(B3), creatures(table, 0, B3)) == (0, ["M9"])
    assert [player.discards for player in table.state.players] == [["M1"], ["M8"]]


def test_s19_on_a_tie_the_attacker_retreats():
    table = fight("M5", "M5")
    assert events.BattleResolved(B3, (5, 5), 1) in match_up(table, "M5", "M5")
    assert asking(table) == ("ChooseRefuge", [0])


def test_s33_a_stack_never_counts_a_beaten_or_bribed_creature():
    def count():
        return table.view().board[SPACES.index(B3)].stacks[1].count

    table = fight(
        "Captain M6 M7 M8", "M1 M5 Drunk M9", hands=("Beer", ""), commanders=("Captain", None)
    )
    assert count() == 3
    match_up(table, "M6", "M5")
    assert count() == 2
    pair(table, "M7", "Drunk")
    table.play(0, PlayCard("Beer"))
    assert count() == 1
    assert table.view(0).players[1].discards == ("M1", "M5")


def test_statistics_count_every_card_that_fought_even_in_an_unfinished_battle():
    table = fight("M5 M6", "M7", hands=("Boost Beer", ""))
    pair(table, "M5", "M7")
    table.play(0, PlayCard("Boost"))
    fielded = [("deck", "own deck"), ("card", "Boost"), ("card", "M5")]
    assert list(table.game.fielded(table.state, 0)) == fielded


def test_s18_with_no_enemy_left_nobody_is_asked():
    told = match_up(fight("M6 M9", "M5"), "M6", "M5")
    assert events.BattleResolved(B3, (15, 0), 0) in told
