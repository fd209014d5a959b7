import pytest

from tests.support.duel import (
    GAME,
    boost,
    duel,
    effect,
    end_turns,
    fighter,
    hp,
    passive,
    side,
    spell,
    terrain,
)
from turnlog_domain.games.duel.commands import (
    Attack,
    CastSpell,
    Equip,
    LayTerrain,
    SetSecret,
    Summon,
    UseMove,
)


def attacks(table, *numbers):
    return [fighter(table, number).stats["attack"] for number in numbers]


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        (Summon("Zap"), "D8"),
        (CastSpell("Pawn"), "D15"),
        (SetSecret("Pawn"), "D16"),
        (Equip("Pawn", 1), "D18"),
        (LayTerrain("Pawn"), "D19"),
    ],
)
def test_a_card_is_played_only_as_its_own_kind(command, rule):
    assert duel(ours={"hand": ["Zap", "Pawn"], "field": ["Pawn"]}).refusal(0, command).rule == rule


def test_d15_a_spell_resolves_at_once_and_reaches_the_graveyard_at_the_end_of_the_turn():
    table = duel(ours={"hand": ["Zap"]}, theirs={"field": ["Pawn"]})
    table.play(0, CastSpell("Zap", 1))
    assert (hp(table), side(table, 0).spells, side(table, 0).graveyard) == ({1: 8}, ("Zap",), ())
    end_turns(table)
    assert (side(table, 0).spells, side(table, 0).graveyard) == ((), ("Zap",))


def test_d15_a_seat_casts_at_most_two_spells_a_turn():
    table = duel(ours={"hand": ["3x Zap"]}, theirs={"field": ["Pawn"]})
    for _ in range(2):
        table.play(0, CastSpell("Zap", 1))
    assert table.refusal(0, CastSpell("Zap", 1)).rule == "D15"


def test_d18_equipment_gives_its_bonus_to_its_wearer_alone():
    table = duel(ours={"hand": ["Sword"], "field": ["Pawn", "Pawn"]})
    table.play(0, Equip("Sword", 2))
    assert attacks(table, 1, 2) == [3, 5]


def test_d18_a_monster_wears_any_number_of_pieces():
    table = duel(ours={"hand": ["3x Sword"], "field": ["Pawn"]})
    for _ in range(3):
        table.play(0, Equip("Sword", 1))
    assert attacks(table, 1) == [9]


def test_d18_in_version_1_a_monster_wears_at_most_two_pieces():
    table = duel(ours={"hand": ["3x Sword"], "field": ["Pawn"]}, rules=1)
    for _ in range(2):
        table.play(0, Equip("Sword", 1))
    assert table.refusal(0, Equip("Sword", 1)).rule == "D18"
    assert attacks(table, 1) == [7]


def test_d18_equipment_follows_its_wearer_to_the_graveyard():
    theirs = {"field": [{"card": "Pawn", "hp": 1, "equipment": ["Sword"]}]}
    table = duel(ours={"field": ["Pawn"]}, theirs=theirs)
    table.play(0, Attack(1, 2))
    assert side(table, 1).graveyard == ("Pawn", "Sword")


def test_d19_a_hero_fights_like_a_monster():
    table = duel(ours={"field": ["Chief"]}, theirs={"field": [{"card": "Chief", "hp": 3}]})
    table.play(0, UseMove(1, "Jab", 2))
    assert (fighter(table, 1).eg, side(table, 1).graveyard) == (4, ("Chief",))


def test_d19_a_seat_has_one_hero_at_most():
    table = duel(ours={"hand": ["2x Chief"]}, theirs={"field": ["Chief"]})
    table.play(0, Summon("Chief"))
    assert table.refusal(0, Summon("Chief")).rule == "D19"


def test_d19_a_heros_passive_helps_its_own_other_monsters():
    table = duel(ours={"field": ["Chief", "Pawn"]}, theirs={"field": ["Pawn"]})
    assert attacks(table, 1, 2, 3) == [3, 4, 3]


def test_d19_a_terrain_has_a_lasting_effect_on_both_sides():
    table = duel(ours={"hand": ["Arena"], "field": ["Pawn"]}, theirs={"field": ["Pawn"]})
    table.play(0, LayTerrain("Arena"))
    end_turns(table, 3)
    assert attacks(table, 1, 2) == [4, 4]


def test_d19_a_terrains_trigger_serves_each_seat_in_its_own_turn():
    swamp = terrain("Swamp", passive("turn_end", effect("damage", "allies", 1)))
    table = duel(swamp, ours={"terrain": "Swamp", "field": ["Pawn"]}, theirs={"field": ["Pawn"]})
    end_turns(table)
    assert hp(table) == {1: 9, 2: 10}
    end_turns(table)
    assert hp(table) == {1: 9, 2: 9}


def test_d19_a_new_terrain_replaces_only_the_seats_own():
    peak = terrain("Peak", passive("always", boost("everyone", "attack", 5)))
    ours = {"hand": ["Peak"], "terrain": "Arena", "field": ["Pawn"]}
    table = duel(peak, ours=ours, theirs={"terrain": "Arena"})
    table.play(0, LayTerrain("Peak"))
    assert (side(table, 0).terrain, side(table, 0).graveyard) == ("Peak", ("Arena",))
    assert attacks(table, 1) == [3 + 5 + 1]


@pytest.mark.parametrize("target", [1, 2, 9], ids=["hero", "enemy", "nobody"])
def test_d21_equipment_goes_only_on_ones_own_monsters(target):
    table = duel(ours={"hand": ["Sword"], "field": ["Chief"]}, theirs={"field": ["Pawn"]})
    assert table.refusal(0, Equip("Sword", target)).rule == "D21"


def test_d21_a_monster_that_returns_to_the_hand_loses_its_equipment_and_comes_back_new():
    recall = spell("Recall", effect("dismiss", "ally"))
    worn = {"card": "Pawn", "hp": 2, "tapped": True, "equipment": ["Sword"]}
    table = duel(recall, ours={"hand": ["Recall"], "field": [worn]})
    table.play(0, CastSpell("Recall", 1))
    table.play(0, Summon("Pawn"))
    assert (hp(table), side(table, 0).graveyard) == ({2: 10}, ("Sword",))
    assert not fighter(table, 2).tapped


@pytest.mark.parametrize("command", [CastSpell("Zap"), CastSpell("Zap", 1), CastSpell("Well", 1)])
def test_d24_a_spell_takes_just_the_target_that_it_names(command):
    assert duel(ours={"hand": ["Zap", "Well"], "field": ["Pawn"]}).refusal(0, command).rule == "D24"


def test_statistics_count_each_card_played_face_up_once():
    table = duel(ours={"hand": ["2x Pawn", "Arena", "Parry", "Zap"]})
    for command in (Summon("Pawn"), Summon("Pawn"), LayTerrain("Arena"), SetSecret("Parry")):
        table.play(0, command)
    assert list(GAME.fielded(table.state, 0))[1:] == [("card", "Arena"), ("card", "Pawn")]
