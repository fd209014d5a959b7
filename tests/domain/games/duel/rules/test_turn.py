import pytest

from tests.support.duel import duel, effect, end_turns, fighter, monster, move, secret, side
from turnlog.testing import LocalMatch
from turnlog_domain.games.duel.commands import (
    Attack,
    EndTurn,
    Pass,
    PlaceEnergy,
    SetSecret,
    Summon,
    TapAllEnergy,
    UseMove,
)


def test_d4_a_turn_starts_with_one_draw_and_untaps_only_that_seats_cards():
    zones = {"field": [{"card": "Pawn", "tapped": True}], "deck": ["Zap", "Sword"]}
    table = duel(ours=zones, theirs=zones)
    end_turns(table)
    ours, theirs = side(table, 0), side(table, 1)
    assert (theirs.hand, theirs.energy, theirs.tapped) == (("Zap",), ("Spare", "Well"), ())
    assert (ours.hand, ours.energy, ours.tapped) == ((), ("Spare",), ("Well",))
    assert [fighter(table, number).tapped for number in (1, 2)] == [True, False]


def test_d4_the_first_seat_draws_nothing_on_its_first_turn():
    table = LocalMatch("duel")
    first = table.waiting[0]
    end_turns(table)
    assert (side(table, first).hand_size, side(table, 1 - first).hand_size) == (5, 6)


def test_d4_the_first_turn_allows_an_attack():
    table = duel(ours={"field": ["Pawn"]}, turn=1)
    table.play(0, Attack(1))
    assert side(table, 1).shields == 4


def test_d4_in_version_1_the_first_turn_allows_a_status_move_but_no_attack():
    rest = move("Rest", "status", effects=[effect("draw")])
    zones = {"field": ["Monk"]}
    monk = monster("Monk", moves=[move("Jab"), rest])
    table = duel(monk, ours=zones, theirs=zones, turn=1, rules=1)
    assert table.refusal(0, Attack(1, 2)).rule == "D4"
    assert table.refusal(0, UseMove(1, "Jab", 2)).rule == "D4"
    assert UseMove(1, "Rest") in table.legal(0)
    end_turns(table)
    assert Attack(2, 1) in table.legal(1)


def test_d4_actions_come_in_any_order():
    table = duel(ours={"field": ["Pawn"], "hand": ["Pawn", "Well"], "tapped": []})
    for command in (Attack(1), PlaceEnergy("Well"), TapAllEnergy(), Summon("Pawn"), Attack(2)):
        table.play(0, command)
    assert side(table, 1).shields == 3


def test_d4_a_silent_seat_ends_its_turn_and_has_nothing_to_pass_on():
    table = duel(ours={"field": ["Pawn"]})
    assert table.default(0) == EndTurn()
    assert table.refusal(0, Pass()).rule == "D4"


@pytest.mark.parametrize(("rules", "to_move"), [(1, 0), (2, 1)])
def test_d26_a_turn_with_nothing_left_in_it_ends_by_itself(rules, to_move):
    table = duel(ours={"field": ["Pawn", "Pawn"], "energy": []}, rules=rules)
    table.play(0, Attack(1))
    assert table.waiting == (0,)
    table.play(0, Attack(2))
    assert table.waiting == (to_move,)


@pytest.mark.parametrize(("tapped", "to_move"), [("Zap", 1), ("2x Zap", 0)])
def test_d26_a_hand_keeps_the_turn_open_only_while_energy_is_left(tapped, to_move):
    ours = {"hand": ["Parry", "Dear"], "energy": [], "tapped": [tapped]}
    table = duel(monster("Dear", cost=9), ours=ours, energy_placed=True)
    table.play(0, SetSecret("Parry"))
    assert table.waiting == (to_move,)


def test_d26_the_end_of_a_turn_does_not_tell_what_a_secret_cost():
    ours = {"hand": ["Trap", "Pawn"], "energy": [], "tapped": ["2x Zap"]}
    table = duel(secret("Trap", "attack", effect("cancel"), cost=2), ours=ours, energy_placed=True)
    table.play(0, SetSecret("Trap"))
    assert table.legal(0) == [EndTurn()]
