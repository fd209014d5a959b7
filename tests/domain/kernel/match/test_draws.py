import json

import pytest

from tests.domain.kernel.match.live import LiveMatch
from tests.support.games import install
from tests.support.party import Chat, GoesOn, Grunt, Pull, Together
from turnlog.fronts.narrator import Narrator
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.match import draws
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.commands import AcceptDraw
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.decider import decide
from turnlog_domain.matches.messages import result_of
from turnlog_domain.players.collecting import reward_for

BANK = {"bank_seconds": 100, "increment_seconds": 5}


class Endless(Chat):
    def seconds(self, state):
        return None


class Talks(GoesOn):
    """Partners sit opposite, and all may grunt for ever."""

    seats, commands, question = (2, 4), (Pull, Grunt), Endless()


class Alone(Together):
    commands, question = (Pull, Grunt), Endless()


@pytest.fixture
def start(monkeypatch):
    def start(players="ab", game=None, moves=draws.LEAST_MOVES, **terms):
        install(monkeypatch, game or Talks())
        seats = [{"bot": "random"} if each == "*" else {"player": each} for each in players]
        live = LiveMatch(seats=seats, game="tug", **terms)
        for seat in [*range(len(seats))] * moves:
            assert not live.at(0, "Grunt", seat)
        return live

    return start


def agreed(live):
    return live.lifecycle.draw and live.lifecycle.draw.agreed


@pytest.mark.parametrize("answer", ["AcceptDraw", "OfferDraw"])
def test_an_offer_that_is_accepted_or_crossed_is_a_rated_draw_that_verifies(start, answer):
    live = start()
    assert not live.at(1, "OfferDraw", 1)
    assert agreed(live) == (1,)
    assert live.at(1, answer, 1).code == "stale"
    assert not live.at(2, answer, 0)
    result = result_of(live.match)
    assert (result.result.ranks, result.result.reason, result.rated) == ((1, 1), "agreed", True)
    assert not agreed(live)
    assert live.audit().ok
    (bare := BareMatch(live.match.header)).read(live.lines)
    assert bare.lifecycle == live.lifecycle


def test_every_seat_that_is_still_in_must_agree_and_a_leaver_ranks_last(start):
    live = start("abcd")
    assert not live.at(1, "Resign", 3)
    assert live.at(1, "OfferDraw", 3).code == "not_your_turn"
    assert not live.at(1, "OfferDraw", 1)
    assert not live.at(1, "AcceptDraw", 0)
    assert agreed(live) == (1, 0)
    assert not live.at(1, "AcceptDraw", 2)
    assert (live.result.ranks, live.result.winners) == ((1, 1, 1, 4), ())
    assert live.audit().ok


def test_seats_with_no_opponent_gain_no_result(start):
    assert start("a", Alone()).at(1, "OfferDraw", 0).code == "forbidden"
    live = start("ab", Alone())
    assert not live.at(1, "OfferDraw", 0)
    assert not live.at(1, "AcceptDraw", 1)
    assert (live.lifecycle.status, live.result.reason) == ("aborted", "agreed")


@pytest.mark.parametrize(
    ("second", "command", "seat", "fields", "stands"),
    [
        (2, "DeclineDraw", 1, {}, False),
        (2, "DeclineDraw", 0, {}, False),
        (20, "Grunt", 1, {}, True),
        (21, "Grunt", 1, {}, False),
        (50, "Grunt", 0, {}, True),
        (50, "AddTime", None, {"to": 0, "seconds": 1}, True),
        (2, "Resign", 3, {}, False),
        (2, "HandOverSeat", None, {"seat": 0, "player": "e"}, False),
    ],
)
def test_what_ends_an_offer(start, second, command, seat, fields, stands):
    live, command = start("abcd", clock=BANK), {"type": command, **fields}
    assert not live.at(1, "OfferDraw", 0)
    assert not live.at(second, live.match.codec.command(json.dumps(command).encode()), seat)
    assert (live.at(second, "AcceptDraw", 2) is None) == stands


