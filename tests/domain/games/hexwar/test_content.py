import json
import re
from importlib import resources
from pathlib import Path
from typing import get_args

import pytest

from tests.support.hexwar import GAME, SHIPPED, shipped_data
from tests.support.tables import table_at
from turnlog_domain.games.hexwar.army import FORMATS
from turnlog_domain.games.hexwar.content import HexwarContent
from turnlog_domain.games.hexwar.profiles import Role, Trait
from turnlog_domain.games.hexwar.terrain import LEGEND
from turnlog_domain.kernel import FaultsError, parse
from turnlog_domain.kernel.scenario import Scenario, run

HERE = Path(__file__).parent
BOOK = (HERE.parents[3] / "docs/rules/hexwar.md").read_text(encoding="utf-8")
SCENARIOS = resources.files("turnlog_domain.games.hexwar") / "scenarios"


def test_the_pack_has_two_full_factions_with_a_list_for_each_format():
    assert [len(faction.profiles) >= 10 for faction in SHIPPED.pack.factions] == [True, True]
    assert all(SHIPPED.ready_list(name, size) for name in SHIPPED.factions for size in FORMATS)
    assert min(len(SHIPPED.spells), len(SHIPPED.skills)) >= 6
    assert len(SHIPPED.maps) == 3


def test_the_pack_uses_every_rule():
    profiles = SHIPPED.profiles.values()
    assert {each.role for each in profiles} == set(get_args(Role))
    assert {trait for each in profiles for trait in each.traits} == set(get_args(Trait))
    assert {name for each in profiles for name in each.spells} == set(SHIPPED.spells)
    for field in (
        "captain",
        "shield",
        "ward",
        "counter_charge",
        "emergency_heal",
        "dispel",
        "command_points",
    ):
        assert any(getattr(each, field) for each in profiles), field
    assert max(each.size for each in profiles) == 4
    assert {symbol for each in SHIPPED.maps.values() for symbol in "".join(each.rows)} == set(
        LEGEND
    )


def test_each_map_is_the_same_from_both_ends():
    assert all(each.rows == each.rows[::-1] for each in SHIPPED.maps.values())


def test_a_faulty_pack_is_refused_with_every_fault_and_its_place():
    data = shipped_data()
    first, second = data["factions"][0]["profiles"][:2]
    first |= {"pieces": 9, "spells": ["Sunlanse"], "command_points": 1}
    second |= {"size": 2, "pieces": 1}
    data["armies"][1]["squads"] = ["Reed Swarm"]
    data["maps"][0]["rows"][3] = ". ? ."
    data["maps"][1]["zone"] = 7
    data["maps"][2]["rows"] = []
    with pytest.raises(FaultsError) as caught:
        HexwarContent.load(data)
    found = [str(fault) for fault in caught.value.faults]
    for expected in (
        "factions[0].profiles[0].pieces: fill 5 hexes, and 4 is the most (H2)",
        "factions[0].profiles[0].command_points: only a general adds command points (H4)",
        "factions[0].profiles[0].spells[0]: unknown spell 'Sunlanse'; did you mean 'Sunlance'?",
        "factions[0].profiles[1].size: only a lone behemoth fills more than one hex (H1)",
        "armies[1].squads: has ",
        "maps[0].rows[3]: has 3 hexes, not 16",
        "maps[0].rows[3]: unknown symbol '?'",
        "maps[1].zone: is at most 6 on a map of 13 rows",
        "maps[2].rows: a map has 5 to 26 rows",
    ):
        assert any(each.startswith(expected) for each in found), expected


@pytest.mark.parametrize(
    ("squad", "position", "fault"),
    [
        ({"profile": "Pike Levi"}, {}, "squads[0].profile: unknown profile 'Pike Levi'; did you"),
        ({"at": "Z99"}, {}, "squads[0].at: Z99 is off the map"),
        ({"at": "A1"}, {}, "squads[0].facing: the whole squad cannot stand at A1"),
        ({"at": "K9"}, {}, "squads[1].at: Another squad stands on K9"),
        ({"at": "G7"}, {"map": "hedgerow downs"}, "squads[0].at: G7 is an obstacle"),
        ({"pieces": 99}, {}, "squads[0].pieces: Pike Levy has at most"),
        ({"wounds": 9}, {}, "squads[0].wounds"),
        ({"lost": 1}, {}, "squads[0].lost"),
        ({"avoiding": [1]}, {}, "squads[0].avoiding"),
        ({"seat": 1}, {}, "squads: each seat needs a squad"),
        ({}, {"round": 7}, "round: the battle has 6 rounds"),
        ({}, {"map": "Atlantis"}, "map: unknown map"),
        ({}, {"map": {"name": "Dot", "rows": ["."]}}, "map.rows: a map has"),
    ],
)
def test_a_bad_position_is_refused_with_its_place(squad, position, fault):
    squads = [
        {"seat": 0, "profile": "Pike Levy", "at": "E5"} | squad,
        {"seat": 1, "profile": "Mire Witch", "at": "K9"},
    ]
    with pytest.raises(FaultsError, match=re.escape(f"position.{fault}")):
        table_at("hexwar", {"squads": squads} | position)


@pytest.mark.parametrize(
    "text",
    [
        *(pytest.param(file.read_text(), id=file.name) for file in sorted(SCENARIOS.iterdir())),
        pytest.param(re.search(r'```json\n(\{\s*"game".*?)```', BOOK, re.DOTALL)[1], id="book"),
    ],
)
def test_a_scenario_plays_as_it_expects(text):
    scenario = parse(json.loads(text), Scenario)
    report = run(GAME, SHIPPED, scenario)
    assert scenario.expect
    assert [reply.error for reply in report.replies if not reply.ok] == report.mismatches == []


def test_every_rule_in_the_book_has_a_test_that_names_it():
    names = " ".join(
        re.findall(r"def (test_\w+)", "".join(f.read_text() for f in HERE.glob("*.py")))
    )
    assert set(re.findall(r"\*\*H(\d+)\*\*", BOOK)) == set(re.findall(r"_h(\d+)(?=_)", names))
