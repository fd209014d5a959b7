import pytest

from tests.support.clans import act, army_at, at, end_phases, gold_of, hps, hurt, reach, squad, team
from turnlog_domain.games.clans.commands import Recruit

BARRACKS = (0, 1)
WARRIOR = Recruit(BARRACKS, "warrior")


def warriors(count, **more):
    return squad(0, (0, 0), *["warrior"] * count, **more)


@pytest.mark.parametrize(("sign", "places"), [("B0", 4), ("B0+", 6)])
def test_c14_a_barracks_has_four_places_and_six_once_upgraded(sign, places):
    drawing = f"#0 {sign} I0 I0"
    assert WARRIOR in army_at(drawing, warriors(places - 1, barracks=BARRACKS)).legal(0)
    assert army_at(drawing, warriors(places, barracks=BARRACKS)).refusal(0, WARRIOR).rule == "C14"


@pytest.mark.parametrize(("inns", "seats"), [("I0", 4), ("I0+", 6), ("I0 I0+ I1", 10)])
def test_c14_an_inn_has_four_seats_and_six_once_upgraded(inns, seats):
    army = [warriors(1)] * (seats - 1)
    assert WARRIOR in army_at(f"#0 B0 {inns}", *army).legal(0)
    assert army_at(f"#0 B0 {inns}", *army, warriors(1)).refusal(0, WARRIOR).rule == "C14"


@pytest.mark.parametrize("drawing", ["#0 B0", "#0 . I0", "#0 B1 I0"])
def test_c14_a_soldier_needs_both_a_barracks_and_an_inn(drawing):
    assert army_at(drawing).refusal(0, WARRIOR).rule == "C14"


def test_c14_each_barracks_forms_a_squad_of_its_own():
    table = army_at("#0 B0 B0 I0", warriors(1, barracks=(0, 2)))
    act(table, WARRIOR)
    assert [each.barracks for each in table.state.squads(0)] == [(0, 2), BARRACKS]


def test_c14_losing_an_inn_dismisses_nobody():
    table = army_at("#0 B0 I0", warriors(3, barracks=BARRACKS), squad(1, (0, 2)), to_move=1)
    end_phases(table, 3)
    assert table.state.army_size(0) == 3
    assert table.refusal(0, WARRIOR).rule == "C14"


def test_c26_miner_teams_take_no_seat_and_are_not_recruited():
    table = army_at("#0 B0 I0", warriors(3), team(0, (0, 0)), team(0, (0, 0)))
    assert WARRIOR in table.legal(0)
    assert table.refusal(0, Recruit(BARRACKS, "miner")).rule == "C6"


@pytest.mark.parametrize(
    ("sign", "kind"), [("C", "crossbowman"), ("Z", "berserker"), ("W", "engineer")]
)
def test_c15_a_chamber_unlocks_its_own_type(sign, kind):
    legal = army_at(f"#0 B0 I0 {sign}0").legal(0)
    assert [each.soldier for each in legal if isinstance(each, Recruit)] == ["warrior", kind]
    assert army_at(f"#0 B0 I0 {sign}1").refusal(0, Recruit(BARRACKS, kind)).rule == "C15"


def test_c16_only_an_upgraded_infirmary_unlocks_priests():
    priest = Recruit(BARRACKS, "priest")
    assert army_at("#0 B0 I0 H0").refusal(0, priest).rule == "C16"
    assert priest in army_at("#0 B0 I0 H0+").legal(0)


def test_c16_a_recruit_has_the_bonuses_of_its_clans_buildings():
    table = army_at("#0 B0 I0 F0+ H0")
    act(table, WARRIOR)
    assert hps(table, 1) == [14]


def test_c17_a_clan_recruits_one_soldier_a_turn_for_gold():
    table = army_at("#0 B0 B0 I0")
    act(table, WARRIOR)
    assert gold_of(table)[0] == 6
    assert table.refusal(0, Recruit((0, 2), "warrior")).rule == "C17"
    end_phases(table, 6)
    assert WARRIOR in table.legal(0)


def test_c17_a_recruit_needs_its_whole_price():
    assert WARRIOR in army_at("#0 B0 I0", gold=4).legal(0)
    assert army_at("#0 B0 I0", gold=3).refusal(0, WARRIOR).rule == "C17"


def test_c17_the_recruit_joins_its_squad_wherever_it_stands():
    table = army_at("#0 B0 I0 ? ? .", squad(0, (0, 5), barracks=BARRACKS))
    act(table, WARRIOR)
    assert [(each.cell, len(each.soldiers)) for each in table.state.squads(0)] == [((0, 5), 2)]


@pytest.mark.parametrize(
    ("groups", "cell"),
    [([], BARRACKS), ([team(0, BARRACKS)], (0, 0)), ([team(1, BARRACKS)], (0, 0))],
)
def test_c17_a_new_squad_forms_at_its_barracks_or_in_the_fortress_if_that_is_taken(groups, cell):
    table = army_at("#0 B0 I0", *groups)
    act(table, WARRIOR)
    assert [each.cell for each in table.state.squads(0)] == [cell]


def test_c24_a_new_squad_may_move_at_once():
    table = army_at("#0 B0 I0 . . .")
    act(table, WARRIOR)
    assert reach(table, 1) == {(0, 0), (0, 2), (0, 3), (0, 4)}


def test_c18_the_fortress_heals_three_hp_at_the_start_of_the_army_phase():
    home = squad(0, (0, 0), hurt("warrior", 2), hurt("warrior", 9))
    away, rival = squad(0, (0, 1), hurt("warrior", 2)), squad(1, (13, 13), hurt("warrior", 2))
    table = at("#0 .", home, team(0, (0, 0), hp=1), away, rival)
    end_phases(table)
    assert hps(table, 1) == [2, 9]
    end_phases(table)
    assert [hps(table, group) for group in (1, 2, 3, 4)] == [[5, 10], [4], [2], [2]]
    end_phases(table)
    assert hps(table, 1) == [5, 10]


def test_c18_any_barracks_of_the_clan_heals_at_the_end_of_the_army_phase():
    guest = squad(0, (0, 1), hurt("warrior", 2), barracks=(0, 2))
    others = team(0, (0, 3), hp=1), team(0, (0, 4), hp=1)
    table = at("#0 B0 B0 B1 I0", guest, *others, phase="buildings")
    end_phases(table)
    assert hps(table, 1) == [2]
    end_phases(table)
    assert [hps(table, group) for group in (1, 2, 3)] == [[5], [1], [1]]
