import json

from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog_domain.games.tiles.commands import KeepHand, TakeNewHand
from turnlog_domain.kernel.match.commands import (
    Clock,
    Resign,
    ResolveEffect,
    RestartClocks,
    TimeOut,
)


def tiles(seats=2, on_timeout="forfeit"):
    options = {"mode": "4x5-four" if seats == 4 else "3x4"}
    return Trial(catalog.game_named("tiles"), options, seats, "seed", Clock(10, on_timeout))


def test_a_seat_keeps_its_clock_while_another_answers_the_same_question():
    trial = tiles()
    [_, deadline] = trial.lifecycle.deadlines
    trial.send(0, KeepHand(), delay=5000)
    assert trial.lifecycle.deadlines == (None, deadline)
    trial.send(1, KeepHand(), delay=1000)
    assert set(trial.lifecycle.deadlines) == {None, deadline + 6000}


def test_timers_do_nothing_before_they_are_due_or_from_a_seat():
    trial = tiles()
    for command in (TimeOut(), RestartClocks(), ResolveEffect()):
        assert trial.attempt(None, command, delay=9999).code == "stale"
    assert trial.attempt(0, TimeOut(), delay=10_000).code == "stale"


def test_seats_that_all_run_out_of_time_together_draw():
    trial = tiles()
    trial.send(None, TimeOut(), delay=10_000)
    assert (trial.lifecycle.result.ranks, trial.lifecycle.result.reason) == ((1, 1), "timeout")


def test_with_four_seats_play_goes_on_without_those_that_ran_out_of_time():
    trial = tiles(4)
    for seat in (0, 3):
        trial.send(seat, KeepHand())
    trial.send(None, TimeOut(), delay=10_000)
    assert trial.attempt(1, Resign()).code == "not_your_turn"
    trial.finish()
    ranks = trial.lifecycle.result.ranks
    assert max(ranks[0], ranks[3]) < min(ranks[1], ranks[2])


def test_an_idle_commit_does_not_shift_the_dice():
    plain, padded = tiles(), tiles()
    padded.send(None, RestartClocks(), delay=10_000)
    for trial in (plain, padded):
        trial.send(0, TakeNewHand())
    assert json.loads(plain.lines[-1])["events"] == json.loads(padded.lines[-1])["events"]
