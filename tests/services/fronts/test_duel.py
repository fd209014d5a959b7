import io

import pytest
from rich.console import Console

from tests.support.duel import (
    GAME,
    at_random,
    boost,
    duel,
    effect,
    monster,
    move,
    passive,
    view,
)
from tests.support.tables import opened, play
from turnlog.fronts import front_for
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import Attack, Pass, SetSecret, SpringSecret, UseMove
from turnlog_domain.kernel.match import seen

FRONT = front_for("duel")
NAMES = ["North", "South"]


def drawn(table, viewer, names=NAMES):
    console = Console(file=io.StringIO(), width=160)
    console.print(FRONT.draw(view(table, viewer), names))
    return console.file.getvalue()


def told(table, happened, viewer=None, names=NAMES):
    sentences = (FRONT.tell(each, view(table, viewer), names) for each in seen(happened, viewer))
    return [sentence for sentence in sentences if sentence]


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
    happened = play(table, 0, Attack(1, 2))
    assert "Waiting to resolve: the attack of Pawn #1 on Pawn #2" in drawn(table, 1)
    assert FRONT.label(Pass(), view(table, 1)) == (
        "Spring nothing, and allow the attack of Pawn #1 on Pawn #2"
    )
    assert told(table, happened + play(table, 1, SpringSecret("Parry"))) == [
        "Pawn #1 attacks Pawn #2.",
        "South springs Parry: “When an enemy fighter attacks, cancel that action.”",
        "That cancels the attack of Pawn #1 on Pawn #2.",
    ]


def test_only_its_owner_is_told_which_secret_was_set():
    table = duel(ours={"hand": ["Parry"]})
    happened = play(table, 0, SetSecret("Parry"))
    assert told(table, happened, 0) == ["North sets Parry face down."]
    assert told(table, happened, 1) == ["North sets a secret face down."]


def test_a_label_foretells_the_damage():
    table = duel(
        monster("Moss", weak=["Fire"]), ours={"field": ["Pawn"]}, theirs={"field": ["Moss"]}
    )
    command = UseMove(1, "Jab", 2)
    label = FRONT.label(command, view(table, 0))
    assert label == "Pawn #1: use Jab on Moss #2 for 6 of its 10 HP (1 EG)"
    assert told(table, play(table, 0, command))[-1] == "Moss #2 takes 6 damage: it is weak to that."


def test_names_stay_text():
    name = "[red]X\x1b[2J"
    odd = monster(name, passive("always", boost("self", "hp", 1)), moves=[move(name)])
    table = duel(odd, ours={"field": [name], "hand": [name], "energy": [name]})
    labels = [FRONT.label(command, view(table, 0)) for command in table.legal(0)]
    sentences = told(table, play(table, 0, UseMove(1, name)), names=[name, name])
    for output in (drawn(table, 0, [name, name]), " ".join(labels), " ".join(sentences)):
        assert "[red]X" in output
        assert "\x1b" not in output


def test_the_limit_on_passives_is_told():
    words = (effect("heal", "self", 9), effect("damage", "self", 1))
    loop = monster("Loop", *(passive("hurt", word) for word in words))
    table = duel(loop, ours={"field": ["Pawn"]}, theirs={"field": ["Loop"]})
    assert told(table, play(table, 0, Attack(1, 2)))[-1].startswith("50 passives have acted")


@pytest.mark.parametrize("seed", [b"a", b"b", b"c"])
def test_a_whole_match_is_drawn_told_and_labelled(seed):
    table = opened("duel", key=seed)
    unsaid = (events.TurnEnded, events.TurnCleared, events.ActionResolved)
    for count, seat in enumerate(at_random(table, seed)):
        current = GAME.view(table.state, seat)
        labels = [FRONT.label(command, current) for command in table.legal(seat)]
        assert len(set(labels)) == len(labels)
        for event in seen(table.events, seat):
            assert (FRONT.tell(event, current, NAMES) is None) == isinstance(event, unsaid)
        if count % 25 == 0:
            assert max(map(len, drawn(table, seat).splitlines())) <= 100
    assert "wins" in told(table, table.events)[-1]
    assert "has won" in drawn(table, None)
