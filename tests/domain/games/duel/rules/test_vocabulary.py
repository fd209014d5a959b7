"""Each word is tested for what it does and for what it says."""

from typing import get_args

import pytest

from tests.support.duel import (
    FILLERS,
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
    secret,
    side,
    spell,
    terrain,
)
from tests.support.tables import of_type
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import (
    Attack,
    CastSpell,
    EndTurn,
    Equip,
    SpringSecret,
    Summon,
    TapEnergy,
    UseMove,
)
from turnlog_domain.games.duel.content import vocabulary


def text(table, card):
    return table.state.content.faces[card].text


def on_the_enemy(read):
    return lambda table: read(fighter(table, 1))


EFFECTS = [
    (effect("damage", "enemy", 2), on_the_enemy(lambda f: f.hp), 5, "Deal 2 damage to {}."),
    (effect("heal", "enemy", 2), on_the_enemy(lambda f: f.hp), 9, "Restore 2 HP to {}."),
    (effect("heal", "enemy", 9), on_the_enemy(lambda f: f.hp), 10, "Restore 9 HP to {}."),
    (effect("recharge", "enemy", 1), on_the_enemy(lambda f: f.eg), 4, "Restore 1 EG to {}."),
    (effect("recharge", "enemy", 9), on_the_enemy(lambda f: f.eg), 5, "Restore 9 EG to {}."),
    (effect("drain", "enemy", 2), on_the_enemy(lambda f: f.eg), 1, "Take 2 EG from {}."),
    (boost("enemy", "hp", -2), on_the_enemy(lambda f: f.hp), 5, "Give {} -2 HP."),
    (effect("destroy", "enemy"), lambda t: side(t, 1).graveyard, ("Wall",), "Destroy {}."),
    (
        effect("dismiss", "enemy"),
        lambda t: (hp(t), side(t, 1).hand),
        ({}, ("Sword", "Wall", "Zap")),
        "Return {} to its owner's hand.",
    ),
    (effect("draw", amount=2), lambda t: side(t, 0).hand, tuple(FILLERS[:2]), "Draw 2 cards."),
    (
        effect("discard", "opponent"),
        lambda t: (side(t, 1).hand, side(t, 1).graveyard),
        (("Sword",), ("Zap",)),
        "Your opponent discards 1 card at random.",
    ),
    (
        effect("channel", amount=2),
        lambda t: (side(t, 0).energy, side(t, 0).deck_size),
        (("Spare", *FILLERS[:2]), 8),
        "Put 2 cards from the top of your deck into your energy zone.",
    ),
    (
        effect("fortify"),
        lambda t: (side(t, 0).shields, side(t, 0).deck_size),
        (4, 9),
        "Replace 1 lost shield from the top of your deck.",
    ),
    (
        effect("fortify", amount=3),
        lambda t: side(t, 0).shields,
        5,
        "Replace 3 lost shields from the top of your deck.",
    ),
]


@pytest.mark.parametrize(("word", "read", "result", "says"), EFFECTS)
def test_an_effect_does_what_its_text_says(word, read, result, says):
    theirs = {"field": [{"card": "Wall", "hp": 7, "eg": 3}], "hand": ["Sword", "Zap"]}
    cards = (spell("Test", word), monster("Wall", defence=9, wisdom=9, resists=["Fire"]))
    table = duel(*cards, ours={"hand": ["Test"], "shields": ["3x Pawn"]}, theirs=theirs, dice=[2])
    (command,) = of_type(table.legal(0), CastSpell)
    table.play(0, command)
    assert read(table) == result
    assert text(table, "Test") == says.format("an enemy fighter")


def test_a_discard_that_names_no_seat_comes_from_the_casters_own_hand():
    hand = {"hand": ["Test", "Zap"]}
    table = duel(spell("Test", effect("discard")), ours=hand, theirs=hand)
    table.play(0, CastSpell("Test"))
    assert [side(table, seat).graveyard for seat in (0, 1)] == [("Zap",), ()]
    assert text(table, "Test") == "Discard 1 card at random."


def test_a_drain_takes_no_more_than_is_there():
    words = (effect("drain", "ally", 9), effect("recharge", "ally", 2))
    table = duel(spell("Test", *words), ours={"hand": ["Test"], "field": ["Pawn"]})
    table.play(0, CastSpell("Test", 1))
    assert fighter(table, 1).eg == 2
    assert text(table, "Test") == (
        "Take 9 EG from a fighter of yours, then restore 2 EG to the same fighter."
    )


