import pytest

from tests.domain.kernel.match.live import LiveMatch
from tests.support.games import install
from tests.support.party import GoesOn, Pull
from turnlog_domain.games.tiles.career import Career
from turnlog_domain.kernel import Reward
from turnlog_domain.kernel.match.commands import HandOverSeat
from turnlog_domain.matches.messages import result_of
from turnlog_domain.players.collecting import reward_for
from turnlog_projections.ratings import rate, unrated


@pytest.fixture
def start(monkeypatch):
    install(monkeypatch, GoesOn())
    return lambda **fields: LiveMatch(seats=[{"player": p} for p in "abcd"], game="tug", **fields)


def test_the_newcomer_has_the_seats_bank_and_the_whole_question(start):
    live = start(clock={"bank_seconds": 60, "move_seconds": 30})
    assert live.at(20, HandOverSeat(1, bot="random")) is None
    assert live.seconds() == ([40, 60, 40, 40], [30, 50, 30, 30])


def test_the_leaver_is_rated_last_the_partner_by_the_result_and_the_newcomers_not_at_all(start):
    live = start()
    live.at(0, HandOverSeat(0, player="e"))
    live.at(0, HandOverSeat(0, bot="random"))
    for seat, force in enumerate((9, 1, 1, 1)):
        live.move(seat, Pull(force))
    result = result_of(live.match)
    assert (result.rated, result.players[0], result.result.winners) == (True, None, (0, 2))
    gains = {each.player: each.mu > 25 for each in rate(unrated(result), result)}
    assert gains == {"a": False, "b": False, "c": True, "d": False}
    assert live.audit().ok


def test_a_seat_that_was_handed_over_earns_no_reward(monkeypatch):
    monkeypatch.setattr(Career, "reward", lambda *_: Reward(1))
    live = LiveMatch(seats=[{"player": "a"}, {"player": "b"}])
    live.lifecycle.collectors = frozenset("abc")
    live.at(0, HandOverSeat(0, player="c"))
    live.at(0, "Resign", 1)
    assert [reward_for(live.match, seat) for seat in (0, 1)] == [None, Reward(1)]


def test_what_cannot_be_handed_over_is_refused(start):
    assert start(join=True).at(0, HandOverSeat(0, bot="random")).code == "not_started"
    (live := start()).at(0, "Resign", 3)
    for command, sender, code in [
        (HandOverSeat(3, bot="random"), None, "forbidden"),
        (HandOverSeat(4, bot="random"), None, "malformed"),
        (HandOverSeat(0, player="b"), None, "seat_taken"),
        (HandOverSeat(0, player="e"), 0, "forbidden"),
    ]:
        assert live.at(0, command, sender).code == code
    with pytest.raises(ValueError, match="either"):
        HandOverSeat(0)
