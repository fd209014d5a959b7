"""What a move earns on its seat's clock."""

import re

import pytest

from tests.domain.kernel.match.live import LiveMatch
from tests.support.games import SHIPPED
from turnlog_domain.games.clans.commands import MoveGroup
from turnlog_domain.games.duel.commands import PlaceEnergy, TapEnergy
from turnlog_domain.games.hexwar.commands import Hold, SelectSquad, Walk
from turnlog_domain.games.shields.commands import FinishOrganising, PlaceCard, TakeBack
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.log.records import KERNEL

BANK = {"bank_seconds": 60, "increment_seconds": 5}


def offered(live, kind):
    """Play defaults until a seat may send this kind of command. Gives the seat and the command."""
    while True:
        for seat in live.lifecycle.waiting:
            for command in live.legal(seat):
                if isinstance(command, kind):
                    return seat, command
        live.move(live.lifecycle.waiting[0]) if live.lifecycle.waiting else live.run_out()


def earned(live, seat, *commands):
    before = live.lifecycle.banks[seat]
    for command in commands:
        live.move(seat, command)
    return (live.lifecycle.banks[seat] - before) / 1000


@pytest.mark.parametrize(("kernel", "seconds"), [(2, 500), (3, 0)])
def test_placing_a_card_and_taking_it_back_earns_nothing(kernel, seconds):
    live = LiveMatch(kernel, game="shields", clock=BANK)
    seat, place = offered(live, PlaceCard)
    assert earned(live, seat, *[place, TakeBack(place.space)] * 50) == seconds
    assert earned(live, *offered(live, FinishOrganising)) == 5
    live.at(live.now, "AbortMatch")
    assert live.audit().ok


def test_taking_back_holds_the_enemy_no_longer_than_placing_each_card_in_hand_would():
    live = LiveMatch(game="shields", clock={"move_seconds": 30})
    seat, place = offered(live, PlaceCard)
    cards = len(live.match.state.players[seat].hand)
    for second, command in enumerate([place, TakeBack(place.space)] * cards, 1):
        assert live.at(second, command, seat) is None
        assert live.seconds()[1][seat] == min(second, cards) + 30


def test_the_clock_does_not_tell_the_enemy_a_take_back_from_a_placing():
    def clocks_after(kind):
        live = LiveMatch(game="shields", clock=BANK | {"move_seconds": 30})
        seat, place = offered(live, PlaceCard)
        live.at(1, place, seat)
        live.at(2, next(each for each in live.legal(seat) if isinstance(each, kind)), seat)
        return live.seconds()

    assert clocks_after(TakeBack) == clocks_after(PlaceCard)


def test_tapping_energy_earns_nothing():
    live = LiveMatch(game="duel", clock=BANK)
    assert earned(live, *offered(live, PlaceEnergy)) == 5
    assert earned(live, *offered(live, TapEnergy)) == 0


def test_choosing_a_squad_earns_time_only_if_it_moves():
    live = LiveMatch(game="hexwar", clock=BANK)
    assert earned(live, *offered(live, SelectSquad), Hold()) == 0
    assert earned(live, *offered(live, SelectSquad)) == 0
    assert earned(live, *offered(live, Walk)) == 5


def test_a_group_that_walks_there_and_back_earns_one_increment():
    live, dice = LiveMatch(game="clans", clock=BANK), Dice(b"walks")
    while True:
        seat, _ = offered(live, MoveGroup)
        state = live.match.state
        there = dice.pick([each for each in live.legal(seat) if isinstance(each, MoveGroup)])
        group = state.groups[there.group]
        back, is_first = MoveGroup(group.id, group.cell), group.steps == state.content.numbers.steps
        seconds = earned(live, seat, there)
        if is_first and back in live.legal(seat):
            assert (seconds, earned(live, seat, back)) == (5, 0)
            return


def can_be_farmed(game, kernel):
    """Whether a seat that is slow to end its turn comes back to a position with more time."""
    live, dice = LiveMatch(kernel, game=game, clock=BANK), Dice(b"farming")
    seat, met = None, {}
    while not live.lifecycle.outcome and len(live.lines) < 400:
        if not live.lifecycle.waiting:
            live.run_out()
            continue
        if seat not in live.lifecycle.waiting:
            seat, met = live.lifecycle.waiting[0], {}
        legal, bank = live.legal(seat), live.lifecycle.banks[seat]
        position = re.sub(r"taken_back=\d+", "", repr(live.match.view(seat)))
        if bank > met.setdefault(position, bank):
            return True
        table = live.match.table()
        default = table.question(seat).default(table.state, seat)
        others = [each for each in legal if each != default]
        live.move(seat, dice.pick(others) if others and dice.below(10) else default)
    return False


def test_no_game_has_a_loop_that_earns_time():
    assert [game for game in SHIPPED if can_be_farmed(game, KERNEL)] == []
    assert can_be_farmed("shields", 2)
