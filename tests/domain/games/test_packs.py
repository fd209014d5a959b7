"""A pack's faults of shape are reported first, and then its faults of meaning."""

import copy
import random
import tomllib

import pytest

from tests.support.games import SHIPPED
from tests.support.tables import faults_in
from turnlog import catalog
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.content.faults import MAX_FAULTS

MEANINGLESS = {
    "tiles": ("usual_player_level", lambda pack: pack.update(usual_player_level=99)),
    "shields": ("decks[0].guardian", lambda pack: pack["decks"][0].update(guardian="Nobody")),
    "duel": ("decks[0].cards", lambda pack: pack["decks"][0].update(cards=[])),
    "clans": ("female_faction.traits", lambda pack: pack["female_faction"].update(traits=[])),
    "hexwar": ("maps[0].zone", lambda pack: pack["maps"][0].update(zone=99)),
}


def shipped(name):
    game = catalog.game_named(name)
    return game.content_type, copy.deepcopy(catalog.shipped_data(game))


def slots(value):
    """Every (container, key) in the data."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@pytest.mark.parametrize("name", SHIPPED)
def test_a_number_that_is_none_is_reported_before_a_fault_of_meaning(name):
    content, pack = shipped(name)
    place, spoil = MEANINGLESS[name]
    spoil(pack)
    [meaning] = faults_in(content.load, pack)
    assert meaning.startswith(place)
    numbers = [(at, key) for at, key in slots(pack) if type(at[key]) is int and at[key] != 99]
    for holder, key in random.Random(name).sample(numbers, 4):
        holder[key], kept = "many", holder[key]
        [shape] = faults_in(content.load, pack)
        assert "many" in shape or "got `str`" in shape
        holder[key] = kept


@pytest.mark.parametrize("name", SHIPPED)
def test_any_part_may_be_anything_without_a_crash(name):
    content, pack = shipped(name)
    lot, refused = random.Random(name), 0
    for holder, key in lot.sample(list(slots(pack)), 12):
        holder[key], kept = lot.choice([-1, 1.5, "", True, [], [[]], {}, {"": 1}]), holder[key]
        try:
            content.load(pack)
        except FaultsError:
            refused += 1
        holder[key] = kept
    assert refused > 6


@pytest.mark.parametrize(
    ("name", "edits", "places"),
    [
        (
            "tiles",
            {"[15, 19]": '[15, "x"]', "[25, 29]": "[25, 99]"},
            ["bands[1][1]", "bands[3][1]"],
        ),
        (
            "duel",
            {'kind = "monster"': 'kind = "monstr"', "\nhp = ": "\nhp = -"},
            ["cards[0].hp", "cards[0].kind"],
        ),
        ("duel", {"x Reef Crab": "x Reef Crabb"}, ["decks[1].cards.line 3"]),
        ("hexwar", {'role = "general"': 'role = "boss"'}, ["factions[0].profiles[8].role"]),
    ],
)
def test_each_slip_is_reported_once_and_nothing_else_is(name, edits, places):
    game = catalog.game_named(name)
    text = catalog.shipped_text(game)
    for right, wrong in edits.items():
        text = text.replace(right, wrong, 1)
    faults = faults_in(game.content_type.load, tomllib.loads(text))
    assert sorted(fault.split(":")[0] for fault in faults) == places


def test_a_deck_is_checked_even_if_another_has_its_name():
    content, pack = shipped("duel")
    pack["decks"][0].update(name=pack["decks"][1]["name"], cards=[])
    places = [fault.split(":")[0] for fault in faults_in(content.load, pack)]
    assert places == ["decks", "decks[0].cards"]


def test_a_wrong_number_among_few_is_told_the_choices():
    content, pack = shipped("hexwar")
    pack["armies"][0]["points"] = 1200
    assert faults_in(content.load, pack) == [
        "armies[0].points: unknown value '1200'; choose from 1250, 2500, 3500"
    ]


def test_only_so_many_faults_are_listed():
    content, pack = shipped("tiles")
    faults = faults_in(content.load, pack | {f"stray {number}": 1 for number in range(500)})
    assert faults[MAX_FAULTS:] == ["there are more faults than these"]


@pytest.mark.parametrize(
    ("name", "table", "field"),
    [("shields", "decks", "cards"), ("duel", "decks", "cards"), ("hexwar", "armies", "squads")],
)
def test_a_ready_list_cannot_just_name_another(name, table, field):
    content, pack = shipped(name)
    other = pack[table][0]
    pack[table].append(other | {"name": "Copy", field: other["name"]})
    fault = faults_in(content.load, pack)[0]
    assert fault.startswith(f"{table}[{len(pack[table]) - 1}].{field}.line 1: unknown name")
    assert fault.count(other["name"]) == 1
