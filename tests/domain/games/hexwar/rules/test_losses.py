import pytest

from tests.support.hexwar import CAPTAIN, GAME, HEAD_START, battle, ours, shown, theirs
from tests.support.tables import of_type
from turnlog_domain.games.hexwar.commands import Decline, EndPhase, Fight, Heal, Shoot
from turnlog_domain.games.hexwar.events import (
    DamageTaken,
    MoraleTested,
    PhaseBegan,
    StruckBack,
    TurnBegan,
)

RESERVE = theirs("P13")


def hit_for(damage, target, *others):
    """A shot that deals exactly this damage. A second archer keeps the phase open."""
    gun = {"range": 20, "damage": damage}
    table = battle(
        ours("A5", shot=gun),
        target,
        ours("A7", shot=gun),
        *others,
        RESERVE,
        phase="shooting",
        dice=[6],
    )
    return table, table.play(0, Shoot(0, 1))


def morale(*squads, dice):
    table = battle(*squads, phase="morale", dice=dice)
    return table, of_type(table.events, MoraleTested)


@pytest.mark.parametrize(
    ("wounds", "damage", "pieces", "health"), [(0, 2, 4, 1), (0, 7, 2, 2), (2, 1, 3, 3)]
)
def test_h16_damage_goes_to_one_piece_until_it_dies_the_wounded_first(
    wounds, damage, pieces, health
):
    table, _ = hit_for(damage, theirs("F5", pieces=4, health=3, wounds=wounds))
    assert (shown(table, 1).pieces, shown(table, 1).health) == (pieces, health)


def test_h16_the_captain_dies_last():
    table, _ = hit_for(3, theirs("F5", pieces=3, captain=CAPTAIN))
    assert (shown(table, 1).pieces, shown(table, 1).health) == (1, 1)
    assert GAME.points(table.state) == (HEAD_START + 20, 0)


def test_h16_damage_left_over_reaches_no_other_squad():
    table, events = hit_for(9, theirs("F5", pieces=2), theirs("G5", health=2))
    assert of_type(events, DamageTaken) == [DamageTaken(1, 9, 2, 0, 0, 7)]
    assert (shown(table, 1).hexes, shown(table, 3).health) == ((), 2)


@pytest.mark.parametrize(
    ("damage", "hexes"), [(1, ("F5", "E5", "E6", "E4")), (2, ("F5", "E5", "E6")), (6, ("F5",))]
)
def test_h2_casualties_leave_the_squad_in_one_piece(damage, hexes):
    table, _ = hit_for(damage, theirs("F5", pieces=8, stack=2))
    assert shown(table, 1).hexes == hexes


@pytest.mark.parametrize(("heal", "damage", "health"), [(4, 10, 4), (4, 12, 2), (9, 10, 5)])
def test_h17_the_last_piece_lives_with_the_heal_less_the_left_over_damage(heal, damage, health):
    table, _ = hit_for(damage, theirs("F5", pieces=2, health=5, emergency_heal=heal))
    table.play(1, Heal())
    squad = shown(table, 1)
    assert (squad.pieces, squad.health, squad.hexes, squad.lost) == (1, health, ("F5",), 1)


def test_h17_a_heal_must_exceed_the_left_over_damage():
    table, _ = hit_for(5, theirs("F5", emergency_heal=4))
    assert (table.waiting, shown(table, 1).pieces) == ((0,), 0)


def test_h17_a_squad_may_decline_and_heals_once_a_match():
    table, _ = hit_for(1, theirs("F5", emergency_heal=4))
    table.play(1, Decline())
    assert shown(table, 1).pieces == 0
    table = battle(
        ours("E5", melee={}), theirs("F5", emergency_heal=4), phase="melee", dice=[6, 1, 6, 1, 6]
    )
    table.play(0, Fight(0, 1))
    assert of_type(table.play(1, Heal()), StruckBack) == [StruckBack(1, 0, 1)]
    assert shown(table, 1).healed
    table, _ = hit_for(1, theirs("F5", emergency_heal=4, healed=True))
    assert (table.waiting, shown(table, 1).pieces) == ((0,), 0)


@pytest.mark.parametrize(
    ("lost", "dice", "fled"), [(1, (1, 2, 3), 1), (3, (3, 4, 1), 2), (2, (4, 5, 6), 0)]
)
def test_h13_every_piece_tests_but_no_more_flee_than_were_lost(lost, dice, fled):
    table, tests = morale(ours("E5", pieces=6, stack=2, left=3, lost=lost), RESERVE, dice=dice)
    assert tests == [MoraleTested(0, dice, 4, fled, 3 - fled)]
    assert shown(table, 0).pieces == 3 - fled


def test_h13_both_seats_test_but_only_for_this_turns_losses():
    hurt = {"pieces": 2, "left": 1}
    squads = ours("E5", lost=1, **hurt), ours("A1", **hurt), theirs("K5", lost=1, **hurt)
    table, tests = morale(*squads, dice=[6, 6])
    assert [test.squad for test in tests] == [0, 2]
    assert of_type(table.play(1, EndPhase()), MoraleTested) == []


def test_h13_pieces_killed_this_turn_bring_a_test():
    table, _ = hit_for(2, theirs("F5", pieces=4))
    [test] = of_type(table.play(0, EndPhase()), MoraleTested)
    assert (test.squad, len(test.dice)) == (1, 2)


def test_h13_the_captain_flees_last_and_h28_a_wounded_piece_first():
    squad = ours("E5", pieces=3, left=2, lost=1, health=3, wounds=1, captain=CAPTAIN)
    table, _ = morale(squad, RESERVE, dice=[1, 1])
    assert (shown(table, 0).health, GAME.points(table.state)) == (2, (HEAD_START, 20))


def test_h6_a_turn_has_six_phases_and_a_round_is_a_turn_of_each_seat():
    table = battle(ours("A1"), RESERVE, phase="morale", first=1)
    assert of_type(table.events, TurnBegan) == [TurnBegan(2, 1)]
    table.play(1, EndPhase())
    phases = [event.phase for event in of_type(table.events, PhaseBegan)]
    assert phases[:5] == ["movement", "shooting", "melee", "magic", "morale"]
    assert of_type(table.events, TurnBegan) == [TurnBegan(2, 1), TurnBegan(2, 0)]
