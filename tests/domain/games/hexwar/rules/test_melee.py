import pytest

from tests.support.hexwar import CAPTAIN, battle, go, moving, ours, shown, stages, theirs
from tests.support.tables import of_type
from turnlog_domain.games.hexwar.commands import (
    Charge,
    CounterCharge,
    Decline,
    Fight,
    Hold,
    StepTo,
    Walk,
)
from turnlog_domain.games.hexwar.events import ChargeStruck, MeleeDeclared, StruckBack

MISSES = [1] * 20
RESERVE = theirs("P13")


def fight(*squads, **given):
    table = battle(*squads, phase="melee", **given)
    return table, table.play(0, Fight(0, 1))


def test_h10_a_charge_always_hits_with_its_charge_dice_and_one_melee_die():
    rider = ours("C5", charge=2, melee={"attacks": 5, "hit": 6, "damage": 2})
    table = moving(rider, theirs("F5", health=9, armour=3, shield=2), dice=[3, 3, 2, 4, 4])
    events = go(table, Charge("E5", 1))
    assert stages(events) == [[("pierce", 3, (3, 3, 2)), ("wound", 4, (4, 4))]]
    assert shown(table, 1).wounds == 4
    assert not of_type(events, StruckBack)


def test_h10_only_pieces_in_contact_strike_in_a_charge():
    pikes = ours("C5", pieces=4, stack=2, melee={"hit": 4, "range": 2})
    events = go(moving(pikes, theirs("F5"), dice=MISSES), Charge("E5", 1), "east")
    assert of_type(events, ChargeStruck) == [ChargeStruck(0, 1, 2)]
    assert stages(events) == [[("wound", 4, (1, 1))]]


def test_h10_a_charge_has_normal_length_and_ends_in_contact():
    table = moving(ours("C5"), theirs("H5"))
    assert table.refusal(0, Charge("G5", 1)).rule == "H10"
    assert table.refusal(0, Charge("F5", 1)).rule == "H10"


def test_h10_a_squad_may_walk_into_contact_instead_and_fight():
    table = moving(ours("C5"), theirs("F5"))
    assert stages(go(table, Walk("E5"))) == []
    assert Fight(0, 1) in table.legal(0)


@pytest.mark.parametrize(
    ("answer", "dice", "wounds"),
    [(CounterCharge(), [4, 6, 6], 0), (CounterCharge(), [3, 6, 6], 2), (Decline(), [6, 6], 2)],
)
def test_h10_a_counter_charge_that_passes_avoids_all_the_damage(answer, dice, wounds):
    table = moving(ours("C5", charge=1), theirs("F5", health=9, counter_charge=4), dice=dice)
    go(table, Charge("E5", 1))
    table.play(1, answer)
    assert (shown(table, 1).wounds, shown(table, 1).engaged) == (wounds, (0,))


def test_h15_melee_has_no_shield_step():
    target = theirs("F5", shield=2, armour=3, ward=5)
    _, events = fight(ours("E5"), target, dice=[4, 3, 4, 4])
    assert stages(events) == [
        [("hit", 4, (4,)), ("pierce", 3, (3,)), ("wound", 4, (4,)), ("ward", 5, (4,))]
    ]


@pytest.mark.parametrize(("reach", "pieces"), [(1, 2), (2, 8)])
def test_h11_all_the_pieces_in_range_attack(reach, pieces):
    squad = ours("E5", pieces=8, stack=2, melee={"hit": 4, "range": reach})
    _, events = fight(squad, theirs("F5"), dice=MISSES)
    assert of_type(events, MeleeDeclared)[0].pieces == len(stages(events)[0][0][2]) == pieces


def test_h11_the_survivors_strike_back_once():
    attacker = ours("E5", health=9, melee={"attacks": 2})
    table, events = fight(attacker, theirs("F5", pieces=3, stack=3), dice=[6, 6, 4, 4])
    assert of_type(events, StruckBack) == [StruckBack(1, 0, 1)]
    assert stages(events)[1:] == [[("hit", 4, (4,)), ("wound", 4, (4,))]]
    assert shown(table, 0).wounds == 1


def test_h11_the_attacker_may_step_one_hex_even_out_of_contact():
    table, _ = fight(ours("E5"), theirs("F5"), dice=MISSES)
    assert table.refusal(0, StepTo("C5", "east")).rule == "H11"
    table.play(0, StepTo("D5", "east"))
    assert (shown(table, 0).hexes, shown(table, 0).engaged) == (("D5",), ())


def test_h11_in_version_1_the_step_stays_in_contact():
    table, _ = fight(ours("E5"), theirs("F5"), dice=MISSES, rules=1)
    assert list(table.legal(0)) == [Hold(), StepTo("E4", "east"), StepTo("E6", "east")]
    assert table.refusal(0, StepTo("D5", "east")).rule == "H11"
    table.play(0, StepTo("E6", "east"))
    assert (shown(table, 0).hexes, shown(table, 0).engaged) == (("E6",), (1,))


def test_h11_a_victor_steps_freely_and_a_dead_attacker_not_at_all():
    table, _ = fight(ours("E5"), theirs("F5"), RESERVE, dice=[6, 6])
    assert {StepTo("F5", "east"), StepTo("D5", "east")} <= set(table.legal(0))
    table, _ = fight(ours("E5"), theirs("F5"), ours("A1"), dice=[1, 6, 6])
    assert table.waiting == (1,)


def test_h6_h8_a_squad_fights_once_and_only_an_enemy_it_is_engaged_with():
    table = battle(ours("E5"), theirs("F5"), ours("O13"), RESERVE, phase="melee", dice=MISSES)
    assert table.refusal(0, Fight(0, 3)).rule == "H8"
    table.play(0, Fight(0, 1))
    table.play(0, Hold())
    assert table.refusal(0, Fight(0, 1)).rule == "H6"


@pytest.mark.parametrize(
    ("kind", "need"),
    [({}, 4), ({"traits": ["large"]}, 5), ({"traits": ["cavalry"]}, 5), ({"role": "behemoth"}, 5)],
)
def test_h22_large_units_and_cavalry_fight_at_minus_one_in_forest(kind, need):
    squads = ours("E5", **kind), theirs("F5", **kind)
    _, events = fight(*squads, terrain={"E5": "f"}, dice=MISSES)
    assert stages(events) == [[("hit", need, (1,))], [("hit", 4, (1,))]]


@pytest.mark.parametrize(("enemy", "dice"), [("F5", 4), ("C5", 2)])
def test_h28_the_captain_fights_with_its_own_attacks_from_the_lead_hex(enemy, dice):
    squad = ours("E5", pieces=4, stack=2, captain=CAPTAIN)
    _, events = fight(squad, theirs(enemy), dice=MISSES)
    assert stages(events)[0] == [("hit", 4, (1,) * dice)]


@pytest.mark.parametrize(("rules", "targets"), [(2, {1, 2}), (1, {1})])
def test_h11_a_long_weapon_reaches_an_enemy_that_it_does_not_touch(rules, targets):
    pikes = ours("E5", melee={"hit": 4, "range": 2})
    table = battle(pikes, theirs("D5"), theirs("G5"), theirs("H5"), phase="melee", rules=rules)
    assert {each.target for each in of_type(table.legal(0), Fight)} == targets


def test_h11_an_enemy_with_a_shorter_weapon_cannot_strike_back():
    pikes = ours("E5", melee={"hit": 4, "range": 2})
    table = battle(pikes, theirs("G5"), phase="melee", dice=[1])
    assert len(stages(table.play(0, Fight(0, 1)))) == 1
