"""Seats that never move or fall silent, and matches that grow too long."""

import itertools

import pytest

from tests.domain.kernel.match.live import LiveMatch
from tests.support.games import SHIPPED
from turnlog import catalog
from turnlog.logfile import LOG_LIMIT, RECORD_LIMIT
from turnlog_domain.aggregates import Outages, Periods
from turnlog_domain.games.shields.commands import PlaceCard, TakeBack
from turnlog_domain.kernel.contract.outcome import Result, ranked
from turnlog_domain.kernel.match import aggregate, leaving
from turnlog_domain.kernel.match.commands import ExpireMatch, RestartClocks, TimeOut
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.matches import timers

NAMED = [{"player": "ann"}, {"player": "bob"}]
DEFAULTS = {"move_seconds": 1, "on_timeout": "default_move"}
ENDLESS = {"game": "clans", "options": {"turns": None}}


def play_without(live, absent, until=lambda: False):
    while not (live.lifecycle.outcome or until()):
        if present := [seat for seat in live.lifecycle.waiting if seat not in absent]:
            live.move(present[0])
        else:
            live.run_out()


@pytest.mark.parametrize("on_timeout", ["forfeit", "default_move"])
@pytest.mark.parametrize("game", SHIPPED)
def test_a_seat_that_never_moves_aborts_the_match_long_before_its_bank_is_spent(game, on_timeout):
    clock = {"bank_seconds": 600, "on_timeout": on_timeout}
    live = LiveMatch(seats=NAMED, game=game, clock=clock, abort_unplayed=True)
    play_without(live, [1])
    assert (live.lifecycle.status, live.lifecycle.rated, live.now) == ("aborted", False, 60)
    assert live.audit().result.reason == "unplayed"


@pytest.mark.parametrize(
    ("clock", "seconds"),
    [
        ({"bank_seconds": 120}, 30),
        ({"bank_seconds": 20}, 20),
        ({"bank_seconds": 600, "move_seconds": 15}, 15),
        ({"move_seconds": 86400}, 86400),
    ],
)
def test_the_time_for_a_first_move_follows_from_the_clock(clock, seconds):
    assert LiveMatch(clock=clock, abort_unplayed=True).seconds()[1] == [seconds] * 2


def test_a_seat_that_has_moved_has_its_whole_bank_and_loses_on_time():
    live = LiveMatch(seats=NAMED, clock={"bank_seconds": 600}, abort_unplayed=True)
    live.move(0)
    live.move(1)
    live.run_out()
    assert (live.now, live.lifecycle.result.reason, live.lifecycle.rated) == (600, "timeout", True)


@pytest.mark.parametrize("game", SHIPPED)
def test_a_seat_that_is_silent_five_times_running_forfeits(game):
    live = LiveMatch(game=game, clock=DEFAULTS)
    play_without(live, [1])
    result = live.audit().result
    assert (result.ranks, result.reason) == ((1, 2), "timeout")
    assert sum(b"SeatTimedOut" in line for line in live.lines) == 5


def test_one_move_of_its_own_forgives_a_seats_silences():
    live = LiveMatch(clock=DEFAULTS, **ENDLESS)
    for _ in range(3):
        play_without(live, [1], until=lambda: live.lifecycle.clocks[1].silences == 4)
        play_without(live, [], until=lambda: live.lifecycle.clocks[1].silences == 0)
    assert live.lifecycle.outcome is None


def test_the_others_play_on_without_a_silent_seat():
    live = LiveMatch(seats=[{}] * 3, game="clans", clock=DEFAULTS)
    play_without(live, [1])
    assert live.lifecycle.clocks[1].silences == 5
    assert (live.audit().result.ranks[1], live.audit().result.reason) == (3, "turn_limit")


@pytest.mark.parametrize("seats", [2, 4])
def test_nobody_wins_a_match_that_everyone_has_left(seats):
    live = LiveMatch(seats=[{}] * seats, clock=DEFAULTS, **ENDLESS)
    play_without(live, [], until=lambda: len(live.lines) > 20)
    play_without(live, range(seats), until=lambda: len(live.lines) > 60)
    assert (live.lifecycle.status, live.audit().result.reason) == ("aborted", "expired")


