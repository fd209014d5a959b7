import pytest

from tests.support.hexwar import (
    BOW,
    barrier,
    battle,
    destinations,
    go,
    moving,
    ours,
    shown,
    skip_turn,
    theirs,
)
from turnlog_domain.games.hexwar.board.hexes import AXIAL, distance
from turnlog_domain.games.hexwar.commands import (
    Cast,
    Charge,
    Decline,
    EndPhase,
    Engage,
    Face,
    Fight,
    Hold,
    Run,
    SelectSquad,
    Shoot,
    Walk,
    Withdraw,
)

FAR = theirs("P13")
ALL_ARMS = {"shot": BOW, "spells": ["Bolt"]}


def within(start, *lengths):
    return {each for each in AXIAL if distance(start, each) in lengths}


def test_h1_pieces_stack_as_their_profile_allows_and_move_as_one():
    table = moving(ours("E5", pieces=5, stack=3), FAR)
    go(table, Walk("G5"), "east")
    assert (shown(table, 0).hexes, shown(table, 0).stacks) == (("G5", "F5"), (3, 2))


def test_h1_a_behemoth_is_one_piece_in_several_hexes():
    table = battle(ours("E5", role="behemoth", size=3), FAR)
    assert (shown(table, 0).hexes, shown(table, 0).stacks) == (("E5", "D5", "D6"), (1,))


def test_h1_two_squads_never_share_a_hex():
    assert moving(ours("E5"), ours("F5"), FAR).refusal(0, Walk("F5")).rule == "H1"


@pytest.mark.parametrize(
    ("shape", "east", "west"),
    [
        ("block", ("E5", "D5", "D6", "D4"), ("E5", "F5", "E4", "E6")),
        ("line", ("E5", "D6", "E4", "D5"), ("E5", "E4", "D6", "F5")),
    ],
)
def test_h2_a_squad_keeps_its_shape_as_it_turns(shape, east, west):
    table = moving(ours("E5", pieces=4, shape=shape), FAR)
    assert shown(table, 0).hexes == east
    go(table, Walk("E5"), "west")
    assert shown(table, 0).hexes == west


def test_h2_a_squad_cannot_split_to_pass_a_narrow_gap():
    wall = barrier("#", "G") | {"G5": "."}
    assert "J5" in destinations(moving(ours("E5", pieces=2), FAR, terrain=wall), Run)
    assert "J5" not in destinations(moving(ours("E5", pieces=4), FAR, terrain=wall), Run)


def test_h24_a_point_of_movement_buys_a_hex_and_h7_a_run_has_twice_as_many():
    table = moving(ours("H7", move=2), FAR)
    assert destinations(table, Walk) == within("H7", 1, 2)
    assert destinations(table, Run) == within("H7", 3, 4)
    assert table.refusal(0, Walk("K7")).rule == "H24"
    assert table.refusal(0, Run("J7")).rule == "H24"
    assert table.refusal(0, Run("M7")).rule == "H7"
    assert table.refusal(0, Walk("Z99")).rule == "H24"


def test_h24_a_sixth_of_a_turn_costs_a_point():
    table = moving(ours("E5", pieces=2), FAR)
    go(table, Walk("G5"))
    assert list(table.legal(0)) == [Face("east"), Face("south-east"), Face("north-east")]


@pytest.mark.parametrize(("traits", "passes"), [([], False), (["flier"], True)])
def test_h24_friends_block_the_way_of_all_but_fliers(traits, passes):
    table = moving(ours("E5", move=2, traits=traits), ours("F5"), FAR)
    assert ("G5" in destinations(table, Walk)) == passes


def test_h6_a_squad_moves_once_a_phase_and_only_for_its_own_seat():
    table = moving(ours("E5"), ours("A1"), FAR)
    table.play(0, Hold())
    assert list(table.legal(0)) == [SelectSquad(1), EndPhase()]
    assert {table.refusal(0, SelectSquad(each)).rule for each in (0, 2, 3, -1)} == {"H6"}


@pytest.mark.parametrize("move", [Run("G5"), Charge("D5", 3)])
def test_h7_no_shooting_melee_or_magic_follows_a_run_or_a_charge(move):
    others = [
        ours("L11", **ALL_ARMS),
        ours("A12"),
        theirs("E5" if isinstance(move, Charge) else "H5", health=9),
        theirs("M13"),
        theirs("B12"),
    ]
    table = moving(ours("B5", **ALL_ARMS), *others)
    go(table, move)
    for command in (Shoot(0, 3), Fight(0, 3), Cast(0, "Bolt", 3)):
        table.play(0, EndPhase())
        assert table.refusal(0, command).rule == "H7"


def test_h7_a_squad_that_walks_may_shoot_and_one_that_ran_may_the_turn_after():
    table = moving(ours("B5", shot=BOW), theirs("K5"))
    go(table, Walk("E5"))
    assert Shoot(0, 1) in table.legal(0)
    table = moving(ours("B5", shot=BOW), theirs("K5"))
    go(table, Run("F5"))
    skip_turn(table)
    table.play(0, EndPhase())
    assert Shoot(0, 1) in table.legal(0)


def test_h8_a_move_ends_on_contact_and_the_squads_are_engaged():
    table = moving(ours("C5"), theirs("E4"))
    assert table.refusal(0, Walk("F5")).rule == "H8"
    go(table, Walk("E5"))
    assert (shown(table, 0).engaged, shown(table, 1).engaged) == ((1,), (0,))
    assert Fight(0, 1) in table.legal(0)


