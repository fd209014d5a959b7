import pytest

from tests.support.clans import act, army_at, at, end_phases, gold_of, hps, hurt, squad, team
from turnlog_domain.games.clans.board import Tile
from turnlog_domain.games.clans.commands import Build, EndPhase, MoveGroup, Recruit, Upgrade

EVERY_TYPE = ("warrior", "crossbowman", "berserker", "engineer", "priest")


def building(drawing, *groups, gold=20):
    return at(drawing, *groups, phase="buildings", gold=gold)


def bonuses(buildings):
    """Each type's maximum HP above what it has with no buildings."""
    army = squad(0, (0, 0), *EVERY_TYPE)
    plain, helped = hps(at("#0", army), 1), hps(at(f"#0 {buildings}", army), 1)
    return [more - less for more, less in zip(helped, plain, strict=True)]


@pytest.mark.parametrize(
    ("sign", "left"),
    [("M1", "mine"), ("_1", "foundation"), ("I1", "foundation"), ("B1+", "foundation")],
)
def test_c12_a_squad_that_ends_the_phase_on_an_enemy_tile_takes_or_razes_it(sign, left):
    table = army_at(f"#0 {sign}", squad(0, (0, 0)))
    act(table, MoveGroup(1, (0, 1)))
    assert table.state.tiles[0, 1].owner == 1
    end_phases(table)
    assert table.state.tiles[0, 1] == Tile(left, 0)


def test_c12_a_passing_squad_or_a_team_takes_nothing_and_its_own_buildings_stand():
    table = army_at("#0 M1 I0 M1", squad(0, (0, 0)), team(0, (0, 3)))
    before = dict(table.state.tiles)
    act(table, MoveGroup(1, (0, 2)))
    end_phases(table)
    assert table.state.tiles == before


def test_c12_a_squad_whose_barracks_is_gone_stays_but_gets_no_recruits_even_from_a_new_one():
    table = army_at("#0 B0 I0 .", squad(0, (0, 0), barracks=(0, 1)), squad(1, (0, 1)), to_move=1)
    end_phases(table, 3)
    assert table.refusal(0, Recruit((0, 1), "warrior")).rule == "C14"
    table.state.tiles[0, 1] = Tile("barracks", 0, 1)
    act(table, Recruit((0, 1), "warrior"))
    assert [len(each.soldiers) for each in table.state.squads(0)] == [1, 1]


def test_c13_building_costs_gold_and_is_the_phases_one_action():
    table = building("#0 _0 _0 I0")
    act(table, Build((0, 1), "barracks"))
    assert (table.state.tiles[0, 1], gold_of(table)[0]) == (Tile("barracks", 0, 1), 15)
    assert table.refusal(0, Build((0, 2), "inn")).rule == "C13"
    assert table.refusal(0, Upgrade((0, 3))).rule == "C13"


def test_c13_upgrading_costs_gold_and_is_the_phases_one_action():
    table = building("#0 I0")
    act(table, Upgrade((0, 1)))
    assert (table.state.tiles[0, 1], gold_of(table)[0]) == (Tile("inn", 0, 2), 14)
    assert table.state.phase == "army"


@pytest.mark.parametrize("sign", ["?", ".", "_", "_1", "I0", "M0"])
def test_c13_a_clan_builds_only_on_a_foundation_of_its_own(sign):
    assert building(f"#0 {sign}").refusal(0, Build((0, 1), "inn")).rule == "C13"


@pytest.mark.parametrize("sign", ["?", "_0", "M0", "I1", "I0+"])
def test_c13_a_clan_upgrades_only_its_own_building_and_only_once(sign):
    assert building(f"#0 {sign}").refusal(0, Upgrade((0, 1))).rule == "C13"


@pytest.mark.parametrize(("command", "cost"), [(Build((0, 1), "inn"), 4), (Upgrade((0, 2)), 6)])
def test_c13_a_clan_needs_the_whole_price(command, cost):
    assert command in building("#0 _0 I0", gold=cost).legal(0)
    assert building("#0 _0 I0", gold=cost - 1).refusal(0, command).rule == "C13"


def test_c13_a_clan_may_do_nothing_and_is_asked_even_when_it_has_no_gold():
    table = at("#0 _0", gold=0)
    end_phases(table)
    assert (table.state.phase, table.legal(0)) == ("buildings", [EndPhase()])


@pytest.mark.parametrize(
    ("buildings", "expected"),
    [
        ("C0 Z0 W0", [0, 0, 0, 0, 0]),
        ("C0+", [0, 3, 0, 0, 0]),
        ("Z0+ Z0 Z0+", [0, 0, 4, 0, 0]),
        ("W0+ W0+ W0+ C1+", [0, 0, 0, 5, 0]),
    ],
)
def test_c15_the_first_upgraded_chamber_gives_three_hp_and_each_other_one(buildings, expected):
    assert bonuses(buildings) == expected


@pytest.mark.parametrize(
    ("buildings", "expected"),
    [
        ("F0", [1, 0, 0, 0, 0]),
        ("F0+", [3, 0, 0, 0, 0]),
        ("H0", [1, 1, 1, 1, 1]),
        ("H0+ F0+ C0+", [4, 4, 1, 1, 1]),
    ],
)
def test_c16_the_forge_helps_warriors_and_the_infirmary_everyone(buildings, expected):
    assert bonuses(buildings) == expected


@pytest.mark.parametrize(("sign", "kind"), [("F", "forge"), ("H", "infirmary")])
def test_c16_a_clan_has_at_most_one_forge_and_one_infirmary(sign, kind):
    assert building(f"#0 _0 {sign}0").refusal(0, Build((0, 1), kind)).rule == "C16"
    assert Build((0, 1), kind) in building(f"#0 _0 {sign}1").legal(0)


@pytest.mark.parametrize(
    ("command", "after"),
    [(Upgrade((0, 2)), [(7, 13), (8, 8)]), (Build((0, 3), "infirmary"), [(6, 12), (9, 9)])],
)
def test_c16_a_gain_raises_the_present_hp_of_soldiers_already_recruited(command, after):
    table = building("#0 . F0 _0", squad(0, (0, 1), hurt("warrior", 5), "priest"))
    act(table, command)
    assert [(each.hp, each.max_hp) for each in table.state.soldiers(0)] == after


def test_c16_a_loss_of_maximum_hp_only_caps_the_present_hp():
    table = army_at("#0 F1+ .", squad(0, (0, 1)), squad(1, (0, 2), "warrior", hurt("warrior", 2)))
    end_phases(table)
    assert [(each.hp, each.max_hp) for each in table.state.soldiers(1)] == [(10, 10), (2, 10)]


@pytest.mark.parametrize(
    ("rules", "drawing", "gold", "phase"),
    [
        (2, "#0 .", 20, "miners"),
        (2, "#0 _0", 2, "miners"),
        (2, "#0 _0", 3, "buildings"),
        (1, "#0 .", 20, "buildings"),
    ],
)
def test_c32_a_phase_ends_unasked_only_if_no_faction_could_act_in_it(rules, drawing, gold, phase):
    table = at(drawing, phase="buildings", gold=gold, rules=rules)
    assert table.state.phase == phase
    assert phase == "miners" or table.legal(0) == [EndPhase()]
