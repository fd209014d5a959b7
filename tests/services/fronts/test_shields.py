from tests.services.fronts.reading import drawn, labelled, told
from tests.support.shields import (
    A1,
    B1,
    B2,
    B3,
    B4,
    GAME,
    PACK,
    at,
    creature,
    fight,
    pair,
    shipped_scenario,
    stack,
)
from turnlog.testing import LocalMatch
from turnlog_domain.games.shields.commands import (
    AddRanged,
    AttackGuardian,
    FinishOrganising,
    MoveShield,
    Pass,
    PickCreature,
)
from turnlog_domain.games.shields.content.pack import ShieldsContent


def story(name):
    scenario = shipped_scenario(name)
    table = LocalMatch(GAME, position=scenario.position)
    for move in scenario.commands:
        yield from told(table, table.play(move.seat, move.command))


def test_the_worked_battle_is_told_step_by_step():
    assert list(story("worked-battle")) == [
        "South puts Ash Marshal (8) in command.",
        "An area attack of 4 costs North Farm Pup (2) and Straw Effigy (4).",
        "North's Dawn Seraph (7) meets South's Pack Mule (2).",
        "North's Dawn Seraph beats Pack Mule, 7 to 2.",
        "North's Ice Wisp (5) meets South's Bog Toad (5).",
        "South adds Slinger (2) as a ranged attacker.",
        "South's Bog Toad beats Ice Wisp, 6 to 5.",
        "North's Pikeman (6) meets South's Cellar Ogre (14).",
        "North plays Cask of Ale.",
        "Cellar Ogre (14) takes the bribe, and leaves for South's hand.",
        "North sets Wind Sprite (5) on Bog Toad (5): with 10 against it, it dies.",
        "North wins the battle for B3, 18 to 10 in vitality left.",
        "South retreats to B4.",
    ]


def test_an_attack_on_the_guardian_is_told():
    assert list(story("guardian-holds"))[-4:-1] == [
        "The Guardian, at +2 for a stone, beats Wildfire.",
        "The Grey Abbot holds, 22 to 22. North loses Hill Giant (13) and Wildfire (9).",
        "South takes the Oak Shield on B4 as a trophy.",
    ]


def test_a_battle_is_drawn_with_what_the_viewer_may_see():
    table = fight("M5 Archer X9", "M7 E11")
    pair(table, "M5", "M7")
    table.play(0, AddRanged("Archer"))
    own, enemy = drawn(table, 0), drawn(table, 1)
    assert "1. M5 (5), fighting at 8, with Archer" in own
    assert "Ranged 3." in own
    assert ("X9" in own, "E11" in own) == (True, False)
    assert ("X9" in enemy, "E11" in enemy) == (False, True)


def test_an_attack_on_the_guardian_is_drawn():
    table = at(stack(0, B4, "M5 M9"))
    table.play(0, AttackGuardian())
    table.play(0, PickCreature("M9"))
    assert "Met: nothing. Facing: M9 (9). To come: 1." in drawn(table)


def test_a_move_onto_the_enemy_is_labelled_as_an_attack():
    table = at(stack(0, B2), stack(1, B3))
    assert labelled(table, 0, MoveShield(B2, (B3,)), MoveShield(B2, (B1, A1))) == [
        "Attack from B2 to B3",
        "Move from B2 to A1 by way of B1",
    ]


def test_names_stay_text():
    name = "[red]\x1b[2J"
    content = ShieldsContent.load(PACK | {"cards": [*PACK["cards"], creature(name, 5)]})
    position = {"phase": "organise", "players": [{"hand": [name]}, {}]}
    table = LocalMatch("shields", position=position, content=content)
    command = table.legal(0)[1]
    texts = [*labelled(table, 0, command), drawn(table, 0, (name, name))]
    texts += told(table, table.play(0, command), 0, (name, name))
    assert len(texts) == 3
    assert all("[red]\ufffd[2J" in text and "\x1b" not in text for text in texts)


def test_the_strongholds_are_listed_once_both_seats_have_organised():
    table = at(stack(0, A1), stack(0, B1, "M5 M6", None), phase="organise")
    table.play(0, FinishOrganising())
    assert told(table, table.play(1, FinishOrganising()))[0] == (
        "North has 1 creature under a shield on A1 and 2 creatures on B1."
        " South has empty strongholds."
    )


def test_an_area_attack_that_hits_nobody_says_so():
    table = fight("Captain M5", "M9", commanders=("Captain",))
    assert told(table, table.play(1, Pass())) == [
        "North puts Captain (8) in command.",
        "An area attack of 4 hits none of South's creatures.",
    ]
