import pytest

from tests.support.clans import (
    GAME,
    act,
    army_at,
    at,
    end_phases,
    fight,
    guard_out_the_round,
    results,
    squad,
    team,
)
from turnlog.conformance.trial import Trial
from turnlog_domain.games.clans.board import Tile
from turnlog_domain.games.clans.commands import MoveGroup
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.match.commands import Clock, Resign, TimeOut


def test_c22_a_squad_that_ends_the_phase_in_the_last_rival_fortress_wins():
    table = army_at("#0 #1 M1 M1", squad(0, (0, 0)))
    act(table, MoveGroup(1, (0, 1)))
    assert not table.over
    end_phases(table)
    assert (table.result.ranks, table.result.reason) == ((1, 2), "last_clan")


def test_c22_passing_through_a_fortress_is_not_enough():
    table = army_at("#0 #1 .", squad(0, (0, 0)))
    act(table, MoveGroup(1, (0, 2)))
    end_phases(table)
    assert table.state.out == []


def test_c22_c30_a_clan_that_is_out_leaves_unowned_foundations_and_nothing_else():
    table = army_at(
        "#0 #1 M1 B1+ _1 M2", squad(0, (0, 0)), squad(1, (0, 3)), team(1, (0, 2)), seats=3
    )
    act(table, MoveGroup(1, (0, 1)))
    end_phases(table)
    left = [table.state.tiles[0, column] for column in range(1, 6)]
    assert left == [*[Tile("empty")] * 2, *[Tile("foundation")] * 2, Tile("mine", 2)]
    assert (table.state.groups_of(1), table.waiting) == ([], (2,))


def test_c22_the_first_group_to_stop_on_an_unowned_foundation_claims_it():
    table = at("#0 _ _", team(0, (0, 0)))
    act(table, MoveGroup(1, (0, 2)))
    assert [table.state.tiles[0, column].owner for column in (1, 2)] == [None, 0]


def test_c30_a_group_claims_a_foundation_that_falls_unowned_under_it():
    table = at("#0 I1", team(2, (0, 1)), seats=3)
    table.play(1, Resign())
    assert table.state.tiles[0, 1] == Tile("foundation", 2)


@pytest.mark.parametrize(("seat", "command"), [(True, Resign()), (False, TimeOut())])
def test_c22_a_clan_that_resigns_or_runs_out_of_time_is_out_and_play_goes_on(seat, command):
    trial = Trial(GAME, {}, 3, "leaving", Clock(1))
    (leaver,) = trial.lifecycle.waiting
    trial.send(leaver if seat else None, command, delay=1000)
    assert (trial.match.state.out, trial.lifecycle.waiting) == ([leaver], ((leaver + 1) % 3,))


@pytest.mark.parametrize("between_rounds", [False, True])
def test_c30_a_defender_that_leaves_in_battle_gives_up_the_tile(between_rounds):
    table = fight(["warrior"], ["warrior"], seats=3)
    if between_rounds:
        guard_out_the_round(table)
    assert results(table.play(1, Resign())) == ["attacker_won"]
    assert (table.state.groups[1].cell, table.waiting, table.state.phase) == ((0, 2), (0,), "army")


def test_c30_a_whole_garrison_that_leaves_in_battle_gives_up_the_fortress():
    table = army_at("#0 #1", squad(0, (0, 0)), team(1, (0, 1)), team(1, (0, 1)), seats=3)
    act(table, MoveGroup(1, (0, 1)))
    table.play(1, Resign())
    assert [(group.id, group.cell) for group in table.state.groups.values()] == [(1, (0, 1))]
    assert table.state.battle is None


def test_c30_an_attacker_that_leaves_in_battle_loses_it_and_its_turn():
    table = fight(["warrior"], ["warrior"], seats=3)
    assert results(table.play(0, Resign())) == ["defender_won"]
    assert (table.state.groups[2].cell, table.waiting, table.state.phase) == (
        (0, 2),
        (1,),
        "miners",
    )


def test_c30_a_battle_goes_on_when_a_third_clan_leaves():
    table = fight(["warrior"], ["warrior"], seats=3)
    legal = table.legal(1)
    assert results(table.play(2, Resign())) == []
    assert table.legal(1) == legal


def test_c23_points_are_for_mines_building_levels_soldiers_and_gold():
    army = squad(0, (0, 0), "warrior", "priest"), team(0, (0, 0))
    table = at("#0 M0 M0 I0+ B0 _0", *army, clans=[{"gold": 29}, {"gold": 9}])
    assert table.view().scores == (2 * 3 + 3 * 2 + 2 * 2 + 2, 0)


def test_c23_clans_still_in_rank_by_points_and_then_the_last_one_out():
    table = army_at("#0 M0 M0 M1 M1 M3", seats=4, turn=30, to_move=3, gold=0)
    table.play(1, Resign())
    table.play(0, Resign())
    end_phases(table)
    assert table.result == Result((3, 4, 2, 1), (0, 0, 0, 3), "turn_limit")


def test_c23_equal_points_share_a_rank():
    table = army_at("#0 M0 M1", seats=3, turn=30, to_move=2)
    end_phases(table)
    assert table.result.ranks == (1, 1, 3)
