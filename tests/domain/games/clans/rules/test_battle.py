import pytest

from tests.support.clans import (
    act,
    army_at,
    at,
    end_phases,
    fight,
    guard_out_the_round,
    hps,
    hurt,
    reach,
    results,
    squad,
    team,
)
from tests.support.tables import of_type
from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.commands import (
    EndPhase,
    Guard,
    Heal,
    MoveGroup,
    PressOn,
    Recruit,
    Retreat,
    Strike,
    UseDefaultTactic,
)


def test_c19_entering_an_enemy_groups_tile_starts_a_battle():
    table = army_at("#0 . .", squad(0, (0, 0)), squad(1, (0, 2)))
    happened = act(table, MoveGroup(1, (0, 2)))
    assert of_type(happened, events.BattleBegan) == [events.BattleBegan((0, 2), (0, 1), (1, 2))]
    assert table.refusal(1, EndPhase()).rule == "C20"


def test_c19_a_miner_team_fights_as_one_weak_soldier():
    table = at("#0 .", team(0, (0, 0)), team(1, (0, 1), hp=2), dice=[1, 2])
    act(table, MoveGroup(1, (0, 1)))
    act(table, Strike(1))
    assert results(act(table, Strike(2))) == ["attacker_won"]
    assert (hps(table, 1), table.state.phase) == ([3], "miners")


def storming():
    garrison = team(1, (0, 2)), squad(1, (0, 2), hurt("priest", 5)), team(1, (0, 2), hp=1)
    table = army_at("#0 . #1", squad(0, (0, 0), "berserker"), *garrison, dice=[6, 6, 6])
    act(table, MoveGroup(1, (0, 2)))
    return table


def test_c19_a_fortresss_groups_are_fought_in_one_move_the_most_hp_first():
    table = storming()
    for defender in (3, 2, 4):
        assert (table.state.battle.defender, table.state.groups[1].cell) == (defender, (0, 1))
        assert results(act(table, Strike(defender))) == ["attacker_won"]
    assert (table.state.battle, table.state.groups[1].cell) == (None, (0, 2))


def test_c21_a_retreat_ends_the_attack_on_a_fortress():
    table = storming()
    act(table, Strike(3))
    guard_out_the_round(table)
    act(table, Retreat())
    assert (table.state.battle, table.state.groups[1].cell) == (None, (0, 1))


def test_c20_soldiers_act_once_by_initiative_and_the_defender_first_on_ties():
    table = fight(["priest", "warrior", "crossbowman"], ["engineer", "warrior", "berserker"])
    asked = []
    for _ in range(6):
        asked.append((*table.waiting, act(table, Guard())[0].soldier.id))
    assert asked == [(0, 3), (1, 6), (1, 5), (0, 2), (0, 1), (1, 4)]
    assert PressOn() in table.legal(0)


def test_c20_a_fallen_soldier_does_not_act():
    table = fight(["berserker"], [hurt("warrior", 1), "engineer"])
    act(table, Strike(2))
    assert [each.soldier.id for each in guard_out_the_round(table)] == [3]


@pytest.mark.parametrize("face", [1, 6])
def test_c20_damage_is_rolled(face):
    table = fight(["berserker"], ["warrior"], dice=[face])
    act(table, Strike(2))
    assert hps(table, 2) == [10 - face - 1]


def test_c20_a_soldier_strikes_only_an_enemy_and_only_a_priest_heals():
    table = fight(["berserker", hurt("warrior", 1)], ["priest"])
    assert table.refusal(0, Strike(2)).rule == "C20"
    assert table.refusal(0, Heal(2)).rule == "C20"


def test_c20_c21_after_six_rounds_the_attacker_is_back_where_it_came_from():
    table = army_at("#0 . .", squad(0, (0, 0)), squad(1, (0, 2)))
    act(table, MoveGroup(1, (0, 2)))
    for _ in range(5):
        guard_out_the_round(table)
        act(table, PressOn())
    assert results(guard_out_the_round(table)) == ["undecided"]
    assert [group.cell for group in table.state.groups.values()] == [(0, 1), (0, 2)]


def test_c8_c21_the_winner_takes_the_tile_and_moves_no_further():
    table = fight(["berserker"], [hurt("warrior", 1)])
    resolved = of_type(act(table, Strike(2)), events.BattleResolved)
    assert resolved == [events.BattleResolved((0, 2), (0, 1), (1, 2), "attacker_won")]
    assert [(group.id, group.cell) for group in table.state.groups.values()] == [(1, (0, 2))]
    assert reach(table, 1) == set()


def test_c17_c21_a_beaten_attacker_dies_and_its_squad_forms_anew():
    doomed = squad(0, (0, 3), hurt("warrior", 1), barracks=(0, 1))
    table = army_at("#0 B0 I0 . .", doomed, squad(1, (0, 4)))
    act(table, MoveGroup(1, (0, 4)))
    assert results(act(table, Strike(1))) == ["defender_won"]
    act(table, Recruit((0, 1), "warrior"))
    assert [(g.seat, g.cell) for g in table.state.groups.values()] == [(1, (0, 4)), (0, (0, 1))]