def test_an_answer_to_an_earlier_offer_does_not_accept_a_later_one(start):
    live = start()
    assert not live.at(1, "OfferDraw", 0)
    late = Submission("late", 1, AcceptDraw(), 3000, 3000, live.lifecycle.version)
    for command in ("DeclineDraw", "Grunt", "OfferDraw"):
        assert not live.at(2, command, 0)
    assert decide(live.match, late).code == "stale"


def test_offers_leave_clocks_and_questions_as_they_were(start):
    live = start(clock=BANK | {"move_seconds": 60})
    before = (live.lifecycle.deadlines, list(live.lifecycle.changed), live.lifecycle.waiting)
    assert not live.at(10, "OfferDraw", 0)
    assert not live.at(20, "DeclineDraw", 1)
    assert (live.lifecycle.deadlines, live.lifecycle.changed, live.lifecycle.waiting) == before
    assert live.seconds()[0] == [95, 95]


def test_a_seat_whose_time_is_up_cannot_escape_into_a_draw(start):
    live = start(clock={"move_seconds": 60, "on_timeout": "default_move"})
    assert not live.at(10, "Grunt", 0)
    assert not live.at(10, "OfferDraw", 0)
    assert live.at(60, "AcceptDraw", 1).code == "stale"
    live.run_out()
    assert live.lifecycle.clocks[1].silences == 1
    assert not agreed(live)


def test_a_seat_must_play_on_between_its_few_offers(start):
    live = start()
    for _ in range(draws.MOST_OFFERS):
        assert not live.at(1, "OfferDraw", 0)
        assert not live.at(1, "DeclineDraw", 0)
        assert live.at(1, "OfferDraw", 0).code == "forbidden"
        assert live.at(1, "DeclineDraw", 1).code == "stale"
        assert not live.at(1, "Grunt", 0)
    assert "limit" in live.at(1, "OfferDraw", 0).message
    assert not live.at(1, "OfferDraw", 1)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"moves": draws.LEAST_MOVES - 1}, "every player has made"),
        ({"players": "a*"}, "A bot"),
        ({"kernel": 1}, "began before"),
        ({"kernel": 2}, "began before"),
    ],
)
def test_when_no_draw_can_be_offered(start, terms, cause):
    refusal = start(**terms).at(1, "OfferDraw", 0)
    assert refusal.code == "forbidden"
    assert cause in refusal.message


def test_a_game_with_its_own_offer_keeps_it(start):
    class OfferDraw(Command, frozen=True):
        pass

    class Chess(Talks):
        commands = (Pull, Grunt, OfferDraw)

    live = start(game=Chess())
    assert live.refusal(0, {"type": "OfferDraw"}).code == "illegal_move"
    assert live.refusal(0, {"type": "AcceptDraw"}).code == "malformed"


def test_an_agreed_draw_is_told_and_earns_nothing(monkeypatch):
    live = LiveMatch(seats=[{"player": "a"}, {"player": "b"}])
    while min(live.lifecycle.moves) < draws.LEAST_MOVES:
        live.move(live.waiting[0])
    for seat, command in enumerate(["OfferDraw", "AcceptDraw"]):
        live.play(seat, {"type": command})
    live.lifecycle.collectors = frozenset("ab")
    monkeypatch.setattr(type(live.game.progression), "reward", lambda *_: pytest.fail("asked"))
    assert reward_for(live.match, 0) is None
    events = [{"type": kind, "seat": 0} for kind in ("DrawOffered", "DrawDeclined", "DrawAccepted")]
    narrator = Narrator(live.game, live.lifecycle.places)
    assert narrator.tell(events, live.view()) == [
        "a offers a draw.",
        "a wants to play on.",
        "a accepts the draw.",
    ]
    assert narrator.verdict(live.result).startswith("a and b draw (agreed).")