@pytest.mark.parametrize("word", ["channel", "fortify"])
def test_only_drawing_from_an_empty_deck_loses(word):
    table = duel(spell("Test", effect(word)), ours={"hand": ["Test"], "deck": [], "shields": []})
    assert isinstance(table.play(0, CastSpell("Test"))[-1], events.ActionResolved)


@pytest.mark.parametrize("stat", get_args(vocabulary.Stat))
def test_a_boost_changes_one_stat_for_good_or_for_the_turn(stat):
    words = (boost("ally", stat, 1), boost("ally", stat, 2, this_turn=True))
    table = duel(spell("Test", *words), ours={"hand": ["Test"], "field": ["Pawn"]})
    printed = fighter(table, 1).stats
    table.play(0, CastSpell("Test", 1))
    assert fighter(table, 1).stats == printed | {stat: printed[stat] + 3}
    end_turns(table)
    assert fighter(table, 1).stats == printed | {stat: printed[stat] + 1}
    assert f"+1 {stat}" in text(table, "Test").lower()
    assert text(table, "Test").endswith(" for this turn.")


TARGETS = [
    ({"target": "self"}, None, [1], "this fighter"),
    ({"target": "ally"}, 2, [2], "a fighter of yours"),
    ({"target": "enemy"}, 4, [4], "an enemy fighter"),
    ({"target": "allies"}, None, [1, 2], "each fighter of yours"),
    ({"target": "other_allies"}, None, [2], "each other fighter of yours"),
    ({"target": "enemies"}, None, [3, 4], "each enemy fighter"),
    ({"target": "everyone"}, None, [1, 2, 3, 4], "every fighter"),
    ({"target": "everyone", "only": "Water"}, None, [2, 4], "every Water fighter"),
]


@pytest.mark.parametrize(("aim", "pick", "reached", "says"), TARGETS)
def test_a_target_reaches_the_fighters_that_its_text_names(aim, pick, reached, says):
    sap = move("Sap", "status", cost=0, effects=[effect("drain", amount=1) | aim])
    cards = (monster("User", moves=[sap]), monster("Fish", types=["Fire", "Water"]))
    table = duel(*cards, ours={"field": ["User", "Fish"]}, theirs={"field": ["Pawn", "Fish"]})
    table.play(0, UseMove(1, "Sap", pick))
    assert [number for number in hp(table) if fighter(table, number).eg < 5] == reached
    assert table.state.content.faces["User"].moves[0].text == f"Take 1 EG from {says}."


def test_a_secrets_rival_is_the_attacker_and_its_defender_the_fighter_attacked():
    words = (effect("cancel"), effect("damage", "rival", 1), effect("damage", "defender", 2))
    field = ["Pawn", "Pawn"]
    theirs = {"field": field, "secrets": ["Test"]}
    table = duel(secret("Test", "attack", *words), ours={"field": field}, theirs=theirs)
    table.play(0, Attack(2, 4))
    table.play(1, SpringSecret("Test"))
    assert hp(table) == {1: 10, 2: 9, 3: 10, 4: 8}
    assert text(table, "Test") == (
        "When an enemy fighter attacks, cancel that action, then deal 1 damage to that fighter, "
        "then deal 2 damage to the fighter under attack."
    )


def test_a_moves_rival_is_the_fighter_struck():
    sting = move("Sting", power=1, effects=[effect("drain", "rival", 2)])
    table = duel(
        monster("Wasp", moves=[sting]), ours={"field": ["Wasp"]}, theirs={"field": ["Pawn"]}
    )
    table.play(0, UseMove(1, "Sting", 2))
    assert (fighter(table, 2).hp, fighter(table, 2).eg) == (6, 3)
    assert table.state.content.faces["Wasp"].moves[0].text == (
        "Attack with power 1, then take 2 EG from that fighter."
    )


@pytest.mark.parametrize(
    ("when", "left", "says"),
    [
        ("strikes", {1: 10, 2: 6}, "When the wearer's attack damages a fighter"),
        ("hurt", {1: 9, 2: 7}, "When the wearer survives damage from a fighter"),
    ],
)
def test_a_passives_rival_is_the_other_party(when, left, says):
    zones = {"field": [{"card": "Pawn", "equipment": ["Barbs"]}]}
    barbs = equipment("Barbs", passive(when, effect("damage", "rival", 1)))
    bare = {"field": ["Pawn"]}
    ours, theirs = (zones, bare) if when == "strikes" else (bare, zones)
    table = duel(barbs, ours=ours, theirs=theirs)
    table.play(0, Attack(1, 2))
    assert hp(table) == left
    assert text(table, "Barbs") == f"{says}, deal 1 damage to that fighter."


