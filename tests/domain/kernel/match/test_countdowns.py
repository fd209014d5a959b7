import pytest

from tests.domain.kernel.match.live import LiveMatch
from tests.support.games import install
from tests.support.party import Grunt, Hurried, Pull
from turnlog import conformance
from turnlog.conformance import play
from turnlog_domain.kernel.match.commands import RestartClocks, TimeOut


@pytest.fixture
def start(monkeypatch):
    def start(game=None, **fields):
        install(monkeypatch, game or Hurried())
        return LiveMatch(seats=[{}] * 4, game="tug", **fields)

    return start


def test_answers_do_not_move_the_deadline_and_then_defaults_are_played(start):
    live = start()
    assert live.at(10, Grunt(), 0) is live.at(50, Pull(7), 1, late=3) is None
    assert live.seconds()[1] == [60, None, 60, None]
    assert live.at(59, TimeOut()).code == "stale"
    assert live.at(60, Grunt(), 0).code == "stale"
    assert live.at(60, TimeOut()) is None
    assert (live.match.state.pulls, live.seconds()[1]) == ([1, 7, 1, None], [None] * 4)
    live.move(3)
    assert live.audit().ok


def test_a_question_that_is_answered_early_ends_its_countdown(start):
    live = start()
    for seat in range(3):
        live.move(seat)
    assert live.seconds()[1] == [None] * 4
    assert live.at(60, TimeOut()).code == "stale"


def test_the_seats_clocks_stand_still_and_silence_forfeits_nothing(start):
    live = start(clock={"bank_seconds": 20, "increment_seconds": 5}, abort_unplayed=True)
    live.at(40, Grunt(), 0)
    live.run_out()
    assert live.seconds() == ([20] * 4, [None, None, None, 80])


def test_it_stops_for_a_pause_and_for_an_outage(start):
    live = start()
    live.at(20, "PauseMatch")
    assert live.seconds()[1] == [None] * 4
    live.at(100, "ResumeMatch")
    assert live.seconds()[1][0] == 140
    live.at(110, Grunt(), 0)
    live.at(500, RestartClocks())
    assert live.seconds()[1][0] == 530


def test_the_audit_finds_a_question_that_was_cut_short_or_drawn_out(start):
    class Brief(Hurried):
        class Briefer(Hurried.Three):
            def seconds(self, state):
                return 30

        chat = Briefer()

    (forged := start(Brief())).run_out()
    start()
    assert "expected 60 at `events[7].seconds`, found 30" in forged.audit().message

    for second, command, seat in [(30, TimeOut(), None), (90, Grunt(), 0)]:
        forged = start()
        forged.lifecycle.countdown.due += 1000 * (second - 60) + bool(seat is not None)
        forged.lifecycle.deadlines = (forged.lifecycle.countdown.due,) * 4
        assert forged.at(second, command, seat) is None
        assert "commit 2: expected a refusal (stale)" in forged.audit().message


def test_the_suite_finds_a_question_that_each_answer_would_restart():
    class Forgetful(Hurried):
        chat = property(lambda self: self.Three())

    with pytest.raises(AssertionError, match="each answer restarts it"):
        play.check_legal(Forgetful())


def test_defaults_that_never_end_the_question_are_named(start):
    class Endless(Hurried):
        class Grunting(Hurried.Three):
            def default(self, state, seat):
                return Grunt()

        chat = Grunting()

    with pytest.raises(RuntimeError, match="defaults of Grunting never"):
        start(Endless()).run_out()


@pytest.mark.full
def test_a_game_with_a_timed_question_conforms():
    for check in conformance.CHECKS:
        check(Hurried())
