from tests.support.clans import act, army_at, at, end_phases, reach, squad, team
from tests.support.tables import of_type
from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.commands import EndPhase, MoveGroup


def test_c8_a_team_may_enter_an_unknown_tile_only_from_a_revealed_one():
    table = at("#0 .", team(0, (0, 0)))
    assert reach(table, 1) == {(0, 1), (1, 0), (1, 1), (0, 2)}
    assert table.refusal(0, MoveGroup(1, (0, 3))).rule == "C8"


def test_c8_a_squad_walks_only_on_revealed_tiles():
    table = army_at("#0 . ? .", squad(0, (0, 0)))
    assert reach(table, 1) == {(0, 1)}
    assert table.refusal(0, MoveGroup(1, (0, 2))).rule == "C8"


def test_c8_steps_are_orthogonal():
    table = army_at("#0 ?\n? .", squad(0, (0, 0)))
    assert table.refusal(0, MoveGroup(1, (1, 1))).rule == "C8"


def test_c8_each_group_has_three_steps_a_phase_and_may_split_them():
    table = army_at("#0 . . . .", squad(0, (0, 0)), squad(0, (0, 0)))
    assert table.refusal(0, MoveGroup(1, (0, 4))).rule == "C8"
    act(table, MoveGroup(1, (0, 2)))
    assert reach(table, 1) == {(0, 1), (0, 3)}
    act(table, MoveGroup(1, (0, 3)))
    assert (reach(table, 1), reach(table, 2)) == (set(), {(0, 1), (0, 2)})
    end_phases(table, 6)
    assert reach(table, 1) == {(0, 0), (0, 1), (0, 2), (0, 4)}


def test_c8_teams_move_in_the_miners_phase_and_squads_in_the_army_phase():
    table = at("#0 .", team(0, (0, 0)), squad(0, (0, 0)))
    assert table.refusal(0, MoveGroup(2, (0, 1))).rule == "C8"
    end_phases(table)
    assert (reach(table, 1), reach(table, 2)) == (set(), set())
    end_phases(table)
    assert table.refusal(0, MoveGroup(1, (0, 1))).rule == "C8"
    assert reach(table, 2) == {(0, 1)}


def test_c8_a_clan_moves_only_its_own_groups():
    assert at("#0 . .", team(1, (0, 1))).refusal(0, MoveGroup(1, (0, 2))).rule == "C8"


def test_c9_a_group_passes_through_a_friendly_one_but_cannot_stop_there():
    table = army_at("#0 . .", squad(0, (0, 0)), team(0, (0, 1)))
    assert table.refusal(0, MoveGroup(1, (0, 1))).rule == "C9"
    assert act(table, MoveGroup(1, (0, 2))) == [events.GroupMoved(0, 1, ((0, 1), (0, 2)))]


def test_c9_a_clans_own_fortress_holds_any_number():
    table = army_at("#0 .", squad(0, (0, 1)), squad(0, (0, 0)), team(0, (0, 0)))
    act(table, MoveGroup(1, (0, 0)))
    assert len(table.state.groups_at((0, 0))) == 3


def test_c9_an_enemy_fortress_holds_one_of_them():
    table = army_at("#0 . #1", squad(0, (0, 0)), squad(0, (0, 1)))
    act(table, MoveGroup(2, (0, 2)))
    assert table.refusal(0, MoveGroup(1, (0, 2))).rule == "C9"


def test_c19_a_team_attacks_into_an_enemy_fortress():
    table = at("#0 . #1", team(0, (0, 1)), team(1, (0, 2)))
    act(table, MoveGroup(1, (0, 2)))
    assert table.state.battle.cell == (0, 2)


def test_c19_a_team_in_an_enemy_fortress_takes_nothing_and_is_lost_to_its_owner():
    table = at("#0 . #1", team(0, (0, 1)))
    act(table, MoveGroup(1, (0, 2)))
    while table.state.to_move == 0:
        assert table.state.groups[1].cell == (0, 2)
        act(table, EndPhase())
    assert [group.seat for group in table.state.groups.values()] == [1, 1]
    assert not table.over


def test_c19_in_version_1_a_team_cannot_enter_or_cross_an_enemy_fortress():
    table = at("#0 . #1 .", team(0, (0, 1)), rules=1)
    assert table.refusal(0, MoveGroup(1, (0, 2))).rule == "C19"
    assert (0, 3) not in reach(table, 1)


def test_c21_a_group_cannot_attack_from_a_tile_that_it_shares():
    table = army_at("#0 . .", squad(0, (0, 0)), team(0, (0, 1)), team(1, (0, 2)))
    assert table.refusal(0, MoveGroup(1, (0, 2))).rule == "C21"


def test_c21_a_group_can_attack_from_its_own_fortress_though_it_shares_it():
    table = army_at("#0 .", squad(0, (0, 0)), team(0, (0, 0)), team(1, (0, 1)))
    assert of_type(act(table, MoveGroup(1, (0, 1))), events.BattleBegan)


def test_c24_an_enemy_group_blocks_the_way_but_an_enemy_building_does_not():
    table = army_at("#0 I1 . .", squad(0, (0, 0)), team(1, (0, 2)))
    assert reach(table, 1) == {(0, 1), (0, 2)}


def test_c24_an_attack_comes_by_the_shortest_way_that_is_allowed():
    table = army_at("#0 .\n. .", squad(0, (0, 0)), team(0, (0, 1)), team(1, (1, 1)))
    assert act(table, MoveGroup(1, (1, 1)))[0] == events.GroupMoved(0, 1, ((1, 0),))


def test_c24_equal_ways_are_tried_up_right_down_and_left():
    table = army_at("#0 .\n. .", squad(0, (0, 0)))
    assert act(table, MoveGroup(1, (1, 1))) == [events.GroupMoved(0, 1, ((0, 1), (1, 1)))]