LIFE = [
    ("summoned", 0, Summon("Test")),
    ("kills", 0, Attack(2, 1)),
    ("own turn ends", 0, EndTurn()),
    ("own turn starts", 1, EndTurn()),
    ("breaks a shield", 0, Attack(2)),
    ("own turn ends", 0, EndTurn()),
    ("", 1, Summon("Pawn")),
    ("wounded", 1, Attack(3, 2)),
    ("", 1, Summon("Pawn")),
    ("killed", 1, Attack(4, 2)),
    ("", 1, EndTurn()),
]
TRIGGERS = [
    ("arrives", ["summoned"], "When this card arrives"),
    ("strikes", ["kills"], "When this fighter's attack damages a fighter"),
    ("turn_end", ["own turn ends"] * 2, "At the end of your turn"),
    ("turn_start", ["own turn starts"], "At the start of your turn"),
    ("breaches", ["breaks a shield"], "When this fighter destroys a shield"),
    ("hurt", ["wounded"], "When this fighter survives damage"),
    ("falls", ["killed"], "When this fighter is destroyed"),
]


@pytest.mark.parametrize(("when", "moments", "says"), TRIGGERS)
def test_a_trigger_acts_at_its_own_moments_in_a_fighters_life(when, moments, says):
    theirs = {"field": [{"card": "Pawn", "hp": 1}], "hand": ["2x Pawn"]}
    test = monster("Test", passive(when, effect("channel")), hp=6)
    table, acted = duel(test, ours={"hand": ["Test"]}, theirs=theirs), []
    for moment, seat, command in LIFE:
        if isinstance(command, Summon) and "Well" in side(table, seat).energy:
            table.play(seat, TapEnergy("Well"))
        told = of_type(table.play(seat, command), events.EnergyChannelled)
        acted += [moment for each in told if each.seat == 0]
    assert acted == moments
    assert text(table, "Test").startswith(f"{says}, put 1 card")


def test_an_attack_for_no_damage_neither_strikes_nor_hurts():
    passives = [passive(when, effect("draw")) for when in ("strikes", "hurt")]
    zones = {"field": ["Test"]}
    table = duel(monster("Test", *passives, defence=3), ours=zones, theirs=zones)
    assert table.play(0, Attack(1, 2))[-1].amount == 0


def test_equipment_arrives_when_it_is_attached_and_falls_with_its_wearer():
    bomb = equipment(
        "Bomb",
        passive("arrives", effect("destroy", "self")),
        passive("falls", effect("damage", "enemies", 4)),
    )
    table = duel(bomb, ours={"hand": ["Bomb"], "field": ["Pawn"]}, theirs={"field": ["Pawn"]})
    table.play(0, Equip("Bomb", 1))
    assert hp(table) == {2: 6}


def test_always_holds_only_while_its_card_is_on_the_field():
    theirs = {"field": [{"card": "Chief", "hp": 1}, "Pawn"]}
    table = duel(ours={"field": ["Pawn"]}, theirs=theirs)
    assert fighter(table, 3).stats["attack"] == 4
    table.play(0, Attack(1, 2))
    assert fighter(table, 3).stats["attack"] == 3
    assert text(table, "Chief") == "Each other fighter of yours has +1 Attack."


def test_a_terrains_text_says_that_it_serves_both_seats():
    table = duel(terrain("Test", passive("turn_start", effect("draw"))))
    assert text(table, "Test") == "For both seats: At the start of your turn, draw 1 card."


def test_the_tables_above_cover_the_whole_vocabulary():
    """`cancel`, `rival`, `defender` and `always` need settings of their own."""
    effects = {kind.__struct_config__.tag for kind in get_args(vocabulary.Effect)}
    assert effects - {row[0]["effect"] for row in EFFECTS} == {"cancel"}
    targets = set(get_args(vocabulary.Target))
    assert targets - {row[0]["target"] for row in TARGETS} == {"rival", "defender"}
    assert set(get_args(vocabulary.Trigger)) - {row[0] for row in TRIGGERS} == {"always"}
