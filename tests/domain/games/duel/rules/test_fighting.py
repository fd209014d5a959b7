import pytest

from tests.support.duel import (
    boost,
    duel,
    effect,
    end_turns,
    equipment,
    fighter,
    hp,
    monster,
    move,
    passive,
    side,
    spell,
)
from tests.support.tables import of_type
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import Attack, CastSpell, Summon, UseMove

MOVES = [
    move("Slash", "physical", cost=2, power=3),
    move("Blast", "magical", cost=2, power=3),
    move("Flick", "physical", cost=0),
    move("Hex", "status", effects=[boost("enemy", "attack", -1)]),
]
ADEPT = monster("Adept", attack=4, arcane=6, moves=MOVES)
MONK = monster("Monk", moves=[move("Rest", "status", effects=[effect("draw")])])
RAM = monster("Ram", passive("always", boost("self", "breach", 1)))


def facing(eg=5, **target):
    cards = (ADEPT, monster("Target", **{"hp": 30, "defence": 2, "wisdom": 1} | target))
    ours = {"field": [{"card": "Adept", "eg": eg}]}
    return duel(*cards, ours=ours, theirs={"field": ["Target"]})


def dealt(command, **target):
    table = facing(**target)
    table.play(0, command)
    return 30 - hp(table)[2]


def test_d8_a_monster_arrives_with_its_printed_stats():
    stats = {"hp": 9, "eg": 8, "attack": 7, "defence": 6, "arcane": 5, "wisdom": 4}
    table = duel(monster("Odd", **stats), ours={"hand": ["Odd"]})
    table.play(0, Summon("Odd"))
    arrived = fighter(table, 1)
    assert (arrived.hp, arrived.eg, arrived.stats) == (9, 8, stats | {"breach": 1})


@pytest.mark.parametrize(("fifth", "sixth"), [("Pawn", "Chief"), ("Chief", "Pawn")])
def test_d8_in_version_1_a_seat_has_at_most_five_monsters_and_heroes(fifth, sixth):
    table = duel(ours={"field": ["Pawn"] * 4, "hand": [fifth, sixth]}, rules=1)
    table.play(0, Summon(fifth))
    assert table.refusal(0, Summon(sixth)).rule == "D8"


def test_d8_a_field_holds_all_that_is_paid_for():
    table = duel(ours={"field": ["Pawn"] * 10, "hand": ["Pawn"]})
    table.play(0, Summon("Pawn"))
    assert len(side(table, 0).field) == 11


def test_d9_a_move_costs_eg():
    table = facing(eg=2)
    table.play(0, UseMove(1, "Slash", 2))
    assert fighter(table, 1).eg == 0


def test_d9_a_move_is_paid_in_full():
    table = facing(eg=1)
    assert table.refusal(0, UseMove(1, "Slash", 2)).rule == "D9"
    assert UseMove(1, "Flick", 2) in table.legal(0)


def test_d9_at_0_eg_not_even_a_free_move_can_be_used():
    table = facing(eg=0)
    assert table.refusal(0, UseMove(1, "Flick", 2)).rule == "D9"
    assert Attack(1, 2) in table.legal(0)


def test_d9_a_monster_has_only_its_own_moves():
    assert facing().refusal(0, UseMove(1, "Jab", 2)).rule == "D9"


def test_d9_a_status_move_has_an_effect_and_deals_no_damage():
    table = facing()
    table.play(0, UseMove(1, "Hex", 2))
    assert (fighter(table, 2).stats["attack"], hp(table)[2]) == (2, 30)


def test_d9_hp_and_eg_do_not_come_back_by_themselves():
    table = duel(ours={"field": [{"card": "Pawn", "hp": 4, "eg": 1}]})
    end_turns(table, 4)
    assert (fighter(table, 1).hp, fighter(table, 1).eg) == (4, 1)


@pytest.mark.parametrize("first", [Attack(1, 2), UseMove(1, "Slash", 2), UseMove(1, "Hex", 2)])
def test_d10_a_fighter_taps_to_act_and_does_no_more_that_turn(first):
    table = facing()
    table.play(0, first)
    assert table.refusal(0, Attack(1, 2)).rule == "D10"
    assert table.refusal(0, UseMove(1, "Hex", 2)).rule == "D10"


def test_d10_a_normal_attack_costs_no_eg_and_nothing_strikes_back():
    table = facing()
    table.play(0, Attack(1, 2))
    assert (fighter(table, 1).eg, hp(table)) == (5, {1: 10, 2: 28})


def test_d10_a_fighter_may_attack_any_enemy_on_the_turn_it_arrives():
    table = duel(ours={"hand": ["Pawn"]}, theirs={"field": ["Pawn", "Chief"]})
    table.play(0, Summon("Pawn"))
    assert of_type(table.legal(0), Attack) == [Attack(3, 1), Attack(3, 2)]


@pytest.mark.parametrize("command", [Attack(1, 2), Attack(3, 1), Attack(9, 3), Attack(1, 9)])
def test_d10_only_ones_own_fighter_attacks_and_only_an_enemy(command):
    table = duel(ours={"field": ["Pawn", "Pawn"]}, theirs={"field": ["Pawn"]})
    assert table.refusal(0, command).rule == "D10"


def test_d11_magical_damage_is_power_plus_arcane_less_wisdom():
    assert dealt(UseMove(1, "Blast", 2)) == 3 + 6 - 1


def test_d11_damage_is_never_below_0():
    assert dealt(UseMove(1, "Slash", 2), defence=9) == 0


