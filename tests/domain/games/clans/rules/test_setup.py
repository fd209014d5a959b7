import pytest

from tests.support.clans import GAME, SHIPPED, at, end_phases, gold_of, pack, team
from tests.support.tables import of_type
from turnlog.testing import LocalMatch
from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.commands import (
    Build,
    EndPhase,
    FoundMine,
    MoveGroup,
    Recruit,
    Strike,
    TakeGold,
)
from turnlog_domain.games.clans.content.pack import Options, Seat
from turnlog_domain.kernel import FaultsError, parse
from turnlog_domain.kernel.match.commands import Resign
from turnlog_domain.kernel.match.seating import lay


@pytest.mark.parametrize(
    "corners",
    [[(0, 0), (13, 13)], [(0, 0), (0, 13), (13, 13)], [(0, 0), (0, 13), (13, 13), (13, 0)]],
)
def test_c1_each_clan_starts_in_its_corner_with_two_teams_and_no_army(corners):
    start = LocalMatch("clans", [{}] * len(corners)).view()
    assert [clan.fortress for clan in start.clans] == corners
    assert [(group.seat, group.cell, group.team) for group in start.groups] == [
        (seat, corner, True) for seat, corner in enumerate(corners) for _ in range(2)
    ]


def test_c1_each_clan_has_ten_gold():
    assert [each.gold for each in of_type(LocalMatch("clans").events, events.ClanSettled)] == [
        10,
        10,
    ]


@pytest.mark.parametrize("seats", [1, 5])
def test_c1_two_to_four_clans_play(seats):
    with pytest.raises(FaultsError, match="2 or 3 or 4 seats"):
        lay(GAME, SHIPPED, {}, seats)


def test_c1_the_map_ends_after_fourteen_tiles():
    table = at("", team(1, (13, 13)), to_move=1)
    assert table.refusal(1, MoveGroup(1, (13, 14))).rule == "C1"


@pytest.mark.parametrize(("options", "turns"), [({}, 30), ({"turns": 50}, 50)])
def test_c2_a_match_ends_when_every_clan_has_had_its_last_turn(options, turns):
    table = LocalMatch("clans", options=options, dice=[2])
    end_phases(table, 2 * turns - 1)  # Only the Miners phase has a choice in it (C32).
    assert not table.over
    end_phases(table)
    assert (table.result.reason, table.state.turn) == ("turn_limit", turns)


def test_c2_with_no_limit_play_goes_on():
    table = LocalMatch("clans", options={"turns": None})
    end_phases(table, 2 * 60)
    assert (table.over, table.state.turn) == (False, 61)


def test_c2_there_is_no_other_length():
    with pytest.raises(FaultsError, match="turns"):
        parse({"turns": 40}, Options)


def test_c3_male_clans_draw_factions_by_lot_with_no_repeats():
    draws = [
        {clan.faction for clan in LocalMatch("clans", [{}] * 4, seed=str(key)).state.clans}
        for key in range(20)
    ]
    assert {len(draw) for draw in draws} == {4}
    assert set().union(*draws) == set(SHIPPED.factions) - {"Hearth Wardens"}


def test_c3_female_clans_are_all_hearth_wardens():
    table = LocalMatch("clans", [{"gender": "female"}, {}, {"gender": "female"}])
    wardens = [clan.faction == "Hearth Wardens" for clan in table.state.clans]
    assert wardens == [True, False, True]


def test_c4_a_name_is_kept_as_typed_and_an_empty_one_is_the_clans():
    table = LocalMatch("clans", [{"name": " Żółć 山田 مريم"}, {"name": ""}, {}])
    names = [clan.name for clan in table.view().clans]
    assert names == [" Żółć 山田 مريم", "Emberpeak", "Mossbeard"]


def test_c4_a_name_has_at_most_32_characters():
    assert parse({"name": "山" * 32}, Seat).name == "山" * 32
    with pytest.raises(FaultsError, match=r"name: .*32"):
        parse({"name": "山" * 33}, Seat)


def test_c5_the_first_clan_is_drawn_and_each_plays_three_phases_in_order():
    table = LocalMatch("clans", [{}] * 3, dice=[2])
    told = of_type([*table.events, *end_phases(table, 3)], events.PhaseBegan)
    turn = [(seat, phase) for seat in (1, 2, 0) for phase in ("miners", "buildings", "army")]
    assert [(each.seat, each.phase) for each in told] == [*turn, (1, "miners")]
    assert table.state.turn == 2


def test_c5_the_turn_is_still_counted_when_the_first_clan_is_out():
    table = LocalMatch("clans", [{}] * 3, dice=[1])
    table.play(0, Resign())
    end_phases(table, 2)
    assert (table.state.turn, table.waiting) == (2, (1,))


@pytest.mark.parametrize(
    ("phase", "command", "rule"),
    [
        ("miners", Build((0, 1), "inn"), "C13"),
        ("miners", Recruit((0, 2), "warrior"), "C17"),
        ("buildings", MoveGroup(1, (0, 3)), "C8"),
        ("buildings", TakeGold(1), "C10"),
        ("army", FoundMine(1), "C10"),
        ("army", Build((0, 1), "inn"), "C13"),
        ("army", Strike(1), "C20"),
    ],
)
def test_c5_each_action_belongs_to_its_phase(phase, command, rule):
    table = at("#0 _0 B0 I0 $", team(0, (0, 4)), phase=phase)
    assert table.refusal(0, command).rule == rule


def test_c6_a_clans_turn_starts_with_two_gold_a_mine_and_one_for_the_fortress():
    table = at("#0 M0 M1 M1 M1", phase="army", gold=0)
    table.play(0, EndPhase())
    assert gold_of(table) == [0, 7]


@pytest.mark.parametrize("left", [0, 1, 2])
def test_c6_teams_return_free_in_the_fortress_up_to_two(left):
    table = at("#0 . .", *[team(1, (0, 1 + n)) for n in range(left)], phase="army", gold=0)
    end_phases(table)
    assert [each.cell for each in table.state.teams(1)][left:] == [(13, 13)] * (2 - left)
    assert (table.state.teams(0), gold_of(table)) == ([], [0, 1])


def test_c25_a_faction_takes_no_income_below_nothing():
    traits = [{"stat": "income", "amount": -9}, {"stat": "hp", "amount": 1}]
    content = pack(female_faction={"name": "Paupers", "traits": traits})
    clans = [{}, {"faction": "Paupers", "gold": 0}]
    table = at("#0 M1", phase="army", clans=clans, content=content)
    end_phases(table)
    assert gold_of(table)[1] == 2


@pytest.mark.parametrize(("rules", "seats", "gold"), [(2, 2, 13), (2, 4, 13), (1, 2, 10)])
def test_c33_each_clan_that_does_not_start_is_richer(rules, seats, gold):
    table = LocalMatch("clans", [{}] * seats, dice=[2], rules=rules)
    later = [clan.gold for seat, clan in enumerate(table.state.clans) if seat != 1]
    assert (table.state.first, later) == (1, [gold] * (seats - 1))
