import pytest

from tests.support.hexwar import battle, ours, shown, skip_turn, stages, theirs
from tests.support.tables import of_type
from turnlog_domain.games.hexwar.commands import (
    Cast,
    Decline,
    Dispel,
    EndPhase,
    Fight,
    SelectSquad,
    UseSkill,
    Walk,
)
from turnlog_domain.games.hexwar.events import MoraleTested, SpellTookEffect

MAGE = ours("C5", spells=["Bolt", "Balm", "Mud"])
SECOND_MAGE = ours("C7", spells=["Bolt"])
BOLT = Cast(0, "Bolt", 1)


def magic(*squads, **given):
    return battle(*squads, phase="magic", **given)


def commanding(*squads, points=3, **given):
    return battle(*squads, phase="activation", command_points=[points, 0], **given)


@pytest.mark.parametrize(("dice", "wounds"), [((3, 4), 2), ((3, 3), 0)])
def test_h12_a_cast_needs_the_spells_number_on_two_dice(dice, wounds):
    table = magic(MAGE, theirs("F5", health=9), dice=[*dice, 6, 6])
    table.play(0, BOLT)
    assert shown(table, 1).wounds == wounds


def test_h12_a_unit_casts_one_spell_and_only_one_it_knows():
    table = magic(MAGE, theirs("F5"), SECOND_MAGE, dice=[1, 1])
    table.play(0, BOLT)
    assert table.refusal(0, Cast(0, "Mud", 1)).rule == "H12"
    assert table.refusal(0, Cast(2, "Mud", 1)).rule == "H12"


@pytest.mark.parametrize(
    ("answer", "dice", "works"),
    [(Dispel(1), (4, 5), False), (Dispel(1), (4, 4), True), (Decline(), (6, 6), True)],
)
def test_h12_a_dispel_needs_a_higher_roll_and_gets_one_try(answer, dice, works):
    table = magic(MAGE, theirs("F5", dispel=3), theirs("F7", dispel=9), dice=[4, 4, *dice])
    assert not of_type(table.play(0, BOLT), SpellTookEffect)
    assert list(table.legal(1)) == [Dispel(1), Dispel(2), Decline()]
    assert bool(of_type(table.play(1, answer), SpellTookEffect)) == works
    assert table.state.task is None


def test_h12_nobody_dispels_a_failed_cast_or_from_out_of_range():
    table = magic(MAGE, theirs("F5", dispel=3), SECOND_MAGE, dice=[1, 1])
    table.play(0, BOLT)
    assert table.waiting == (0,)
    table = magic(MAGE, theirs("F5", dispel=2), dice=[6, 6])
    assert of_type(table.play(0, BOLT), SpellTookEffect)


@pytest.mark.parametrize(("rules", "asked_again"), [(2, True), (1, False)])
def test_h33_a_squad_may_try_to_dispel_every_spell(rules, asked_again):
    table = magic(MAGE, theirs("F5", dispel=9), SECOND_MAGE, dice=[3, 4, 6, 6, 3, 4], rules=rules)
    table.play(0, BOLT)
    table.play(1, Dispel(1))
    table.play(0, Cast(2, "Bolt", 1))
    assert (Dispel(1) in table.legal(1)) == asked_again


def test_h33_a_spell_needs_range_but_no_line_and_ignores_engagement():
    squads = MAGE, theirs("G5"), theirs("H5"), theirs("B5"), ours("G4")
    table = magic(*squads, terrain={"E5": "^"})
    assert BOLT in table.legal(0)
    assert table.refusal(0, Cast(0, "Bolt", 2)).rule == "H33"


def test_h30_a_blast_always_hits_and_ignores_shields_and_terrain():
    target = theirs("F5", shield=2, armour=3, ward=5)
    table = magic(MAGE, target, terrain={"E5": "=", "F5": "f"}, dice=[6, 6, 3, 1, 4, 5])
    assert stages(table.play(0, BOLT)) == [
        [("pierce", 3, (3, 1)), ("wound", 4, (4,)), ("ward", 5, (5,))]
    ]


@pytest.mark.parametrize(("wounds", "after"), [(3, 1), (1, 0)])
def test_h30_mending_heals_a_wounded_piece_and_brings_none_back(wounds, after):
    hurt = ours("E5", pieces=2, left=1, health=5, wounds=wounds)
    table = magic(MAGE, hurt, theirs("P13"), dice=[6, 6])
    assert table.refusal(0, Cast(0, "Balm", 0)).rule == "H30"
    table.play(0, Cast(0, "Balm", 1))
    assert (shown(table, 1).wounds, shown(table, 1).pieces) == (after, 1)


def test_h30_harm_is_for_enemies_and_help_for_friends():
    table = magic(MAGE, theirs("F5", health=2, wounds=1))
    for command in (Cast(0, "Bolt", 0), Cast(0, "Mud", 0), Cast(0, "Balm", 1), Cast(0, "Bolt", 9)):
        assert table.refusal(0, command).rule == "H30"


def test_h30_a_boost_lasts_its_turns_and_leaves_a_movement_of_at_least_one():
    table = magic(MAGE, theirs("F5"), dice=[6, 6])
    table.play(0, Cast(0, "Mud", 1))
    assert (table.state.active, table.state.movement(table.state.squads[1])) == (1, 1)
    skip_turn(table)
    assert shown(table, 1).charms == ()


def test_h30_boosts_change_the_numbers_of_an_attack_and_do_not_stack_by_name():
    table = commanding(ours("E5"), theirs("F5", melee={}), points=4, dice=[3, 1, 1])
    for skill in ("hit", "might", "toughness"):
        table.play(0, UseSkill(skill, 0))
    assert table.refusal(0, UseSkill("hit", 0)).rule == "H30"
    table.play(0, EndPhase())
    table.play(0, EndPhase())
    assert stages(table.play(0, Fight(0, 1))) == [
        [("hit", 3, (3,)), ("wound", 3, (1,))],
        [("wound", 5, (1,))],
    ]


def test_h30_boosts_change_movement_and_morale():
    table = commanding(ours("E5", pieces=2, left=1, lost=1), theirs("P13"), points=2, dice=[3])
    table.play(0, UseSkill("move", 0))
    table.play(0, UseSkill("morale", 0))
    table.play(0, SelectSquad(0))
    assert of_type(table.play(0, Walk("I5")), MoraleTested) == [MoraleTested(0, (3,), 3, 0, 1)]


def test_h4_command_points_pay_for_skills_and_do_not_come_back():
    table = commanding(ours("E5"), theirs("P13", health=9), dice=[6])
    table.play(0, UseSkill("Barrage", 1))
    assert shown(table, 1).wounds == 2
    skip_turn(table)
    skip_turn(table)
    assert table.state.armies[0].command_points == 1
    assert table.refusal(0, UseSkill("Barrage", 1)).rule == "H4"


def test_h29_a_seat_has_its_factions_skills_in_the_activation_phase_only():
    table = commanding(ours("E5"), theirs("P13"))
    assert table.refusal(0, UseSkill("Forced March", 0)).rule == "H29"
    table.play(0, EndPhase())
    assert table.refusal(0, UseSkill("move", 0)).rule == "H6"
