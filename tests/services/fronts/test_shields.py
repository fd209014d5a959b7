import io

import pytest
from rich.console import Console

from tests.support.shields import (
    A1,
    B2,
    B3,
    B4,
    PACK,
    at,
    creature,
    fight,
    pair,
    random_play,
    shipped_scenario,
    stack,
    view,
)
from tests.support.tables import opened, play, table_at
from turnlog import catalog
from turnlog.fronts import front_for
from turnlog_domain.games.shields import Shields, events
from turnlog_domain.games.shields.commands import (
    AddRanged,
    AttackGuardian,
    MoveShield,
    PickCreature,
)
from turnlog_domain.games.shields.content import ShieldsContent
from turnlog_domain.kernel import parse
from turnlog_domain.kernel.codec import codec_of
from turnlog_domain.kernel.match import seen
from turnlog_domain.kernel.scenario import set_out

FRONT = front_for("shields")
NAMES = ("Blue", "Red")


def drawn(table, viewer, names=NAMES):
    console = Console(file=io.StringIO(), width=200)
    console.print(FRONT.draw(view(table, viewer), names))
    return console.file.getvalue()


def told(table, happened, viewer, names=NAMES):
    now = view(table, viewer)
    return [text for event in seen(happened, viewer) if (text := FRONT.tell(event, now, names))]


def story(name):
    game, scenario = Shields(), shipped_scenario(name)
    table = set_out(game, catalog.shipped_pack(game), scenario)
    for move in scenario.commands:
        command = parse(move.command, codec_of(game).move_type)
        yield from told(table, play(table, move.seat, command), None)


def test_the_worked_battle_is_told_step_by_step():
    assert list(story("worked-battle")) == [
        "Red puts Ash Marshal (8) in command.",
        "An area attack of 4 costs Blue Farm Pup (2) and Straw Effigy (4).",
        "Blue's Dawn Seraph (7) meets Red's Pack Mule (2).",
        "Blue's Dawn Seraph beats Pack Mule, 7 to 2.",
        "Blue's Ice Wisp (5) meets Red's Bog Toad (5).",
        "Red adds Slinger (2) as a ranged attacker.",
        "Red's Bog Toad beats Ice Wisp, 6 to 5.",
        "Blue's Pikeman (6) meets Red's Cellar Ogre (14).",
        "Blue plays Cask of Ale.",
        "Cellar Ogre (14) takes the bribe, and leaves for Red's hand.",
        "Blue sets Wind Sprite (5) on Bog Toad (5): with 10 against it, it dies.",
        "Blue wins the battle for B3, 18 to 10 in vitality left.",
        "Red retreats to B4.",
    ]


def test_an_attack_on_the_guardian_is_told():
    assert list(story("guardian-holds"))[-4:-1] == [
        "The Guardian, at +2 for a stone, beats Wildfire.",
        "The Grey Abbot holds, 22 to 22. Blue loses Hill Giant (13) and Wildfire (9).",
        "Red takes the Oak Shield on B4 as a trophy.",
    ]


def test_a_battle_is_drawn_with_what_the_viewer_may_see():
    table = fight("M5 Archer X9", "M7 E11")
    pair(table, "M5", "M7")
    play(table, 0, AddRanged("Archer"))
    own, enemy = drawn(table, 0), drawn(table, 1)
    assert "1. M5 (5), fighting at 8, with Archer" in own
    assert "Ranged 3." in own
    assert ("X9" in own, "E11" in own) == (True, False)
    assert ("X9" in enemy, "E11" in enemy) == (False, True)


def test_an_attack_on_the_guardian_is_drawn():
    table = at(stack(0, B4, "M5 M9"))
    play(table, 0, AttackGuardian())
    play(table, 0, PickCreature("M9"))
    assert "Met: nothing. Facing: M9 (9). To come: 1." in drawn(table, None)


def test_a_move_onto_the_enemy_is_labelled_as_an_attack():
    seen_view = view(at(stack(0, B2), stack(1, B3)), 0)
    assert FRONT.label(MoveShield(B2, (B3,)), seen_view) == "Attack from B2 to B3"
    assert FRONT.label(MoveShield(B2, ((0, 1), A1)), seen_view) == "Move from B2 to A1 by way of B1"


@pytest.mark.parametrize("seed", [b"a", b"b"])
def test_a_whole_match_can_be_drawn_told_and_chosen_from(seed):
    table, history = opened("shields", key=seed), []
    for number, happened in enumerate(random_play(table, seed)):
        history += happened
        for seat in table.waiting:
            now, legal = view(table, seat), table.legal(seat)
            assert len({FRONT.label(command, now) for command in legal}) == len(legal)
        if number % 25 == 0:
            assert max(map(len, drawn(table, 0).splitlines())) <= 100
    assert isinstance(history[-1], events.GameDecided)
    for viewer in (0, None):
        assert all(
            text.endswith(".") and "None" not in text for text in told(table, history, viewer)
        )


def test_names_from_players_and_packs_stay_text():
    name = "[red]\x1b[2J"
    content = ShieldsContent.load(PACK | {"cards": [*PACK["cards"], creature(name, 5)]})
    position = {"phase": "organise", "players": [{"hand": [name]}, {}]}
    table = table_at("shields", position, content=content)
    command = table.legal(0)[1]
    texts = [FRONT.label(command, view(table, 0)), drawn(table, 0, (name, name))]
    texts += told(table, play(table, 0, command), 0, (name, name))
    assert len(texts) == 3
    assert all("[red]\ufffd[2J" in text and "\x1b" not in text for text in texts)
