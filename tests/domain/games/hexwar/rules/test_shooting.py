import pytest

from tests.support.hexwar import BOW, battle, ours, shown, stages, theirs
from tests.support.tables import of_type
from turnlog_domain.games.hexwar.commands import Shoot
from turnlog_domain.games.hexwar.events import AttackRolled, DamageTaken, ShotDeclared

ARCHER = ours("C5", shot=BOW)
SPARE = (ours("M11", shot=BOW), theirs("P11"))
"""They keep the shooting phase open when squad 0 has no shot."""


def shoot(*squads, **given):
    table = battle(*squads, phase="shooting", **given)
    return table, table.play(0, Shoot(0, 1))


def refused(*squads, **given):
    return battle(*squads, *SPARE, phase="shooting", **given).refusal(0, Shoot(0, 1)).rule


def names(*squads, **given):
    """The stages of each volley, when every attacking die passes and every save fails."""
    _, events = shoot(*squads, dice=[6, 1, 1, 1, 1], **given)
    return [[stage for stage, *_ in volley] for volley in stages(events)]


def test_h14_a_shot_goes_through_hit_shield_pierce_damage_and_ward():
    bow = BOW | {"attacks": 6, "damage": 2}
    target = theirs("F5", health=9, shield=5, armour=3, ward=6)
    dice = [3, 4, 5, 6, 6, 6, 5, 4, 1, 1, 1, 2, 3, 6, 6, 4, 4, 4, 1, 5, 6]
    table, events = shoot(ours("C5", shot=bow), target, dice=dice)
    assert stages(events) == [
        [
            ("hit", 4, (3, 4, 5, 6, 6, 6)),
            ("shield", 5, (5, 4, 1, 1, 1)),
            ("pierce", 3, (2, 3, 6, 6)),
            ("wound", 4, (4, 4, 4)),
            ("ward", 6, (1, 5, 6)),
        ]
    ]
    assert shown(table, 1).wounds == 4


def test_h14_steps_without_a_number_are_skipped():
    assert names(ARCHER, theirs("F5")) == [["hit", "wound"]]
    assert names(ours("C5", shot={"range": 6}), theirs("F5")) == [["wound"]]


@pytest.mark.parametrize(("wards", "damage"), [((6, 1), 1), ((1, 6), 0)])
def test_h14_a_ward_die_cancels_only_the_damage_die_it_is_paired_with(wards, damage):
    archer = ours("C5", shot={"range": 6, "attacks": 2})
    _, events = shoot(archer, theirs("F5", ward=4), dice=[1, 6, *wards])
    assert of_type(events, AttackRolled)[0].damage == damage


def test_h14_a_squad_needs_a_weapon_to_shoot():
    assert refused(ours("C5"), theirs("F5")) == "H14"


def test_h27_piercing_comes_off_armour_and_might_off_toughness():
    archer = ours("C5", shot={"range": 6, "piercing": 2, "might": 1})
    _, events = shoot(archer, theirs("F5", armour=5, toughness=6), dice=[3, 5])
    assert stages(events) == [[("pierce", 3, (3,)), ("wound", 5, (5,))]]


def test_h27_a_one_always_fails_and_a_six_always_passes():
    archer = ours("C5", shot={"range": 6, "attacks": 2, "piercing": 6})
    _, events = shoot(archer, theirs("F5", armour=2, toughness=9), dice=[1, 2, 6])
    assert [roll.left for roll in of_type(events, AttackRolled)[0].rolls] == [1, 1]


def test_h6_a_target_is_an_enemy_in_range_and_a_squad_shoots_once():
    assert refused(ARCHER, theirs("J5")) == "H6"
    assert refused(ARCHER, ours("F5")) == "H6"
    table, _ = shoot(ARCHER, theirs("I5", health=9), *SPARE)
    assert table.refusal(0, Shoot(0, 1)).rule == "H6"


@pytest.mark.parametrize("third", [theirs("B5"), ours("G5")])
def test_h8_an_engaged_squad_shoots_and_is_shot_at_but_not_in_version_1(third):
    melee = (ARCHER, theirs("F5"), third)
    assert Shoot(0, 1) in battle(*melee, phase="shooting").legal(0)
    assert refused(*melee, rules=1) == "H8"