def test_h8_a_flier_passes_beside_an_enemy_but_not_over_it():
    assert "F5" in destinations(moving(ours("C5", traits=["flier"]), theirs("E4")), Walk)
    assert moving(ours("C5", traits=["flier"]), theirs("E5")).refusal(0, Walk("F5")).rule == "H8"


@pytest.mark.parametrize(("answer", "engaged"), [(Engage(), (1,)), (Decline(), ())])
def test_h8_a_flier_that_stops_beside_an_enemy_chooses_whether_to_engage(answer, engaged):
    table = moving(ours("C5", traits=["flier"]), theirs("F5"))
    go(table, Walk("E5"))
    table.play(0, answer)
    assert shown(table, 0).engaged == engaged
    assert (Fight(0, 1) in table.legal(0)) == bool(engaged)


def test_h31_an_enemy_engages_an_avoiding_flier_by_moving_into_contact():
    table = moving(ours("E5"), theirs("F5", traits=["flier"], avoiding=[0]))
    assert shown(table, 0).engaged == ()
    go(table, Walk("E4"))
    assert shown(table, 0).engaged == (1,)


def withdrawing(die, *others, move=7, rules=None):
    table = battle(
        ours("I5", move=move, **ALL_ARMS), theirs("J5"), *others, dice=[die], rules=rules
    )
    table.play(0, Withdraw(0))
    return table


def test_h9_only_an_engaged_squad_tests_and_it_must():
    table = battle(ours("E5"), ours("A1"), theirs("F5"))
    assert table.refusal(0, SelectSquad(0)).rule == "H9"
    assert table.refusal(0, Withdraw(1)).rule == "H9"


@pytest.mark.parametrize(("die", "move", "length"), [(4, 7, 7), (3, 7, 4), (3, 6, 4), (1, 5, 3)])
def test_h9_a_failure_costs_a_third_of_the_movement_rounded_up(die, move, length):
    table = withdrawing(die, move=move)
    assert max(distance("I5", each) for each in destinations(table, Walk)) == length


@pytest.mark.parametrize("die", [3, 4])
def test_h9_a_withdrawing_squad_may_stay_but_cannot_run_or_charge(die):
    table = withdrawing(die, theirs("E5"))
    for command in (Walk("I4"), Run("I13"), Charge("F5", 2)):
        assert table.refusal(0, command).rule == "H9"
    table.play(0, Hold())
    assert (table.state.squads[0].lead, table.state.phase) == (
        "I5",
        "shooting" if die == 4 else "magic",
    )
    assert withdrawing(die, rules=1).refusal(0, Hold()).rule == "H9"


@pytest.mark.parametrize(("die", "phases"), [(4, ["shooting", "melee", "magic"]), (3, ["magic"])])
def test_h9_a_failure_forbids_shooting_and_melee_but_not_magic(die, phases):
    table = withdrawing(die, theirs("E5"))
    go(table, Walk("F5"))
    for phase in phases:
        assert table.state.phase == phase
        table.play(0, EndPhase())


def test_h31_a_squad_with_no_way_out_cannot_withdraw():
    table = battle(ours("A1"), ours("H7"), theirs("B1"), terrain={"A2": "#"})
    assert table.refusal(0, Withdraw(0)).rule == "H31"


def test_h34_a_squad_that_a_failure_leaves_with_no_way_out_stays_unasked():
    assert withdrawing(1, move=1).state.phase == "magic"
    assert list(withdrawing(1, move=1, rules=1).legal(0)) == [Hold()]


@pytest.mark.parametrize(
    ("trait", "crosses"),
    [("large", ""), ("climber", "#="), ("flier", "#=^x"), ("swimmer", "~"), ("burrower", "#=")],
)
@pytest.mark.parametrize("symbol", "#=^x~")
def test_h18_h21_a_trait_crosses_its_own_obstacles_or_the_sea_and_no_others(trait, crosses, symbol):
    table = moving(ours("E5", traits=[trait]), FAR, terrain=barrier(symbol, "F"))
    if symbol in crosses:
        assert "G5" in destinations(table, Walk)
    else:
        assert table.refusal(0, Walk("G5")).rule == ("H21" if symbol == "~" else "H18")


def test_h18_not_even_a_flier_ends_a_move_on_an_obstacle():
    table = moving(ours("E5", traits=["flier", "climber"]), FAR, terrain={"F5": "="})
    assert table.refusal(0, Walk("F5")).rule == "H18"


def test_h21_only_a_swimmer_stops_in_the_sea():
    sea = {"F5": "~"}
    assert "F5" in destinations(moving(ours("E5", traits=["swimmer"]), FAR, terrain=sea), Walk)
    assert moving(ours("E5"), FAR, terrain=sea).refusal(0, Walk("F5")).rule == "H21"


def test_h21_a_burrower_passes_under_squads_and_surfaces_on_free_land():
    table = moving(ours("C5", move=4, traits=["burrower"]), ours("D5"), theirs("E5"))
    assert {"F5", "G5"} <= destinations(table, Walk)
    assert not {"D5", "E5"} & destinations(table, Walk)


def test_h21_even_a_swimmer_cannot_burrow_under_the_sea():
    worm = ours("C5", move=4, traits=["burrower", "swimmer"])
    table = moving(worm, theirs("F5"), terrain={"D5": "~"})
    assert "G5" not in destinations(table, Walk)
