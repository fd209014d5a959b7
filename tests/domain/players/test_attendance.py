"""No-shows. A player's origin is the first letter of their id."""

from collections import defaultdict
from itertools import count

from turnlog_domain.kernel.match.commands import Clock
from turnlog_domain.players.attendance import Attendance
from turnlog_domain.players.events import Terms
from turnlog_domain.players.pairing import Waiting, pair

WAIT, LIVE, SLOW = 30_000, Clock(60), Clock(86_400)


class Lobby:
    def __init__(self):
        self.records, self.now, self.numbers = defaultdict(dict), 1, count()

    def attendance(self):
        return Attendance({name: each.values() for name, each in self.records.items()}, self.now)

    def pair(self, *players, clock=LIVE):
        terms, attendance, found = Terms("g", None, {}, 2, clock), self.attendance(), []
        seeks = [Waiting(each, next(self.numbers), terms, 0, 0, 1, each[0]) for each in players]
        free = [(0, each) for each in seeks if attendance.may_play(each)]
        for pairing in pair(free, 2, self.now, attendance.may_meet):
            found.append(pairing)
            for name, entry in attendance.hold(pairing):
                self.records[name][entry.match, entry.player] = entry
        return found

    def stand_up(self, absent, victim):
        """Returns the no-show's own wait."""
        [pairing] = self.pair(absent, victim)
        held = self.attendance().entry(absent, pairing.match)
        for record in self.records.values():
            record.pop((pairing.match, victim), None)
        for name, entry in self.attendance().missed(held, [victim], WAIT).items():
            self.records[name][entry.match, absent] = entry
        return entry.wait_ms

    def pairs_after(self, wait, *players):
        """Whether they cannot be paired just before the wait is over. It then ends the wait."""
        self.now += wait - 1
        early = self.pair(*players)
        self.now += 1
        return not early


def test_a_no_show_waits_twice_as_long_each_time_up_to_an_hour_and_is_forgiven_in_a_day():
    lobby, waits = Lobby(), []
    for victim in "abcdefghi":
        waits.append(lobby.stand_up("x1", victim))
        assert lobby.pairs_after(waits[-1], "x1", "x2")
    assert [each // 1000 for each in waits] == [30, 60, 120, 240, 480, 960, 1920, 3600, 3600]
    lobby.now += 86_400_000
    assert lobby.stand_up("x1", "a") == WAIT


def test_a_new_guest_inherits_the_wait_and_is_kept_from_the_same_opponent():
    lobby = Lobby()
    lobby.stand_up("x1", "a")
    assert lobby.pairs_after(WAIT, "x2", "b")
    lobby.stand_up("x2", "b")
    assert lobby.pairs_after(2 * WAIT, "x3", "c")
    assert not lobby.pair("x1", "a")
    assert lobby.pairs_after(7 * WAIT, "x3", "a")
    assert lobby.pair("x3", "a")


def test_a_player_and_an_origin_hold_one_live_pairing_at_a_time_and_a_few_slow_ones():
    lobby = Lobby()
    assert lobby.pair("x1", "a")
    assert not lobby.pair("x1", "x2") + lobby.pair("x2", "b")
    assert [len(lobby.pair("x1", each, clock=SLOW)) for each in "bcde"] == [1, 1, 1, 0]


def test_a_class_plays_among_itself_whatever_one_of_it_has_done():
    lobby = Lobby()
    lobby.stand_up("x-absent", "a")
    assert len(lobby.pair(*(f"x{n}" for n in range(30)))) == 15


def test_neighbours_who_were_stood_up_meet_each_other_and_no_new_guest():
    lobby = Lobby()
    lobby.stand_up("x1", "x-ann")
    lobby.stand_up("x2", "x-bea")
    assert lobby.pairs_after(WAIT, "x3", "x-ann")
    lobby.stand_up("x3", "x-ann")
    assert lobby.pairs_after(2 * WAIT - 1, "x4", "x-ann")
    assert lobby.pair("x-ann", "x-bea")
