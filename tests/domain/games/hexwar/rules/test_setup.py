import pytest

from tests.support.hexwar import GAME, HEAD_START, PLAIN, SHIPPED, pack_of, rows
from tests.support.tables import of_type
from turnlog.testing import LocalMatch
from turnlog_domain.games.hexwar.commands import Deploy, Face
from turnlog_domain.games.hexwar.content.pack import Seat
from turnlog_domain.games.hexwar.events import (
    FieldLaid,
    InitiativeRolled,
    SquadCalled,
    SquadLeftOut,
)
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.match.seating import lay

PROFILES = [
    PLAIN | {"name": "Foot", "points": 100},
    PLAIN | {"name": "Block", "points": 125, "pieces": 4},
    PLAIN | {"name": "Host", "points": 500},
    PLAIN | {"name": "Scout", "role": "elite", "points": 1},
    PLAIN | {"name": "Chief", "role": "general", "points": 1},
    PLAIN | {"name": "Sage", "role": "general", "points": 1, "command_points": 2},
    PLAIN | {"name": "Giant", "role": "behemoth", "points": 1, "size": 2},
]
PACK = pack_of(PROFILES)
LIMITS = [(1250, 1, 2, 500), (2500, 2, 3, 900), (3500, 3, 5, 1600)]


def faults(army, points=1250, content=PACK):
    setup = lay(GAME, content, {"points": points}, 2)
    return [fault.cause for fault in GAME.seat_faults(setup, Seat(army))]


def begun(*armies, dice=(6, 6, 6, 1, 1, 1), content=PACK, **options):
    seats = [{"army": army} for army in armies]
    return LocalMatch(
        "hexwar", seats, options={"map": "Plain"} | options, dice=dice, content=content
    )


def deploy_all(table):
    while table.state.phase == "deployment":
        seat = table.waiting[0]
        table.play(seat, table.legal(seat)[0])
    return table.events


@pytest.mark.parametrize(("points", "generals", "behemoths", "line"), LIMITS)
def test_h3_a_list_may_reach_every_limit(points, generals, behemoths, line):
    heroes = (f"{generals}x Chief", f"{behemoths}x Giant")
    assert faults((*heroes, f"{line // 100}x Foot"), points) == []


@pytest.mark.parametrize(("points", "generals", "behemoths", "line"), LIMITS)
def test_h3_a_list_is_refused_with_every_limit_it_breaks(points, generals, behemoths, line):
    army = (f"{generals + 1}x Chief", f"{behemoths + 1}x Giant", f"{line // 100 - 1}x Foot")
    assert faults(army, points) == [
        f"has {generals + 1} generals, and {generals} is the most (H3)",
        f"has {behemoths + 1} behemoths, and {behemoths} is the most (H3)",
        f"has {line - 100} points of line troops, and needs {line} (H3)",
    ]


def test_h3_a_list_may_spend_all_of_its_points_and_no_more():
    assert faults(("5x Host",), 2500) == []
    assert faults(("5x Host", "Scout"), 2500) == ["costs 2501 points, and 2500 is the most (H3)"]


def test_h3_there_are_three_formats_and_the_smallest_is_the_default():
    assert lay(GAME, SHIPPED, None, 2).options.points == 1250
    with pytest.raises(FaultsError, match=r"options\.points"):
        lay(GAME, SHIPPED, {"points": 2000}, 2)


