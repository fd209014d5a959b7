import pytest

from tests.services.fronts.reading import drawn, labelled, told
from tests.support.duel import boost, duel, effect, monster, move, passive
from turnlog_domain.games.duel.commands import Attack, Pass, SetSecret, SpringSecret, UseMove


def test_a_drawing_shows_both_sides_and_only_the_viewers_own_cards():
    ours = {"hand": ["Zap"], "secrets": ["Parry"], "field": [{"card": "Chief", "hp": 4}]}
    theirs = {"hand": ["Arena"], "secrets": ["Foil"], "shields": ["2x Pawn"]}
    table = duel(ours=ours, theirs=theirs | {"field": [{"card": "Pawn", "equipment": ["Sword"]}]})
    picture = drawn(table, 0)
    for part in ("● North", "▲ South", "██··· 2", "Chief #1", "4/10", "Pawn #2", "+ Sword"):
        assert part in picture
    assert "Deal 2 damage to an enemy fighter." in picture
    shown = [
        [card in drawn(table, v) for card in ("Zap", "Parry", "Arena", "Foil")] for v in (0, None)
    ]
    assert shown == [[True, True, False, False], [False] * 4]


def test_a_reaction_is_drawn_labelled_and_told():
    table = duel(ours={"field": ["Pawn"]}, theirs={"field": ["Pawn"], "secrets": ["Parry"]})
    happened = table.play(0, Attack(1, 2))
    assert "Waiting to resolve: the attack of Pawn #1 on Pawn #2" in drawn(table, 1)
    assert labelled(table, 1, Pass()) == [
        "Spring nothing, and allow the attack of Pawn #1 on Pawn #2"
    ]
    assert told(table, happened + table.play(1, SpringSecret("Parry"))) == [
        "Pawn #1 attacks Pawn #2.",
        "South springs Parry: “When an enemy fighter attacks, cancel that action.”",
        "That cancels the attack of Pawn #1 on Pawn #2.",
    ]


def test_only_its_owner_is_told_which_secret_was_set():
    table = duel(ours={"hand": ["Parry"]})
    happened = table.play(0, SetSecret("Parry"))
    assert told(table, happened, 0) == ["North sets Parry face down."]
    assert told(table, happened, 1) == ["North sets a secret face down."]


def test_a_label_foretells_the_damage():
    table = duel(
        monster("Moss", weak=["Fire"]), ours={"field": ["Pawn"]}, theirs={"field": ["Moss"]}
    )
    command = UseMove(1, "Jab", 2)
    (label,) = labelled(table, 0, command)
    assert label == "Pawn #1: use Jab on Moss #2 for 6 of its 10 HP (1 EG)"
    assert told(table, table.play(0, command))[-1] == "Moss #2 takes 6 damage: it is weak to that."


def test_names_stay_text():
    name = "[red]X\x1b[2J"
    odd = monster(name, passive("always", boost("self", "hp", 1)), moves=[move(name)])
    table = duel(odd, ours={"field": [name], "hand": [name], "energy": [name]})
    labels = labelled(table, 0)
    sentences = told(table, table.play(0, UseMove(1, name)), names=[name, name])
    for output in (drawn(table, 0, [name, name]), " ".join(labels), " ".join(sentences)):
        assert "[red]X" in output
        assert "\x1b" not in output


def test_the_limit_on_passives_is_told():
    words = (effect("heal", "self", 9), effect("damage", "self", 1))
    loop = monster("Loop", *(passive("hurt", word) for word in words))
    table = duel(loop, ours={"field": ["Pawn"]}, theirs={"field": ["Loop"]})
    assert told(table, table.play(0, Attack(1, 2)))[-1].startswith("50 passives have acted")


def test_the_winner_is_told_and_drawn():
    table = duel(ours={"field": ["Pawn"]}, theirs={"shields": []})
    assert told(table, table.play(0, Attack(1))) == [
        "Pawn #1 attacks South.",
        "No shield is left in the way: North wins by a direct attack.",
    ]
    assert "● North has won" in drawn(table)


@pytest.mark.parametrize(("hp", "blow"), [(3, "3 of its 3 HP"), (2, "3, more than its 2 HP")])
def test_a_label_takes_no_more_of_a_fighters_hp_than_it_has(hp, blow):
    table = duel(ours={"field": ["Pawn"]}, theirs={"field": [{"card": "Pawn", "hp": hp}]})
    assert labelled(table, 0, Attack(1, 2)) == [f"Pawn #1: attack Pawn #2 for {blow}"]


def test_broken_shields_are_listed_with_their_copies_together():
    ram = monster("Ram", passive("always", boost("self", "breach", 2)))
    table = duel(ram, ours={"field": ["Ram"]}, theirs={"shields": ["Zap", "Sword", "Zap"]})
    assert told(table, table.play(0, Attack(1)))[-1] == (
        "Ram #1 destroys 3 of South's shields: 2× Zap and Sword."
    )