@pytest.mark.parametrize(("absent", "expires"), [([0, 1], True), ([1], False)])
def test_the_worker_ends_an_older_kernels_match_once_everyone_has_left(absent, expires):
    live = LiveMatch(2, clock=DEFAULTS, **ENDLESS)
    periods = Periods(open=0, idle=14 * 86_400_000, outage=0, seek=0, sit=0)

    def is_expired():
        command = timers.wake("clock", live.lifecycle, live.lifecycle.at, Outages(), periods)
        return command == ExpireMatch()

    play_without(live, absent, until=lambda: is_expired() or len(live.lines) > 200)
    assert (live.lifecycle.outcome, is_expired()) == (None, expires)


def test_the_longest_match_leaves_room_for_its_pack_and_its_last_commits():
    assert aggregate.LONGEST + 4 * RECORD_LIMIT <= LOG_LIMIT


@pytest.fixture
def short(monkeypatch):
    monkeypatch.setattr(aggregate, "LONGEST", 15_000)
    monkeypatch.setattr(leaving, "LEAST_STALLING_MOVES", 20)


def test_a_match_at_its_longest_goes_by_points_even_if_it_was_loaded_again(short):
    live = LiveMatch(game="hexwar")
    play_without(live, [], until=lambda: len(live.lines) == 10)
    live.match.lifecycle = Lifecycle()
    live.match.read(live.lines)
    play_without(live, [])
    result = live.audit().result
    assert (result.reason, result.ranks) == ("too_long", ranked(result.scores))
    assert sorted(result.ranks) == [1, 2]
    assert sum(map(len, live.lines[:-2])) < 15_000 <= sum(map(len, live.lines[:-1]))


def test_an_older_kernels_match_is_not_cut_short(short):
    live = LiveMatch(2, **ENDLESS)
    play_without(live, [], until=lambda: live.lifecycle.length > 30_000)
    assert live.lifecycle.outcome is None


@pytest.mark.parametrize(("moves", "leader_wins"), [(8000, True), (9500, False)])
def test_a_seat_cannot_keep_its_lead_by_filling_the_log(moves, leader_wins):
    live = LiveMatch(game="hexwar")
    points = live.match.game.points(live.match.state)
    leader = points.index(max(points))
    made = [moves if seat == leader else 10_000 - moves for seat in (0, 1)]
    assert leaving.cut_short(live.match.table(), made).ranks[leader] == (1 if leader_wins else 2)


def test_a_seat_that_fills_the_log_by_itself_loses(short):
    live = LiveMatch(game="shields")
    while not (places := [each for each in live.legal(1) if isinstance(each, PlaceCard)]):
        live.move(live.lifecycle.waiting[0])
    for command in itertools.cycle([places[0], TakeBack(places[0].space)]):
        live.move(1, command)
        if live.lifecycle.outcome:
            break
    assert live.audit().result == Result((1, 2), (3, 3), "too_long")


@pytest.mark.parametrize("last", ["KeepHand", TimeOut(), RestartClocks()])
def test_the_support_desk_cannot_make_a_log_longer_than_its_longest(short, last):
    live = LiveMatch(clock={"bank_seconds": 5, "on_timeout": "default_move"})
    live.at(1, "PauseMatch")
    refusals = (live.at(1, "AddTime", to=0, seconds=1) for _ in range(1000))
    assert "longest length" in next(filter(None, refusals)).message
    assert live.at(1, "ResumeMatch") is None
    assert "longest length" in live.at(1, "PauseMatch").message
    assert live.at(9, last, 0 if last == "KeepHand" else None) is None
    assert live.audit().result.reason == "too_long"


@pytest.mark.parametrize("name", catalog.games())
def test_every_game_offers_clocks_and_its_usual_one_cannot_be_held_for_long(name):
    usual, *others = catalog.game_named(name).clocks
    assert others
    assert (usual.on_timeout, usual.bank_seconds <= 1800) == ("forfeit", True)