@pytest.mark.parametrize(("points", "default", "table"), [(1250, 3, 3), (2500, 4, 5), (3500, 5, 7)])
def test_h3_an_option_selects_the_larger_scale_of_command_points(points, default, table):
    for options, expected in (({}, default), ({"command_scale": "table"}, table)):
        army = ["Host"] * (points // 600)
        state = begun(army, army, points=points, **options).state
        assert [army.command_points for army in state.armies] == [expected] * 2


def test_h4_some_generals_add_command_points():
    state = begun("Host\nSage", "Host\nChief").state
    assert [army.command_points for army in state.armies] == [5, 3]


def test_h25_a_list_has_one_faction_and_at_most_thirty_squads():
    assert faults(("Host", "29x Scout")) == []
    assert faults(("Host", "30x Scout")) == ["has 31 squads, and 30 is the most (H25)"]
    assert faults("3x Pike Levy\nReed Swarm", content=SHIPPED) == [
        "mixes Fen Brood and Lantern League, but a list has one faction (H25)"
    ]


def test_h25_a_factions_name_brings_its_ready_list_for_the_format():
    assert SHIPPED.ready() == {"army": ["Lantern League", "Fen Brood"]}
    seats = [{"army": "fen brood"}, {"army": "Lantern Column"}]
    state = LocalMatch("hexwar", seats, options={"points": 2500}).state
    assert [army.ready_list for army in state.armies] == ["Fen Warband", "Lantern Column"]
    assert faults("Tests") == ["Tests has no ready list of 1250 points"]
    assert faults(None) == ["is needed: the pack has no ready list of 1250 points"]


def test_h25_a_map_and_lists_that_are_not_named_are_drawn_by_lot():
    table = LocalMatch("hexwar", dice=(3, 2, 1))
    assert of_type(table.events, FieldLaid)[0].map.name == "Broken Abbey"
    assert [army.ready_list for army in table.state.armies] == ["Fen Raid", "Lantern Patrol"]


def test_misspelt_names_get_suggestions():
    assert faults("Host\nScoot") == ["unknown name 'Scoot'; did you mean 'Scout'?"]
    with pytest.raises(FaultsError, match="did you mean 'Broken Abbey'"):
        lay(GAME, SHIPPED, {"map": "broken abby"}, 2)


@pytest.mark.parametrize(
    ("dice", "firsts"),
    [
        pytest.param((6, 1, 1, 2, 3, 4), [1], id="the higher total"),
        pytest.param((4, 4, 2, 6, 3, 1), [1], id="then a six"),
        pytest.param((5, 4, 1, 4, 4, 2), [1], id="with no six, a pair"),
        pytest.param((6, 2, 2, 6, 3, 1), [0], id="with two sixes, a pair"),
        pytest.param((3, 3, 3, 2, 3, 4), [0], id="three of a kind hold a pair"),
        pytest.param((4, 4, 2, 3, 3, 4, 1, 1, 1, 2, 2, 2), [None, 1], id="two pairs roll again"),
    ],
)
def test_h5_the_higher_total_goes_first_and_a_six_or_a_pair_breaks_a_tie(dice, firsts):
    table = begun("Host", "Host", dice=dice)
    assert [event.first for event in of_type(table.events, InitiativeRolled)] == firsts
    assert table.waiting == (firsts[-1],)
    deploy_all(table)
    assert (table.state.round, table.state.active) == (1, firsts[-1])


def test_h5_a_squad_deploys_wholly_in_its_own_zone():
    table = begun("Block", "Host")
    assert table.refusal(0, Deploy("E3")).rule == "H5"
    table.play(0, Deploy("E2"))
    assert table.refusal(0, Face("north-east")).rule == "H2"
    table.play(0, Face("south-east"))
    assert table.state.squads[0].hexes == ("E2", "E1", "D2", "F1")
    assert {command.to[1:] for command in table.legal(1)} == {"12", "13"}


def test_h26_seats_alternate_and_each_deploys_its_largest_squad_first():
    events = deploy_all(begun("Scout\nGiant\nBlock\nChief", "Host\nGiant"))
    assert [event.squad for event in of_type(events, SquadCalled)] == [2, 5, 1, 4, 0, 3]


def test_h26_a_full_zone_deepens_and_a_squad_with_no_room_counts_as_routed():
    pack = pack_of(PROFILES, maps=[{"name": "Plain", "zone": 1, "rows": rows({}, 5, 5)}])
    table = begun("11x Foot", "Host", content=pack)
    events = deploy_all(table)
    depths = [event.depth for event in of_type(events, SquadCalled) if event.squad < 11]
    assert depths == [1] * 5 + [2] * 5
    assert of_type(events, SquadLeftOut) == [SquadLeftOut(10)]
    assert GAME.points(table.state) == (HEAD_START, 100)
