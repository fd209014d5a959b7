"""`turnlog.testing`, as a game's author uses it. The shipped games' tests use it throughout."""

import io

import pytest

from tests.support.games import Liars, liars
from turnlog.logfile import audit_text
from turnlog.testing import LocalMatch, RefusedError
from turnlog_domain.kernel import Clock, FaultsError

LIARS = Liars()


def test_scripted_dice_are_rolled_and_each_viewer_sees_only_its_own():
    match = LocalMatch(LIARS, dice=[1, 2, 3, 4, 5, 6])
    assert [match.view(viewer).own_cup for viewer in (0, 1, None)] == [(1, 2, 3), (4, 5, 6), ()]
    assert match.seen(1) == [liars.DiceRolled(0), liars.DiceRolled(1, (4, 5, 6))]
    assert match.play(0, {"type": "Bid", "count": 2, "face": 6}) == [liars.BidMade(0, 2, 6)]
    match.script(6, 6, 1, 1, 1)
    match.play(1, liars.Call())
    assert match.state.cups == [[6, 6], [1, 1, 1]]
    with pytest.raises(ValueError, match="no log that verifies"):
        match.log()


def test_a_refused_command_fails_the_test_unless_it_is_expected():
    match = LocalMatch(LIARS)
    with pytest.raises(RefusedError, match=r"Call\(\) is refused \(L3\): There is no bid"):
        match.play(0, liars.Call())
    assert match.refusal(1, liars.Bid(1, 1)).code == "not_your_turn"
    assert match.refusal(0, {"type": "Bid", "count": "many"}).code == "malformed"
    with pytest.raises(AssertionError, match="is accepted"):
        match.refusal(0, liars.Bid(1, 1))


def test_a_bad_setup_names_its_cause():
    with pytest.raises(FaultsError, match="takes 2 seats, not 3"):
        LocalMatch(LIARS, 3)
    with pytest.raises(FaultsError, match="no position format"):
        LocalMatch(LIARS, position={})
    with pytest.raises(RefusedError, match=r"seats\[1\].level"):
        LocalMatch("tiles", [{}, {"level": 99}])


def test_time_passes_only_when_the_test_says_and_stops_for_a_pause():
    match = LocalMatch(LIARS, clock=Clock(10, "default_move"))
    assert match.wait(9.9) == []
    match.play(None, {"type": "PauseMatch"})
    assert match.wait(3600) == []
    match.play(None, {"type": "ResumeMatch"})
    assert match.wait(0.1) == [liars.BidMade(0, 1, 1)]
    forfeited = LocalMatch(LIARS, clock=Clock(10))
    forfeited.wait(10)
    assert (forfeited.result.ranks, forfeited.waiting, forfeited.legal(0)) == ((2, 1), (), ())


def test_a_seed_deals_what_a_server_deals_and_the_log_verifies(service):
    match = LocalMatch("tiles", seed="reported")
    service.client.create("m", "tiles", seed="reported")
    dealt = [card["sides"] for card in service.client.observe("m", 0).view["hand"]]
    assert dealt == [list(card.sides) for card in match.view(0).hand]
    result = match.finish("greedy", "random")
    _, verdict = audit_text(io.StringIO(match.log().decode()))
    assert (verdict.status, verdict.result, result.ranks) == ("verified", result, (1, 2))
