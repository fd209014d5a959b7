import re
from importlib import resources
from pathlib import Path

import msgspec
import pytest

from tests.support.clans import GAME, SHIPPED, hurt, squad, team
from tests.support.tables import table_at
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.scenario import Scenario, run

BOOK = Path(__file__).parents[4] / "docs" / "rules" / "clans.md"
SCENARIOS = sorted((resources.files("turnlog_domain.games.clans") / "scenarios").iterdir(), key=str)


def assert_plays_as_expected(text):
    scenario = msgspec.json.decode(text, type=Scenario)
    report = run(GAME, SHIPPED, scenario)
    assert scenario.expect
    assert ([reply.error for reply in report.replies if not reply.ok], report.mismatches) == (
        [],
        [],
    )


@pytest.mark.parametrize("file", SCENARIOS, ids=lambda file: file.name)
def test_a_shipped_scenario_plays_as_it_expects(file):
    assert_plays_as_expected(file.read_text(encoding="utf-8"))


def test_the_books_example_plays_as_it_expects():
    (example,) = re.findall(r"```json\n(.*?)```", BOOK.read_text(encoding="utf-8"), re.DOTALL)
    assert_plays_as_expected(example)


def test_the_book_gives_the_shipped_numbers():
    book = BOOK.read_text(encoding="utf-8")
    for each in SHIPPED.catalogue.buildings:
        assert f"| {each.name} | `{each.kind}` | {each.cost} | {each.upgrade} |" in book
    for each in SHIPPED.catalogue.soldiers:
        stats = f"{each.hp} | {each.initiative} | {each.damage[0]}–{each.damage[1]}"
        assert f"| `{each.kind}` | {each.cost or 'free'} | {stats} |" in book


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        ({"map": ["#0 X"]}, "map[0]: 'X' in column 1: a tile is ? or one of"),
        ({"map": ["#0 M"]}, "it needs its owner's seat"),
        ({"map": ["#0 M2"]}, "this match has seats 0 to 1"),
        ({"map": ["#0 .0"]}, "nobody owns such a tile"),
        ({"map": ["#0 M0+"]}, "only a building can be upgraded"),
        ({"map": ["#0" + " ." * 14]}, "map[0]: a row has at most 14 tiles"),
        ({"map": [""] * 15}, "map: Expected `array` of length <= 14"),
        ({"map": ["."]}, "seat 0 needs exactly one fortress"),
        ({"map": ["#0 #1 #1"]}, "seat 1 needs exactly one fortress"),
        ({"map": ["#0 F0 F0"]}, "more than one Weapon Forge"),
        ({"to_move": 2}, "to_move: this match has seats 0 to 1"),
        ({"first": -1}, "first: this match has seats 0 to 1"),
        ({"turn": 31}, "turn: this match has 30 turns"),
        ({"clans": [{}] * 3}, "clans: this match has 2 clans"),
        ({"clans": [{"faction": "Red Mane"}]}, "did you mean 'Red Manes'"),
        ({"groups": [team(2, (0, 0))]}, "groups[0].seat: this match has seats 0 to 1"),
        ({"groups": [team(0, (0, 99))]}, "groups[0].cell: a group stands on a revealed tile"),
        ({"groups": [squad(1, (0, 0))]}, "no group starts in an enemy fortress"),
        ({"map": ["#0 ."], "groups": [team(0, (0, 1))] * 2}, "groups[1].cell: only a fortress"),
        ({"groups": [squad(0, (0, 0), "priest", "miner")]}, "soldiers[1]: a miner team is one"),
        ({"groups": [squad(0, (0, 0), hurt("warrior", 11))]}, "hp: its maximum is 10"),
        ({"groups": [squad(0, (0, 0), barracks=(0, 0))]}, "barracks: only a squad has one"),
        (
            {"map": ["#0 B0"], "groups": [squad(0, (0, 0), barracks=(0, 1))] * 2},
            "groups[1].barracks: a Barracks forms one squad",
        ),
    ],
)
def test_a_bad_position_is_refused_with_the_place_and_the_cause(position, fault):
    with pytest.raises(FaultsError) as refused:
        table_at("clans", position)
    assert fault in str(refused.value)