@pytest.mark.parametrize("symbol", "#^")
@pytest.mark.parametrize("place", ["D5", "F5"])
def test_h19_full_cover_stops_shots_both_at_a_squad_and_from_it(symbol, place):
    assert refused(ARCHER, theirs("G5"), terrain={place: symbol}) == "H19"


def test_h19_full_cover_stops_nothing_in_other_directions():
    terrain = dict.fromkeys(("H5", "G4", "G6", "B5"), "#")
    assert names(ARCHER, theirs("G5"), terrain=terrain) == [["hit", "wound"]]


def test_h19_a_line_along_an_edge_is_stopped_only_by_both_hexes():
    squads = ours("E5", shot=BOW), theirs("E7")
    assert names(*squads, terrain={"D6": "#"}) == [["hit", "wound"]]
    assert names(*squads, terrain={"E6": "#"}) == [["hit", "wound"]]
    assert refused(*squads, terrain={"D6": "#", "E6": "^"}) == "H19"


def test_h19_each_piece_needs_range_and_a_line_to_some_hex_of_the_target():
    _, events = shoot(ours("C5", shot=BOW, pieces=4, stack=2), theirs("I5"))
    assert of_type(events, ShotDeclared)[0].pieces == 2
    pair = ours("C5", shot=BOW, pieces=2, facing="north-east")
    _, events = shoot(pair, theirs("G5"), terrain={"C6": "#"})
    assert of_type(events, ShotDeclared)[0].pieces == 1
    _, events = shoot(ARCHER, theirs("J5", pieces=2))
    assert of_type(events, ShotDeclared)[0].pieces == 1


@pytest.mark.parametrize("symbol", "=x")
def test_h20_half_cover_cancels_each_hit_on_four_or_more(symbol):
    archer = ours("C5", shot=BOW | {"attacks": 3})
    _, events = shoot(archer, theirs("G5"), terrain={"F5": symbol}, dice=[6, 6, 1, 4, 3, 1])
    assert stages(events) == [[("hit", 4, (6, 6, 1)), ("cover", 4, (4, 3)), ("wound", 4, (1,))]]


@pytest.mark.parametrize("place", ["D5", "E5", "H5"])
def test_h20_half_cover_helps_only_a_target_next_to_it_and_across_it(place):
    assert names(ARCHER, theirs("G5"), terrain={place: "="}) == [["hit", "wound"]]


def test_h32_clear_and_covered_shots_are_rolled_apart_and_land_together():
    pair = ours("E5", shot={"range": 6}, pieces=2, facing="north-west")
    _, events = shoot(pair, theirs("G5", health=5), terrain={"F5": "="}, dice=[6, 1, 6])
    assert stages(events) == [[("wound", 4, (6,))], [("cover", 4, (1,)), ("wound", 4, (6,))]]
    assert [event.damage for event in of_type(events, DamageTaken)] == [2]


def test_h32_squads_do_not_block_a_line():
    assert names(ARCHER, theirs("H5"), ours("D5"), theirs("G5")) == [["hit", "wound"]]


def test_h22_half_cover_and_forest_are_both_rolled_right_after_the_hit():
    terrain = {"F5": "=", "G5": "f"}
    _, events = shoot(ARCHER, theirs("G5", shield=4), terrain=terrain, dice=[6, 3, 4, 4])
    assert stages(events) == [
        [("hit", 4, (6,)), ("cover", 4, (3,)), ("forest", 5, (4,)), ("shield", 4, (4,))]
    ]


@pytest.mark.parametrize(("pieces", "sheltered"), [(2, True), (3, False)])
def test_h22_a_squad_is_in_forest_with_half_of_its_hexes(pieces, sheltered):
    [volley] = names(ARCHER, theirs("G5", pieces=pieces), terrain={"G5": "f"})
    assert ("forest" in volley) == sheltered


def test_h22_a_squad_in_forest_shoots_at_minus_one():
    _, events = shoot(ARCHER, theirs("G5"), terrain={"C5": "f"}, dice=[4])
    assert stages(events) == [[("hit", 5, (4,))]]