def test_c21_only_the_attacker_retreats_and_only_between_rounds():
    table = fight(["warrior"], ["warrior"], dice=[2])
    assert table.refusal(1, Retreat()).rule == "C21"
    act(table, Strike(1))
    assert table.refusal(0, Retreat()).rule == "C21"
    act(table, Guard())
    assert table.waiting == (0,)
    assert results(act(table, Retreat())) == ["retreated"]
    assert (table.state.groups[1].cell, hps(table, 1), reach(table, 1)) == ((0, 1), [7], set())


def test_c28_a_guard_halves_damage_until_the_soldier_next_acts():
    table = fight(["berserker"], ["warrior"], dice=[4, 1, 4])
    guard_out_the_round(table)
    act(table, PressOn())
    act(table, Strike(2))
    assert hps(table, 2) == [8]
    act(table, Strike(1))
    act(table, PressOn())
    act(table, Strike(2))
    assert hps(table, 2) == [3]


@pytest.mark.parametrize("kind", ["warrior", "berserker", "engineer", "priest"])
def test_c28_warriors_screen_their_squad(kind):
    table = fight([kind], ["priest", "warrior"])
    while table.waiting == (1,):
        act(table, Guard())
    assert table.refusal(0, Strike(2)).rule == "C28"
    assert Strike(3) in table.legal(0)


def test_c28_a_crossbowman_shoots_past_warriors():
    assert Strike(2) in fight(["crossbowman"], ["priest", "warrior"]).legal(0)


@pytest.mark.parametrize(("hp", "damage"), [(6, 2), (5, 5)])
def test_c28_a_berserker_rages_at_half_its_hp_or_less(hp, damage):
    table = army_at("#0 . H0", squad(0, (0, 0), hurt("berserker", hp)), squad(1, (0, 1)), dice=[1])
    act(table, MoveGroup(1, (0, 1)))
    act(table, Strike(2))
    assert hps(table, 2) == [10 - damage]


def test_c28_an_engineer_splashes_every_other_enemy_unless_it_guards():
    table = fight(["engineer"], ["priest", "engineer", hurt("engineer", 1)], dice=[1, 1, 3])
    act(table, Guard())
    act(table, Strike(1))
    act(table, Strike(1))
    happened = act(table, Strike(3))
    assert hps(table, 2) == [8, 5]
    assert [each.soldier.id for each in of_type(happened, events.SoldierFell)] == [4]


@pytest.mark.parametrize(("before", "after"), [(1, 6), (7, 8)])
def test_c28_a_priest_heals_the_wounded_of_its_squad_up_to_their_maximum(before, after):
    table = fight(["priest", hurt("engineer", before)], [hurt("engineer", 1)])
    assert [table.refusal(0, Heal(target)).rule for target in (1, 3)] == ["C28", "C28"]
    act(table, Heal(2))
    assert hps(table, 1) == [8, after]


def test_c29_the_tactic_strikes_the_weakest_enemy_that_it_may():
    table = fight(
        ["crossbowman", "berserker"], ["warrior", hurt("warrior", 9), "priest"], dice=[1, 1]
    )
    struck = of_type(act(table, UseDefaultTactic()), events.SoldierStruck)
    assert [each.target.id for each in struck] == [5, 4]
    assert table.waiting == (1,)


def test_c29_the_tactics_priest_heals_whoever_lacks_most_or_else_strikes():
    table = fight([hurt("priest", 6), hurt("engineer", 3)], ["engineer"])
    assert of_type(act(table, UseDefaultTactic()), events.SoldierHealed)[0].target.id == 2
    assert of_type(act(fight(["priest"], ["engineer"]), UseDefaultTactic()), events.SoldierStruck)


def test_c20_c29_the_tactic_plays_out_the_battle_and_never_retreats():
    table = fight(["engineer"], ["warrior"], dice=[1] * 8)
    act(table, UseDefaultTactic())
    assert results(act(table, UseDefaultTactic())) == ["defender_won"]


def test_c29_the_tactic_lasts_for_one_battle():
    table = storming()
    assert results(act(table, UseDefaultTactic())) == ["attacker_won"]
    assert (table.waiting, table.state.battle.on_tactic) == ((0,), [])


def test_c29_a_silent_seat_hands_a_battle_to_the_tactic_and_ends_a_phase():
    table = fight(["warrior"], ["warrior"])
    assert table.default(1) == UseDefaultTactic()
    guard_out_the_round(table)
    assert table.default(0) == UseDefaultTactic()
    act(table, Retreat())
    assert table.default(0) == EndPhase()
    end_phases(table)
    assert table.default(1) == EndPhase()