@pytest.mark.parametrize("target", [{}, {"weak": ["Fire"]}, {"resists": ["Fire"]}])
def test_d11_a_normal_attack_is_physical_with_no_power_and_no_element(target):
    assert dealt(Attack(1, 2), **target) == 4 - 2


@pytest.mark.parametrize(
    ("target", "amount"),
    [
        ({}, 5),
        ({"weak": ["Fire"]}, 9),
        ({"resists": ["Fire"]}, 3),
        ({"weak": ["Water"], "resists": ["Poison"]}, 5),
    ],
)
def test_d11_d12_a_weakness_doubles_attack_and_a_resistance_defence(target, amount):
    assert dealt(UseMove(1, "Slash", 2), **target) == amount


def test_d12_a_weakness_doubles_arcane_and_a_resistance_wisdom():
    assert dealt(UseMove(1, "Blast", 2), weak=["Fire"]) == 3 + 12 - 1
    assert dealt(UseMove(1, "Blast", 2), resists=["Fire"]) == 3 + 6 - 2


def test_d13_a_monster_goes_to_the_graveyard_at_0_hp_and_not_before():
    theirs = {"field": [{"card": "Pawn", "hp": 4}, {"card": "Filler A", "hp": 3}]}
    table = duel(ours={"field": ["Pawn", "Pawn"]}, theirs=theirs)
    table.play(0, Attack(1, 3))
    table.play(0, Attack(2, 4))
    assert (hp(table), side(table, 1).graveyard) == ({1: 10, 2: 10, 3: 1}, ("Filler A",))


@pytest.mark.parametrize("guard", ["Pawn", "Chief"])
@pytest.mark.parametrize("shields", [["Pawn"], []])
def test_d14_a_monster_or_a_hero_guards_the_shields_and_the_seat(guard, shields):
    table = duel(ours={"field": ["Pawn"]}, theirs={"field": [guard], "shields": shields})
    assert table.refusal(0, Attack(1)).rule == "D14"
    assert table.refusal(0, UseMove(1, "Jab")).rule == "D14"


@pytest.mark.parametrize("command", [Attack(1), UseMove(1, "Slash"), UseMove(1, "Blast")])
def test_d14_any_attack_sends_one_shield_face_up_to_the_graveyard_whatever_its_damage(command):
    feeble = ADEPT | {"attack": 0, "arcane": 0}
    table = duel(feeble, ours={"field": ["Adept"]}, theirs={"shields": ["Sword", "Zap"]})
    (destroyed,) = of_type(table.play(0, command), events.ShieldsDestroyed)
    assert destroyed.seen_by(None).cards == ("Sword",)
    assert (side(table, 1).shields, side(table, 1).graveyard) == (1, ("Sword",))


@pytest.mark.parametrize("shields", [0, 2])
def test_d14_a_status_move_or_a_spell_hits_neither_shield_nor_seat(shields):
    storm = spell("Storm", effect("damage", "enemies", 9))
    ours = {"field": ["Monk"], "hand": ["Storm"]}
    table = duel(MONK, storm, ours=ours, theirs={"shields": ["Pawn"] * shields})
    table.play(0, UseMove(1, "Rest"))
    table.play(0, CastSpell("Storm"))
    assert (side(table, 1).shields, table.over) == (shields, False)


@pytest.mark.parametrize(("before", "after"), [(3, 1), (1, 0)])
def test_d14_a_card_may_break_two_shields_but_the_surplus_is_no_direct_attack(before, after):
    table = duel(RAM, ours={"field": ["Ram"]}, theirs={"shields": ["Pawn"] * before})
    table.play(0, Attack(1))
    assert (side(table, 1).shields, table.over) == (after, False)


def test_d23_a_stat_is_never_below_0():
    curse = spell("Curse", boost("enemy", "defence", -5))
    table = duel(curse, ours={"field": ["Pawn"], "hand": ["Curse"]}, theirs={"field": ["Pawn"]})
    table.play(0, CastSpell("Curse", 2))
    table.play(0, Attack(1, 2))
    assert hp(table)[2] == 10 - 3


def test_d23_a_fighter_falls_when_it_loses_the_hp_that_kept_it_standing():
    banner = equipment("Banner", passive("always", boost("other_allies", "hp", 3)))
    field = [{"card": "Pawn", "hp": 1, "equipment": ["Banner"]}]
    field += [{"card": "Pawn", "hp": left} for left in (3, 4)]
    table = duel(banner, ours={"field": ["Pawn"]}, theirs={"field": field})
    table.play(0, Attack(1, 2))
    assert hp(table) == {1: 10, 4: 1}


def test_d23_hp_lent_for_a_turn_lapse_with_it():
    rally = spell("Rally", boost("ally", "hp", 5, this_turn=True), effect("damage", "ally", 12))
    table = duel(rally, ours={"field": ["Pawn"], "hand": ["Rally"]})
    table.play(0, CastSpell("Rally", 1))
    assert hp(table) == {1: 3}
    end_turns(table)
    assert hp(table) == {}


@pytest.mark.parametrize(
    "command", [UseMove(1, "Hex", 1), UseMove(1, "Hex"), UseMove(2, "Rest", 3)]
)
def test_d24_a_status_move_takes_just_the_target_that_it_names(command):
    table = duel(ADEPT, MONK, ours={"field": ["Adept", "Monk"]}, theirs={"field": ["Pawn"]})
    assert table.refusal(0, command).rule == "D24"
