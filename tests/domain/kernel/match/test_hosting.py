"""Seating, banks and the support desk's commands, as the decider and the audit see them."""

import pytest

from tests.domain.kernel.match.live import LiveMatch
from turnlog_domain.kernel.match.commands import RestartClocks, TimeOut

BANK = {"bank_seconds": 60, "increment_seconds": 5}


@pytest.mark.parametrize(("kernel", "code"), [(1, None), (2, "seat_taken")])
def test_a_kept_seat_goes_only_to_its_player(kernel, code):
    live = LiveMatch(kernel, [{"player": "ann"}, {"player": "bob"}], join=True)
    refusal = live.at(1, "JoinMatch")
    assert (refusal and refusal.code) == code
    assert live.at(1, "JoinMatch", player="bob") is None
    live.at(2, "AbortMatch")
    assert live.audit().ok


def test_what_the_host_fixed_stays_fixed():
    live, old = (LiveMatch(kernel, [{"level": 1}, {}], join=True) for kernel in (2, 1))
    assert "level: the host has fixed" in live.at(1, "JoinMatch", 0, level=10).message
    assert "deck: the host has fixed" in live.at(1, "JoinMatch", 0, deck=[]).message
    assert live.at(1, "JoinMatch", 0, level=1) is None
    assert live.at(1, "JoinMatch", 1, level=10) is None
    assert old.at(1, "JoinMatch", 0, level=10) is None


def test_banks_run_at_once_for_seats_that_are_asked_at_once_and_never_for_our_time():
    live = LiveMatch(clock=BANK)
    assert live.seconds() == ([60, 60], [60, 60])
    live.at(10, "KeepHand", 0, late=3)
    assert live.seconds() == ([55, 47], [None, 60])
    live.at(20, "KeepHand", 1, late=2)
    [mover] = live.lifecycle.waiting
    banks, deadlines = live.seconds()
    assert (banks, deadlines[mover], deadlines[1 - mover]) == ([55, 45], 22 + banks[mover], None)
    assert live.at(21 + int(banks[mover]), TimeOut()).code == "stale"
    assert live.at(22 + int(banks[mover]), TimeOut()) is None
    assert live.lifecycle.banks[mover] == 0
    assert live.audit().result.reason == "timeout"


def test_a_pause_stops_both_limits_and_they_go_on_from_where_they_stood():
    live = LiveMatch(clock=BANK | {"move_seconds": 30})
    live.at(10, "PauseMatch")
    assert live.seconds() == ([50, 50], [None, None])
    refused = [live.at(99, *each) for each in [("KeepHand", 0), ("Resign", 0), (TimeOut(),)]]
    assert {each.code for each in refused} == {"paused"}
    live.at(100, "AddTime", to=1, seconds=7)
    live.at(200, "ResumeMatch")
    assert live.seconds() == ([50, 57], [220, 227])
    live.at(205, RestartClocks())
    assert live.seconds() == ([50, 57], [235, 235])
    live.at(206, "AdjudicateMatch", ranks=[2, 1], reason="seat 0 was helped")
    assert (live.audit().result.ranks, live.audit().result.reason) == ((2, 1), "adjudicated")


def test_an_empty_bank_still_leaves_a_second_before_each_default_move():
    live = LiveMatch(clock={"bank_seconds": 5, "on_timeout": "default_move"})
    live.at(5, TimeOut())
    assert live.seconds()[0] == [0, 0]
    assert set(live.seconds()[1]) == {6, None}


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"command": "AdjudicateMatch", "ranks": [1], "reason": "r"}, "`ranks`"),
        ({"command": "AdjudicateMatch", "ranks": [], "reason": "r"}, "`ranks`"),
        ({"command": "AdjudicateMatch", "ranks": [2, 2], "reason": "r"}, "`ranks`"),
        ({"command": "AddTime", "to": 2, "seconds": 1}, "`to`"),
        ({"command": "VoidMatch", "reason": "r"}, "`match` is still running"),
        ({"command": "CancelMatch"}, "has started"),
        ({"command": "ResumeMatch"}, "not paused"),
        ({"command": "PauseMatch", "seat": 0}, "Only the back end"),
    ],
)
def test_a_bad_support_command_is_refused_with_its_cause(fields, named):
    live = LiveMatch(clock=BANK)
    assert named in live.at(1, **fields).message
    assert live.lifecycle.version == 1
