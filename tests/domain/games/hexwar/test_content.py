from typing import get_args

from tests.support.hexwar import SHIPPED, pack_data
from tests.support.tables import faults_in
from turnlog_domain.games.hexwar.board.terrain import LEGEND
from turnlog_domain.games.hexwar.content.army import FORMATS
from turnlog_domain.games.hexwar.content.pack import HexwarContent
from turnlog_domain.games.hexwar.content.profiles import Role, Trait


def test_the_pack_has_two_full_factions_with_a_list_for_each_format():
    assert [len(faction.profiles) >= 10 for faction in SHIPPED.pack.factions] == [True, True]
    assert all(SHIPPED.read(name, size, 2).ready for name in SHIPPED.factions for size in FORMATS)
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
    data = pack_data()
    first, second = data["factions"][0]["profiles"][:2]
    first |= {"pieces": 9, "spells": ["Sunlanse"], "command_points": 1}
    second |= {"size": 2, "pieces": 1}
    data["armies"][1]["squads"] = ["Reed Swarm"]
    data["maps"][0]["rows"][3] = ". ? ."
    data["maps"][1]["zone"] = 7
    data["maps"][2]["rows"] = []
    found = faults_in(HexwarContent.load, data)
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
