import re

from tests.services.fronts.reading import drawn, labelled, told
from tests.support.hexwar import PLAIN, battle, ours, pack_of, rows, theirs
from turnlog.testing import LocalMatch
from turnlog_domain.games.hexwar.commands import Shoot


def test_the_field_shows_squads_and_terrain_on_offset_rows():
    table = battle(ours("B1", pieces=2), theirs("C2"), terrain={"A2": "~", "D1": "#"})
    lines = drawn(table).splitlines()
    assert [line[:20] for line in lines[1:4]] == [
        "    A   B   C   D   ",
        " 1 ●0  ●0   ·  ███  ",
        " 2   ≈≈≈  ·  ▲1   · ",
    ]


def test_the_widest_map_and_hostile_names_stay_within_bounds():
    name = "[red]\x1b" + "W" * 50
    squads = [{"seat": seat, "profile": name, "at": at} for seat, at in enumerate(("A1", "Z26"))]
    position = {"squads": squads, "map": {"name": name, "rows": rows({}, 26, 26)}}
    table = LocalMatch("hexwar", position=position, content=pack_of([PLAIN | {"name": name}]))
    lines = drawn(table, names=(name, name)).splitlines()
    assert max(map(len, lines)) <= 100
    assert any(line.startswith("26") and line.endswith("▲1") for line in lines)
    label = labelled(table, 0)[0]
    for text in ("".join(lines), label):
        assert "[red]\ufffd" in text
        assert "\x1b" not in text


def test_an_attack_is_told_die_by_die():
    archer = ours("C5", shot={"attacks": 2, "hit": 4, "range": 6})
    table = battle(archer, theirs("F5", pieces=2), phase="shooting", dice=[2, 5, 4, 1])
    assert told(table, table.play(0, Shoot(0, 1)))[:4] == [
        "Unit 0 ●0 shot at Unit 1 ▲1 with 1 piece.",
        "Hit 4+ [2 5] leaves 1; wound 4+ [4] leaves 1: 1 damage.",
        "Unit 1 ▲1 took 1 damage: 1 piece killed, 1 left.",
        "Morale of Unit 1 ▲1, 4+ [1]: 1 piece flees.",
    ]


def test_one_point_is_singular():
    picture = drawn(battle(ours("A1", pieces=2, left=1, points=1), theirs("F5")))
    assert re.findall(r"\d+ points? won", picture) == ["75 points won", "1 point won"]
