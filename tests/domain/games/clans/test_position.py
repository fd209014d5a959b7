import pytest

from tests.support.clans import hurt, squad, team
from tests.support.tables import faults_in
from turnlog.testing import LocalMatch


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
    assert any(fault in each for each in faults_in(LocalMatch, "clans", position=position))
