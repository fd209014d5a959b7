import pytest

from tests.support.shields import (
    A1,
    A2,
    A3,
    A4,
    B3,
    B4,
    C2,
    C3,
    asking,
    at,
    fight,
    ground,
    match_up,
    move,
    pair,
    pass_window,
    stack,
)
from turnlog_domain.games.shields.commands import (
    AttackGuardian,
    DiscardCard,
    GiveUpCreature,
    Pass,
    PickCreature,
    PlayCard,
)

FOUR_TROPHIES = {"trophies": ["Shield"] * 4}


def verdict(table):
    return table.result.ranks, table.result.reason


def test_s25_six_lands_win_but_only_at_the_end_of_the_terrain_phase():
    table = at(stack(0, C2, "M1 M2"), stack(1, A4), terrain=[ground(0, A3), ground(0, B3)])
    move(table, 0, C2, C3)
    assert (table.view().scores, table.over) == ((6, 0), False)
    move(table, 1, A4)
    table.play(0, GiveUpCreature("M1", C3))
    assert verdict(table) == ((1, 2), "lands")


def test_s25_a_fifth_trophy_wins_at_once_and_a_fourth_does_not():
    for held in (3, 4):
        table = fight("M9", "M5", stack(1, A4), first={"trophies": ["Shield"] * held})
        match_up(table, "M9", "M5")
        assert table.over is (held == 4)
    assert verdict(table) == ((1, 2), "trophies")


def test_s25_a_failed_attack_on_the_guardian_can_give_the_fifth_trophy():
    table = at(stack(0, B4), stack(1, A4), second=FOUR_TROPHIES)
    table.play(0, AttackGuardian())
    table.play(0, PickCreature("M5"))
    table.play(1, Pass())
    assert verdict(table) == ((2, 1), "trophies")


def test_s25_a_shield_used_as_terrain_or_discarded_from_the_hand_is_no_trophy():
    used = at(stack(0, A3), phase="terrain", terrain=[ground(1, A3, "Shield", face_down=True)])
    assert (used.state.players[0].trophies, used.state.players[1].unseen) == ([], ["Shield"])
    discarded = at(phase="organise", second={"hand": ["Shield"] * 8})
    discarded.play(1, DiscardCard("Shield"))
    assert discarded.state.players[0].trophies == []


def test_s25_if_both_reach_five_in_a_battle_the_defender_wins():
    table = fight("Reaper", "M9", first=FOUR_TROPHIES, second={"hand": ["Doom"], **FOUR_TROPHIES})
    pair(table, "Reaper", "M9")
    table.play(0, Pass())
    table.play(1, PlayCard("Doom"))
    pass_window(table)
    assert [len(player.trophies) for player in table.state.players] == [5, 5]
    assert verdict(table) == ((2, 1), "trophies")


def test_s25_if_both_reach_five_outside_a_battle_it_is_a_draw():
    table = at(
        stack(0, A2), stack(1, A3), phase="terrain", first=FOUR_TROPHIES, second=FOUR_TROPHIES
    )
    table.play(0, GiveUpCreature("M5", A2))
    table.play(1, GiveUpCreature("M5", A3))
    assert verdict(table) == ((1, 1), "trophies")


def test_s25_with_no_winner_shields_are_turned_back_for_a_new_round():
    table = at(stack(0, A1))
    move(table, 0, A1)
    assert (table.state.round, asking(table)) == (2, ("Organise", [0, 1]))
    assert not table.state.players[0].stacks[A1].turned


@pytest.mark.parametrize(
    ("position", "ranks"),
    [
        ({"terrain": [ground(0, A3)], "second": FOUR_TROPHIES}, (1, 2)),
        ({"second": FOUR_TROPHIES}, (2, 1)),
        ({}, (1, 1)),
    ],
)
def test_s26_after_the_last_round_lands_decide_and_then_trophies(position, ranks):
    assert verdict(at(phase="terrain", round=60, **position)) == (ranks, "round_limit")


def test_s26_the_number_of_rounds_is_an_option():
    assert not at(phase="terrain", round=59).over
    assert at(phase="terrain", round=3, options={"rounds": 3}).over
