import re

import pytest
from rich.cells import cell_len

from tests.services.fronts.reading import drawn, labelled, told
from tests.support.clans import act, army_at, at, crowded, fight, hurt, squad, team
from turnlog.testing import LocalMatch
from turnlog_domain.games.clans.commands import Build, FoundMine, Heal, MoveGroup, Strike

HOSTILE = "[red]\x1b[2J\x07\u202e山田\n"


def test_the_map_is_drawn_as_it_is_uncovered():
    table = at("#0 I0 B1+", team(0, (0, 2)), dice=[13])
    assert " 0 #●  i●  B▲●t░░░░░░░░" in drawn(table)
    act(table, MoveGroup(1, (0, 3)))
    assert " 0 #●  i●  B▲  $ ●t░░░░" in drawn(table)


def test_a_battle_shows_who_acts():
    page = drawn(fight(["berserker"], ["warrior"]))
    assert "Battle at 0,2, round 1 of 6" in page
    assert "▶ berserker 1" in page


def test_c3_c4_only_the_seat_at_the_device_is_shown_its_traits():
    table = LocalMatch("clans", [{"gender": "female"}, {}])
    for viewer in (0, 1, None):
        shown = drawn(table, viewer) + " ".join(told(table, table.events, viewer))
        assert shown.count("+1 HP for each soldier") == (2 if viewer == 0 else 0)


def test_c4_a_name_reaches_the_terminal_without_its_control_characters():
    clans = [{"name": HOSTILE}] * 2
    table = army_at("#0 M1 .", squad(0, (0, 0)), team(1, (0, 2)), clans=clans)
    labels = labelled(table, 0)
    sentences = told(table, act(table, MoveGroup(1, (0, 2))))
    for lines in (labels, sentences, drawn(table, names=[HOSTILE + "!"] * 2).split("\n")):
        assert any("[red]\ufffd[2J\ufffd\ufffd山田\ufffd" in line for line in lines)
        assert not set("".join(lines)) & set("\x1b\x07\u202e\n")
    assert table.state.clans[0].name == HOSTILE


def test_the_drawing_fits_100_columns_with_the_longest_names():
    position = crowded(4) | {"clans": [{"name": "山" * 32}] * 4}
    page = drawn(LocalMatch("clans", position=position, seats=4), 0, ["x" * 64] * 4)
    assert max(map(cell_len, page.splitlines())) <= 100


def test_labels_give_the_seats_own_price():
    table = at("#0 _0", phase="buildings", clans=[{"faction": "Deep Masons"}])
    (label,) = labelled(table, 0, Build((0, 1), "barracks"))
    assert label == "Build: Barracks at 0,1 for 4 gold"


def test_a_battle_is_told_even_when_its_soldiers_are_gone():
    table = fight(["berserker"], [hurt("warrior", 2)], dice=[3])
    assert told(table, act(table, Strike(2))) == [
        "Ironroot's berserker 1 strikes Emberpeak's warrior 2 for 4.",
        "Emberpeak's warrior 2 falls.",
        "Ironroot wins the battle at 0,2.",
        "Ironroot's squad 1 takes 0,2.",
    ]


def test_a_group_is_told_of_by_the_name_that_it_is_drawn_with_for_as_long_as_it_lives():
    table = at("#0 . $", team(0, (0, 0)))
    moved = act(table, MoveGroup(1, (0, 2)))
    assert told(table, moved) == ["Ironroot moves team 1 to 0,2."]
    act(table, FoundMine(1))
    assert told(table, moved) == ["Ironroot moves group 1 to 0,2."]


@pytest.mark.parametrize(("kind", "built"), [("inn", "an Inn"), ("barracks", "a Barracks")])
def test_a_new_building_is_told_of_as_one_among_others(kind, built):
    table = at("#0 _0 I0 B0", phase="buildings")
    assert told(table, act(table, Build((0, 1), kind)))[0].startswith(f"Ironroot builds {built} at")


@pytest.mark.parametrize(("target", "whom"), [(1, "itself"), (2, "engineer 2")])
def test_a_priest_is_not_named_twice_when_it_heals_itself(target, whom):
    table = fight([hurt("priest", 6), hurt("engineer", 6)], ["engineer"])
    assert told(table, act(table, Heal(target))) == [f"Ironroot's priest 1 heals {whom} by 2 HP."]


def test_one_point_is_singular():
    assert re.findall(r"\d+ points?", drawn(at("#0 M1", gold=10))) == ["1 point", "4 points"]


def test_an_engineers_blast_is_told():
    table = fight(["engineer"], ["engineer", "engineer"], dice=[1, 1, 1])
    act(table, Strike(1))
    act(table, Strike(1))
    assert "The blast hits Emberpeak's engineer 3 for 1." in told(table, act(table, Strike(2)))
