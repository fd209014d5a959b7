"""What a move would do is written on the pieces before the move is made."""

import pytest

from tests.support import duel, hexwar, tiles
from tests.support.tiles import A1, C1, card, on
from tests.support.waiting import until

pytestmark = pytest.mark.full

NOTES = "all => Object.fromEntries(all.map((note) => [note.dataset.about, note.textContent]))"


def notes(visitor):
    return visitor.find(".foretold").evaluate_all(NOTES)


def test_each_cell_counts_its_flips_and_a_tapped_one_shows_them(phone):
    phone.stage(tiles.at(on(A1, 1, 2), on(C1, 1, (9, 9, 9, 2)), hands=[[card(id="a")]]))
    assert notes(phone) == {}
    phone.tap("card:a")
    phone.find(".foretold").first.wait_for()
    counts = {"cell:0,1": "+2", "cell:1,0": "+1"}
    assert notes(phone) == counts
    phone.tap("cell:0,1")
    phone.find(".proposed").wait_for()
    assert notes(phone) == counts | {"cell:0,0": "flips", "cell:0,2": "flips"}
    assert phone.sent == []
    phone.press(phone.button("Cancel"))
    assert notes(phone) == {}


def test_a_target_shows_the_damage_of_the_attack_or_of_the_move(visitor):
    boxer = duel.monster("Boxer", moves=[duel.move("Jab", power=1)])
    visitor.stage(duel.duel(boxer, ours={"field": ["Boxer"]}, theirs={"field": ["Pawn", "Pawn"]}))
    visitor.click("fighter:1")
    assert notes(visitor) == {"fighter:2": "−3 HP", "fighter:3": "−3 HP"}
    visitor.click("move:1:Jab")
    assert notes(visitor) == {"fighter:2": "−4 HP", "fighter:3": "−4 HP"}


def test_a_squad_that_is_only_looked_at_shows_the_odds_of_its_charges(visitor):
    visitor.stage(hexwar.battle(hexwar.ours("E5"), hexwar.theirs("H5"), hexwar.theirs("P13")))
    visitor.click("squad:0")
    visitor.find(".spot.target").first.wait_for()
    assert (notes(visitor), visitor.sent) == ({"squad:1": "50%"}, [])
    note, target = (visitor.find(each).bounding_box() for each in (".foretold", ".squad.target"))
    assert target["x"] < note["x"] + note["width"] / 2 < target["x"] + target["width"]


def test_the_notes_of_a_real_match_come_from_the_gateway(visitor):
    visitor.start("tiles", [{"level": 5}, {"bot": "random", "level": 1}], seed="table")
    visitor.press(visitor.button("Keep this hand"))
    while not any(previews_of_a_card(visitor)):
        visitor.press(visitor.find(".cell.target").first)
    visitor.find(".target .foretold").first.wait_for()
    visitor.assert_sound()


def previews_of_a_card(visitor):
    def answers():
        return [each["previews"] for each in visitor.frames if "previews" in each]

    before = len(answers())
    visitor.press(visitor.find(".held.can").first)
    until(lambda: visitor.page.title() and len(answers()) > before)
    return answers()[-1]
